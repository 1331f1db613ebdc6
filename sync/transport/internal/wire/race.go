package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"
)

const (
	// headStart is how long an address has to itself before the next is tried too, as in RFC 8305.
	headStart = 250 * time.Millisecond

	// refusalGrace is how long the other attempts still have once a host has turned us away.
	refusalGrace = time.Second
)

// Race looks up the name in "name:port", and returns the first connection that open
// makes to any of its addresses. It gives any others to discard.
func Race[C any](ctx context.Context, resolver *net.Resolver, address string,
	open func(ctx context.Context, address string) (C, error), discard func(C),
) (winner C, err error) {
	addresses, err := lookUp(ctx, resolver, address)
	if err != nil {
		return winner, err
	}
	return race(ctx, headStart, addresses, open, discard)
}

// Fallback returns an opener that also tries second, once first has failed or has taken the
// delay, and keeps the connection that comes first. If the host turns first away, that is final.
func Fallback(first, second Opener, delay time.Duration) Opener {
	return func(ctx context.Context) (Conn, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var failures [2]error
		conn, err := race(ctx, delay, []int{0, 1}, func(ctx context.Context, i int) (conn Conn, err error) {
			if err = ctx.Err(); err == nil {
				conn, err = []Opener{first, second}[i](ctx)
			}
			if failures[i] = err; i == 0 && turnedAway(err) {
				cancel()
			}
			return conn, err
		}, func(conn Conn) { conn.Close() })
		switch {
		case err == nil || turnedAway(failures[0]):
			return conn, err
		case errors.Is(failures[0], context.Canceled) || errors.Is(failures[0], context.DeadlineExceeded):
			return conn, fmt.Errorf("no answer came over UDP, and the fallback failed: %w", failures[1])
		}
		return conn, fmt.Errorf("%w; and the fallback failed: %w", failures[0], failures[1])
	}
}

// turnedAway reports whether an attempt failed although it reached the host.
func turnedAway(err error) bool {
	return errors.Is(err, ErrFull) || errors.As(err, new(Refusal)) || errors.As(err, new(*tls.CertificateVerificationError))
}

// race opens the targets in order, each when the one before has failed or has had the pause to itself.
func race[T, C any](ctx context.Context, pause time.Duration, targets []T,
	open func(context.Context, T) (C, error), discard func(C),
) (winner C, err error) {
	type result struct {
		conn C
		err  error
	}
	results, running := make(chan result), 0
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for range running {
			if loser := <-results; loser.err == nil {
				discard(loser.conn)
			}
		}
	}()
	if deadline, ok := ctx.Deadline(); ok { // the last target gets at least half of the time
		pause = min(pause, time.Until(deadline)/time.Duration(2*len(targets)))
	}

	var refusal error // says more than the silence of another target
	for len(targets) > 0 || running > 0 {
		var next <-chan time.Time
		if len(targets) > 0 {
			target := targets[0]
			targets, next = targets[1:], time.After(pause)
			running++
			go func() {
				conn, err := open(ctx, target)
				results <- result{conn, err}
			}()
		} else if refusal != nil {
			defer time.AfterFunc(refusalGrace, cancel).Stop()
		}
		select {
		case <-next:
		case r := <-results:
			running--
			if r.err == nil {
				return r.conn, nil
			}
			err = r.err
			if turnedAway(err) {
				refusal = cmp.Or(refusal, err)
			}
		}
	}
	return winner, cmp.Or(refusal, err)
}

// lookUp returns every address of a name, IPv4 and IPv6 in turns.
func lookUp(ctx context.Context, resolver *net.Resolver, address string) ([]string, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	found, err := resolver.LookupIPAddr(ctx, name)
	if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsTimeout {
		return nil, fmt.Errorf("looking up %s timed out", name)
	}
	if err != nil {
		return nil, err
	}
	var preferred, others, addresses []string
	for _, ip := range found {
		family := &others
		if (ip.IP.To4() == nil) == (found[0].IP.To4() == nil) {
			family = &preferred
		}
		*family = append(*family, net.JoinHostPort(ip.String(), port))
	}
	for i := range found {
		for _, family := range [][]string{preferred, others} {
			if i < len(family) {
				addresses = append(addresses, family[i])
			}
		}
	}
	return addresses, nil
}

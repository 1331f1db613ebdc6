package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

const (
	// headStart is how long an address has to itself before the next is tried too, as in RFC 8305.
	headStart = 250 * time.Millisecond

	// refusalGrace is how long the other addresses still have once a host has turned us away.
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
	pause := headStart
	if deadline, ok := ctx.Deadline(); ok { // the last address gets at least half of the time
		pause = min(pause, time.Until(deadline)/time.Duration(2*len(addresses)))
	}

	var refusal error // says more than the silence of another address
	for len(addresses) > 0 || running > 0 {
		var next <-chan time.Time
		if len(addresses) > 0 {
			target := addresses[0]
			addresses, next = addresses[1:], time.After(pause)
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
			if errors.Is(err, ErrFull) || errors.As(err, new(Refusal)) {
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

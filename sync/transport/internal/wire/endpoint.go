package wire

import (
	"context"
	"sync"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Endpoint is a host's or a client's end of its connections. Its methods are
// public API: the transports embed it.
type Endpoint struct {
	idle    time.Duration
	closing context.Context // done from Close on
	cancel  context.CancelFunc
	busy    sync.WaitGroup // connections that are not yet gone
	release func()         // runs after Close, once they are
	done    chan struct{}

	mu    sync.Mutex // also guards every link
	links map[transport.Peer]*link

	// The links that have an event take turns, in rounds.
	round, nextRound []*link
	turn             int
}

func newEndpoint(idle time.Duration, release func()) *Endpoint {
	e := &Endpoint{idle: idle, release: release, done: make(chan struct{}), links: map[transport.Peer]*link{}}
	e.closing, e.cancel = context.WithCancel(context.Background())
	return e
}

func (e *Endpoint) closed() bool { return e.links == nil }

// Send implements [transport.Transport].
func (e *Endpoint) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	if err := delivery.Check(payload); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	l := e.links[to]
	switch {
	case e.closed():
		return transport.ErrClosed
	case l == nil || !l.announced || l.ended:
		return transport.ErrNotConnected
	}
	return l.send(delivery, payload)
}

// Poll implements [transport.Transport].
func (e *Endpoint) Poll() (transport.Event, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.turn == len(e.round) {
		clear(e.round)
		e.round, e.nextRound, e.turn = e.nextRound, e.round[:0], 0
	}
	if len(e.round) == 0 {
		return transport.Event{}, false
	}
	e.turn++
	return e.round[e.turn-1].next(), true
}

// Disconnect implements [transport.Transport].
func (e *Endpoint) Disconnect(peer transport.Peer, reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if l := e.links[peer]; l != nil {
		l.hangUp(Reason(reason))
	}
}

// Close implements [transport.Transport]. The last messages leave in the
// background, so call Shutdown before the program exits.
func (e *Endpoint) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed() {
		return nil
	}
	for _, l := range e.links {
		l.hangUp(transport.ReasonClosed)
	}
	e.links, e.round, e.nextRound, e.turn = nil, nil, nil, 0
	e.cancel()
	go func() {
		e.busy.Wait()
		e.release()
		close(e.done)
	}()
	return nil
}

// Shutdown closes, if that is still to do, and waits until every peer has the last
// messages and the sockets are free. A silent peer takes about the idle timeout.
// If ctx ends first, it returns the context's error.
func (e *Endpoint) Shutdown(ctx context.Context) error {
	if err := e.Close(); err != nil {
		return err
	}
	select {
	case <-e.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

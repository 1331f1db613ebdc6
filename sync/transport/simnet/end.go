package simnet

import (
	"cmp"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/wire"
)

// end is the host's or a client's end of its connections.
type end struct {
	network *Network
	sides   []*side
	turn    int    // the side that Poll tries first
	lent    []byte // the last payload that Poll returned
	closed  bool
}

type hostEnd struct{ *end }

// Simulated tells a session that its runs must repeat, so that it keeps the system's randomness out of the match.
func (hostEnd) Simulated() {}

func (e *end) find(peer transport.Peer) *side {
	for _, s := range e.sides {
		if s.peer == peer {
			return s
		}
	}
	return nil
}

// Send implements [transport.Transport].
func (e *end) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	if err := delivery.Check(payload); err != nil {
		return err
	}
	s := e.find(to)
	switch {
	case e.closed:
		return transport.ErrClosed
	case s == nil || !s.announced || s.ending != nil:
		return transport.ErrNotConnected
	case delivery == transport.Unreliable:
		s.out.sendUnreliable(e.network.now, payload)
	case !s.out.reliable.fits(payload):
		return transport.ErrQueueFull
	default:
		s.out.sendReliable(e.network.now, transport.Message, payload)
	}
	return nil
}

// Poll implements [transport.Transport].
func (e *end) Poll() (transport.Event, bool) {
	e.network.buffers.put(e.lent)
	e.lent = nil
	now := e.network.now
	for range e.sides {
		if e.turn >= len(e.sides) {
			e.turn = 0
		}
		s := e.sides[e.turn]
		e.turn++
		if s.ending == nil && !s.in.reliable.ready(now) && (!s.announced || !s.in.unreliable.ready(now)) {
			continue
		}
		event := s.next(now)
		if event.Kind == transport.Disconnected {
			e.turn--
			e.sides = slices.Delete(e.sides, e.turn, e.turn+1)
		}
		e.lent, event.Payload = event.Payload, slices.Clip(event.Payload)
		return event, true
	}
	return transport.Event{}, false
}

// Disconnect implements [transport.Transport].
func (e *end) Disconnect(peer transport.Peer, reason string) {
	if s := e.find(peer); s != nil {
		s.hangUp(e.network.now, wire.Reason(reason))
	}
}

// Close implements [transport.Transport].
func (e *end) Close() error {
	e.shut()
	return nil
}

func (e *end) shut() {
	for _, s := range e.sides {
		s.hangUp(e.network.now, transport.ReasonClosed)
	}
	e.sides, e.closed = nil, true
}

// side is one end of one connection.
type side struct {
	peer      transport.Peer
	in, out   *pipe
	announced bool             // Connected was polled
	ending    *transport.Event // follows whatever is left to read
}

// next takes the event of a side that has one.
func (s *side) next(now time.Duration) transport.Event {
	from := &s.in.reliable
	if other := &s.in.unreliable; s.announced && other.ready(now) && other.due() < from.due() {
		from = other
	}
	if !from.ready(now) {
		return *s.ending
	}
	m := from.pop()
	switch m.kind {
	case transport.Connected:
		s.announced = true
	case transport.Disconnected:
		s.ending = cmp.Or(s.ending, &transport.Event{Kind: m.kind, Peer: s.peer, Reason: string(m.payload)})
		s.in.abandon()
		return *s.ending
	}
	return transport.Event{Kind: m.kind, Peer: s.peer, Delivery: m.delivery, Payload: m.payload}
}

func (s *side) hangUp(now time.Duration, reason string) {
	s.in.abandon()
	if s.ending == nil {
		s.ending = &transport.Event{Kind: transport.Disconnected, Peer: s.peer, Reason: reason}
		s.out.sendReliable(now, transport.Disconnected, []byte(reason))
	}
}

// lose ends the side after the messages that had arrived by then.
func (s *side) lose(at time.Duration) {
	s.in.reliable.dropAfter(at)
	s.in.unreliable.dropAfter(at)
	s.ending = cmp.Or(s.ending, &transport.Event{Kind: transport.Disconnected, Peer: s.peer, Reason: "the connection timed out", Lost: true})
}

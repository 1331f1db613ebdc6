package session

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Host admits clients to seats, and drops those that break a limit.
type Host struct {
	transport transport.Transport
	hello     syncdata.HelloMessage
	limits    Limits
	seats     int
	taken     uint64
	locked    string
	guests    map[transport.Peer]*guest
	pending   []*guest // oldest first
}

type guest struct {
	peer            transport.Peer
	connected       time.Time
	seat            ecs.Seat
	seated, dropped bool
	received        meter
}

// NewHost returns the host of a game in world w.
func NewHost(w *ecs.World, t transport.Transport, c Config) (*Host, error) {
	if c.Seats < 1 || c.Seats > ecs.MaxSeats {
		return nil, fmt.Errorf("session: cannot seat %d players: give 1 to %d", c.Seats, ecs.MaxSeats)
	}
	hello, err := newHello(w, c)
	if err != nil {
		return nil, err
	}
	limits, err := c.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	h := &Host{transport: t, hello: hello, limits: limits, seats: c.Seats, guests: map[transport.Peer]*guest{}}
	if !c.Dedicated {
		h.taken = 1
	}
	return h, nil
}

// Taken returns a bit for each seat that has a player.
func (h *Host) Taken() uint64 { return h.taken }

// Lock refuses every later client with the reason. An empty reason unlocks.
func (h *Host) Lock(reason string) { h.locked = reason }

// Poll returns the next event, or false if none is waiting.
func (h *Host) Poll(now time.Time) (Event, bool) {
	for {
		e, ok := h.transport.Poll()
		if !ok {
			// Only now is it certain that no hello is waiting to be read.
			if h.dropSilent(now) {
				continue
			}
			return Event{}, false
		}
		g := h.guests[e.Peer]
		switch {
		case e.Kind == transport.Connected:
			h.connect(e.Peer, now)
		case g == nil:
		case e.Kind == transport.Disconnected:
			return h.remove(g, e), true
		case g.dropped:
		case !g.received.add(now, len(e.Payload)+messageOverhead, h.limits.BytesPerSecond):
			h.Drop(g.peer, fmt.Sprintf("the client sent more than %d bytes a second", h.limits.BytesPerSecond))
		case !g.seated:
			if h.admit(g, e.Payload) {
				return Event{Kind: Joined, Peer: g.peer, Seat: g.seat}, true
			}
		case !isModels(e.Payload):
			h.Drop(g.peer, "the client sent a message of an unknown kind")
		default:
			return Event{Kind: Message, Peer: g.peer, Seat: g.seat, Delivery: e.Delivery, Payload: e.Payload}, true
		}
	}
}

func (h *Host) connect(peer transport.Peer, now time.Time) {
	if peer == transport.Host {
		h.transport.Disconnect(peer, "this end is hosting on a client's transport")
	} else if len(h.pending) == h.limits.Pending {
		h.Drop(h.pending[0].peer, "too many connections are waiting to say hello")
	}
	g := &guest{peer: peer, connected: now}
	h.guests[peer], h.pending = g, append(h.pending, g)
}

func (h *Host) dropSilent(now time.Time) bool {
	if len(h.pending) == 0 || now.Sub(h.pending[0].connected) < h.limits.Handshake {
		return false
	}
	h.Drop(h.pending[0].peer, fmt.Sprintf("the client said no hello within %v", h.limits.Handshake))
	return true
}

func (h *Host) admit(g *guest, hello []byte) bool {
	seat := bits.TrailingZeros64(^h.taken)
	switch reason := refusal(&h.hello, hello); {
	case reason != "":
		h.Drop(g.peer, reason)
	case h.locked != "":
		h.Drop(g.peer, h.locked)
	case seat >= h.seats:
		h.Drop(g.peer, "every seat is taken")
	default:
		welcome := syncdata.WelcomeMessage{Seat: uint8(seat)}.AppendBlit([]byte{kindWelcome})
		if err := h.transport.Send(g.peer, transport.Reliable, welcome); err != nil {
			h.Drop(g.peer, err.Error())
			break
		}
		h.settle(g)
		g.seat, g.seated = ecs.Seat(seat), true
		h.taken |= 1 << seat
	}
	return g.seated
}

func (h *Host) settle(g *guest) {
	h.pending = slices.DeleteFunc(h.pending, func(other *guest) bool { return other == g })
}

func (h *Host) remove(g *guest, e transport.Event) Event {
	h.settle(g)
	delete(h.guests, g.peer)
	kind := Refused
	if g.seated {
		kind = Left
		h.taken &^= 1 << g.seat
	}
	return Event{Kind: kind, Peer: g.peer, Seat: g.seat, Reason: e.Reason, Lost: e.Lost}
}

// Send queues a message for a client that has joined. Errors are the transport's.
func (h *Host) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	return h.transport.Send(to, delivery, payload)
}

// Drop disconnects a client and tells it why. Its Left event follows.
func (h *Host) Drop(peer transport.Peer, reason string) {
	if g := h.guests[peer]; g != nil && !g.dropped {
		g.dropped = true
		h.settle(g)
		h.transport.Disconnect(peer, reason)
	}
}

// Close closes the transport.
func (h *Host) Close() error { return h.transport.Close() }

package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Host admits clients, and drops those that break a limit.
type Host struct {
	transport transport.Transport
	hello     messages.Hello
	config    Config
	watch     Stopwatch
	seats     seating
	locked    string
	// own and token are the host's own, if it plays.
	own    ecs.Seat
	token  session.Token
	guests map[transport.Peer]*guest
	// Both lists have the oldest first.
	pending, admitted []*guest
	// next is an event for the next Poll, if it has a kind.
	next Event
}

type guest struct {
	link
	seat                        ecs.Seat
	admitted, dropped, forfeits bool
	received                    meter
}

func without(guests []*guest, g *guest) []*guest {
	return slices.DeleteFunc(guests, func(other *guest) bool { return other == g })
}

// NewHost returns the host of a game in world w.
func NewHost(w *ecs.World, t transport.Transport, c Config) (*Host, error) {
	if c.MaxPlayers < 1 || c.MaxPlayers > ecs.MaxSeats {
		return nil, fmt.Errorf("session: cannot seat %d players: give 1 to %d", c.MaxPlayers, ecs.MaxSeats)
	}
	if c.Spectators < 0 {
		return nil, fmt.Errorf("session: cannot admit %d spectators: give 0 or more", c.Spectators)
	}
	hello, err := newHello(w, c)
	if err != nil {
		return nil, err
	}
	if c.Limits, err = withDefaults(c.Limits); err != nil {
		return nil, err
	}
	h := &Host{transport: t, hello: hello, config: c, seats: seating{count: c.MaxPlayers}, guests: map[transport.Peer]*guest{}}
	if h.own = session.NoSeat; !c.Dedicated {
		h.own, h.token = 0, newToken()
		h.seats.take(0, keyOf(h.token))
	}
	return h, nil
}

// Taken returns a bit for each seat that has a player, or is kept for one.
func (h *Host) Taken() uint64 { return h.seats.taken }

// Lock refuses every later client with the reason. An empty reason unlocks.
func (h *Host) Lock(reason string) { h.locked = reason }

// Locked reports whether clients are being refused by Lock.
func (h *Host) Locked() bool { return h.locked != "" }

// Withhold gives no newcomer the seats whose bits are set, until the next call. A model
// uses it while a seat's last player is still in the world.
func (h *Host) Withhold(seats uint64) { h.seats.withheld = seats }

// Release frees a seat that is kept for a lost or saved player, with no Expired event, and
// reports whether it was one.
func (h *Host) Release(seat ecs.Seat) bool {
	kept := h.seats.kept()>>seat&1 != 0
	if kept {
		h.seats.free(seat)
	}
	return kept
}

// Stats describes the connection to a client, or is zero if there is none.
func (h *Host) Stats(peer transport.Peer) session.LinkStats {
	if g := h.guests[peer]; g != nil {
		return g.stats
	}
	return session.LinkStats{}
}

// Poll returns the next event, or false if none is waiting.
func (h *Host) Poll(now time.Time) (Event, bool) {
	h.watch.Set(now)
	if next := h.next; next.Kind != 0 {
		h.next = Event{}
		return next, true
	}
	for {
		e, ok := h.transport.Poll()
		if !ok {
			// Only now is it certain that a silent client has nothing waiting to be read.
			if h.dropSilent() {
				continue
			}
			return h.tend()
		}
		switch g := h.guests[e.Peer]; {
		case e.Kind == transport.Connected:
			h.connect(e.Peer)
		case g == nil:
		case e.Kind == transport.Disconnected:
			return h.remove(g, e), true
		case !g.dropped:
			if event, ok := h.receive(g, e); ok {
				return event, true
			}
		}
	}
}

func (h *Host) receive(g *guest, e transport.Event) (Event, bool) {
	limits := &h.config.Limits
	g.hear(h.watch.awake, e.Payload)
	switch {
	case len(e.Payload) > limits.MessageBytes:
		h.Drop(g.peer, fmt.Sprintf("the client sent a message of more than %d bytes", limits.MessageBytes))
	case !g.received.add(&h.watch, len(e.Payload)+messageOverhead, limits.BytesPerSecond):
		h.Drop(g.peer, fmt.Sprintf("the client sent more than %d bytes a second", limits.BytesPerSecond))
	case !g.admitted:
		return h.admit(g, e.Payload)
	default:
		message, err := g.take(h.watch.now, e)
		if err != nil {
			h.Drop(g.peer, "the client sent "+err.Error())
		} else if message != nil {
			return Event{Kind: Message, Peer: g.peer, Seat: g.seat, Delivery: e.Delivery, Payload: message}, true
		}
	}
	return Event{}, false
}

func (h *Host) connect(peer transport.Peer) {
	if peer == transport.Host {
		h.transport.Disconnect(peer, "this end is hosting on a client's transport")
	} else if len(h.pending) == h.config.Limits.Pending {
		h.Drop(h.pending[0].peer, "too many connections are waiting to say hello")
	}
	g := &guest{link: link{transport: h.transport, peer: peer, heard: h.watch.awake, piece: hostPiece, longest: h.config.Longest}, seat: session.NoSeat}
	h.guests[peer], h.pending = g, append(h.pending, g)
}

func (h *Host) dropSilent() bool {
	limits := &h.config.Limits
	if len(h.pending) > 0 && h.watch.awake-h.pending[0].heard >= limits.Handshake {
		h.Drop(h.pending[0].peer, fmt.Sprintf("the client said no hello within %v", limits.Handshake))
		return true
	}
	for _, g := range h.admitted {
		if !g.dropped && h.watch.awake-g.heard >= limits.Idle {
			h.Lose(g.peer, reasonIdle)
			return true
		}
	}
	return false
}

// tend does what only time calls for.
func (h *Host) tend() (Event, bool) {
	limit := h.config.Limits.Reconnect
	if seat, ok := h.seats.lostBy(h.watch.awake - limit); ok {
		h.seats.free(seat)
		return Event{Kind: Expired, Seat: seat, Reason: fmt.Sprintf("the player did not reconnect within %v", limit)}, true
	}
	for _, g := range h.admitted {
		g.ping(h.watch.now)
		g.flush(h.watch.now)
	}
	return Event{}, false
}

func (h *Host) forget(g *guest) {
	h.pending, h.admitted = without(h.pending, g), without(h.admitted, g)
	delete(h.guests, g.peer)
}

func (h *Host) remove(g *guest, e transport.Event) Event {
	h.forget(g)
	event := Event{Kind: Left, Peer: g.peer, Seat: g.seat, Reason: e.Reason, Lost: !g.forfeits && isLost(e.Lost, e.Reason)}
	switch {
	case !g.admitted:
		event.Kind = Refused
	case g.seat == session.NoSeat:
	case event.Lost:
		h.seats.lose(g.seat, h.watch.awake)
	default:
		h.seats.free(g.seat)
	}
	return event
}

// Send queues a message for a client that has joined. A reliable one may have any size. Errors are the transport's.
func (h *Host) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	if g := h.guests[to]; g != nil {
		return g.send(delivery, payload)
	}
	return transport.ErrNotConnected
}

// Drop disconnects a client and tells it why. Its Left event follows, and its seat is
// not kept.
func (h *Host) Drop(peer transport.Peer, reason string) {
	if g := h.guests[peer]; g != nil && !g.dropped {
		g.dropped, g.forfeits = true, !isLost(false, reason)
		h.pending = without(h.pending, g)
		h.transport.Disconnect(peer, reason)
	}
}

// Lose is Drop for what is the network's fault. Both ends count the connection as lost, so the seat is kept.
func (h *Host) Lose(peer transport.Peer, reason string) { h.Drop(peer, lostPrefix+reason) }

// Backlog returns the bytes of reliable messages for a client that the transport has yet to take.
func (h *Host) Backlog(peer transport.Peer) int {
	if g := h.guests[peer]; g != nil {
		return g.waiting.Len()
	}
	return 0
}

// ReliableBytes returns what a client's [Client.ReliableBytes] will be once all that was sent has arrived.
func (h *Host) ReliableBytes(peer transport.Peer) uint64 {
	if g := h.guests[peer]; g != nil {
		return g.reliableSent
	}
	return 0
}

// Close closes the transport.
func (h *Host) Close() error {
	for _, g := range h.admitted {
		g.flush(h.watch.now)
	}
	return h.transport.Close()
}

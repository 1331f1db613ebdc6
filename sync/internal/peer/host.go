package peer

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Host admits clients, and keeps their seats and commands until the model makes a frame.
type Host struct {
	Net *gate.Host
	// Guests are the clients that are connected, oldest first.
	Guests []*Guest

	p     *Peer
	model HostModel
	sync  *syncdata.World
	roster
	commands     [ecs.MaxSeats]commandQueue
	hostCommands commandQueue
	// reasons says why each seat's last player left.
	reasons [ecs.MaxSeats]string
	// dismissed has the seats of a save that were kicked before the start.
	dismissed uint64
	command   []byte
}

// A HostModel is what a Host needs of its network model.
type HostModel interface {
	Model
	// Unsealed returns the first tick that no peer has been given or run, where a pause can begin.
	Unsealed() uint64
	// Connected and Disconnected follow a change of Guests.
	Connected(g *Guest)
	Disconnected(g *Guest)
	// Vacated says that a seat's player has gone for good. logged says that a frame will tell so.
	Vacated(seat ecs.Seat, logged bool)
	// Handle takes a message of the model's. An error drops the client.
	Handle(g *Guest, e gate.Event) error
	// Import checks the tick of a valid command, and may rewrite its bytes in place.
	Import(g *Guest, earliest uint64, id ecs.CommandID, wire []byte) error
}

// A Guest is a client as the host knows it.
type Guest struct {
	Peer transport.Peer
	// Seat is NoSeat for a spectator.
	Seat ecs.Seat

	ready bool
	// pace and settled are what it was last told, the latter at settledAt. sent is the cost of all its commands.
	pace          messages.Pace
	sent, settled uint64
	settledAt     time.Time
}

// Listen makes p the host.
func (p *Peer) Listen(t transport.Transport, m HostModel) error {
	c := p.Config
	if c.Players < 0 || c.MaxPlayers < c.Players {
		return p.Errorf("Players is %d: give 1 to MaxPlayers, which is %d", c.Players, c.MaxPlayers)
	}
	net, err := gate.NewHost(p.World, t, gate.Config{Config: c, Protocol: p.options.Protocol, Longest: LongestCommand(p.World)})
	if err != nil {
		return err
	}
	p.Host = &Host{Net: net, p: p, model: m, sync: syncdata.Bind(p.World)}
	p.model, p.State = m, session.Waiting
	p.Host.keepSaved()
	return nil
}

// keepSaved keeps the seats of the world's players for them. Until the start, the game may load another save.
func (h *Host) keepSaved() {
	h.ReadSeats()
	keys := h.keys
	for seat := range EachSeat(h.dismissed | ^h.logged.Taken) {
		keys[seat] = syncdata.Key{}
	}
	h.Net.KeepSaved(&keys)
	h.p.Seat, _ = h.Net.Own()
}

// GuestAt returns the connected player of a seat, or nil.
func (h *Host) GuestAt(seat ecs.Seat) *Guest {
	i := slices.IndexFunc(h.Guests, func(g *Guest) bool { return g.Seat == seat })
	if i < 0 || seat == session.NoSeat {
		return nil
	}
	return h.Guests[i]
}

// Receive handles all that has arrived.
func (h *Host) Receive() {
	now := h.p.callerNow
	if h.p.State == session.Waiting {
		h.keepSaved()
	}
	for e, ok := h.Net.Poll(now); ok; e, ok = h.Net.Poll(now) {
		i := slices.IndexFunc(h.Guests, func(g *Guest) bool { return g.Peer == e.Peer })
		switch e.Kind {
		case gate.Joined:
			g := &Guest{Peer: e.Peer, Seat: e.Seat, ready: e.Ready, pace: normalPace}
			h.Guests = append(h.Guests, g)
			h.tell(session.Connected, e.Seat, "")
			h.model.Connected(g)
		case gate.Message:
			if err := h.handle(h.Guests[i], e); err != nil {
				h.Net.Drop(e.Peer, "the client sent a bad message: "+err.Error())
			}
		case gate.Left:
			h.disconnected(i, e)
		case gate.Expired:
			h.vacate(e.Seat, e.Reason)
		case gate.Refused:
			h.tell(session.Refused, session.NoSeat, e.Reason)
		}
	}
}

func (h *Host) tell(kind session.EventKind, seat ecs.Seat, reason string) {
	h.p.Tell(session.Event{Kind: kind, Tick: h.model.Tick(), Seat: seat, Reason: reason})
}

// disconnected keeps a lost player's seat. Before the start, such a seat is better given to another,
// unless its player is back already, or is one of the save's.
func (h *Host) disconnected(i int, e gate.Event) {
	g := h.Guests[i]
	h.Guests = slices.Delete(h.Guests, i, i+1)
	h.tell(session.Disconnected, e.Seat, e.Reason)
	h.model.Disconnected(g)
	waiting := h.p.State == session.Waiting
	if e.Seat != session.NoSeat && (!e.Lost || waiting && h.Net.Release(e.Seat)) {
		h.vacate(e.Seat, e.Reason)
	}
	if waiting {
		h.keepSaved()
	}
}

func (h *Host) vacate(seat ecs.Seat, reason string) {
	h.reasons[seat] = reason
	h.members &^= 1 << seat
	logged := h.logged.Taken>>seat&1 != 0
	if !logged { // no frame mentions a player who is gone before its first
		h.commands[seat] = commandQueue{}
	}
	if h.p.State == session.Waiting {
		return
	}
	if h.model.Vacated(seat, logged); !logged {
		h.tell(session.Refused, session.NoSeat, reason)
	}
}

func (h *Host) kick(seat ecs.Seat, reason string) error {
	if g := h.GuestAt(seat); g != nil {
		h.Net.Drop(g.Peer, reason)
	} else if h.Net.Release(seat) {
		h.vacate(seat, reason)
	} else {
		return h.p.Errorf("no client has seat %d", seat)
	}
	h.dismissed |= 1 << seat
	return nil
}

// Ready reports whether the match waits to start, and enough players want it to.
func (h *Host) Ready() bool {
	var seats uint64
	if !h.p.player.unready {
		seats = 1 << h.p.Seat // 0 without a seat
	}
	for _, g := range h.Guests {
		if g.ready {
			seats |= 1 << g.Seat
		}
	}
	return h.p.State == session.Waiting && bits.OnesCount64(seats) >= h.p.Config.Players
}

// Begin seats all who are there, and has the first frame mark the save's other players absent.
func (h *Host) Begin() {
	h.members = h.Net.Taken()
	h.Net.StartSavedTimers()
}

// Connections returns a bit for each seat whose player is connected, or is the host.
func (h *Host) Connections() uint64 { return h.Net.Taken() &^ h.Net.Kept() }

// handle takes the seat from the connection: no message names one.
func (h *Host) handle(g *Guest, e gate.Event) error {
	r := blit.NewReader(e.Payload[1:])
	switch kind := e.Payload[0]; {
	case kind >= FirstKind || e.Delivery == transport.Unreliable:
		return h.model.Handle(g, e)
	case kind == KindReady:
		var m messages.Ready
		m.ReadBlit(&r)
		g.ready = m.Ready
		return r.Finish()
	case kind == KindCommand:
		return h.handleCommand(g, &r)
	default:
		return fmt.Errorf("kind %d is not a client's", kind)
	}
}

// waiting returns the cost of a guest's commands that are queued. The queue may also hold some
// from before a reconnect.
func (h *Host) waiting(g *Guest) uint64 {
	if g.Seat == session.NoSeat {
		return 0
	}
	return min(g.sent, uint64(h.commands[g.Seat].cost))
}

func (h *Host) handleCommand(g *Guest, r *blit.Reader) error {
	var m messages.Command
	m.ReadBlit(r)
	h.command = append(h.command[:0], r.Rest()...)
	c := ecs.FrameCommand{Sender: g.Seat, ID: ecs.CommandID(m.Command), Wire: h.command}
	switch err := cmp.Or(r.Err(), checkCommand(h.p.World, c.ID, c.Wire)); {
	case err != nil:
		return err
	case g.Seat == session.NoSeat:
		return errors.New("a spectator has no commands")
	case h.p.State == session.Waiting:
		return errors.New("the match has not started")
	case !playerQuota.admits(int(h.waiting(g)), c.Wire) || h.commands[g.Seat].cost > 2*(playerQuota.waiting+LongestCommand(h.p.World)):
		return fmt.Errorf("more than %d bytes of commands are waiting", playerQuota.waiting)
	}
	if err := h.model.Import(g, m.Tick, c.ID, c.Wire); err != nil {
		return err
	}
	g.sent += uint64(cost(c.Wire))
	if err := h.propose(m.Tick, c); err != nil {
		rejection, reason := messages.Rejection{Command: m.Command}, err.Error()
		rejection.Reason.Set(strings.ToValidUTF8(reason[:min(len(reason), rejection.Reason.Cap())], ""))
		h.Tell(g, Encode(&h.p.buffer, KindRejection, rejection, nil))
	}
	return nil
}

// propose queues a player's command, if the game approves.
func (h *Host) propose(earliest uint64, c ecs.FrameCommand) error {
	if approve := h.p.Config.Approve; approve != nil {
		if err := approve(c); err != nil {
			return err
		}
	}
	h.commands[c.Sender].push(earliest, c.ID, c.Wire)
	return nil
}

// Tell sends a message that must arrive. If too much waits already, the network is at fault as likely
// as the client, so the connection counts as lost.
func (h *Host) Tell(g *Guest, message []byte) {
	if err := h.Net.Send(g.Peer, transport.Reliable, message); errors.Is(err, transport.ErrQueueFull) {
		h.Net.Lose(g.Peer, "the client was not keeping up")
	}
}

// Offer sends a message that can be dropped or tried again, and reports whether it went. The end
// of a connection arrives as an event.
func (h *Host) Offer(g *Guest, delivery transport.Delivery, message []byte) bool {
	return (delivery == transport.Unreliable || h.Net.Backlog(g.Peer) == 0) && h.Net.Send(g.Peer, delivery, message) == nil
}

// Flush tells each guest of a new pace, and now and then how far its commands have come.
func (h *Host) Flush() {
	p, now := h.p, h.p.Now
	if p.State == session.Ended {
		h.Net.Lock("the match has ended")
	}
	for _, g := range h.Guests {
		if g.pace != p.Pace {
			g.pace = p.Pace
			h.Tell(g, Encode(&p.buffer, KindPace, p.Pace, nil))
		}
		settled := g.sent - h.waiting(g)
		if settled >= g.settled+uint64(playerQuota.frame) || settled > g.settled && now.Sub(g.settledAt) >= time.Second/4 {
			g.settled, g.settledAt = settled, now
			h.Tell(g, Encode(&p.buffer, KindSettled, messages.Settled{Cost: settled}, nil))
		}
	}
}

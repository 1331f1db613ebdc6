package lockstep

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/session"
)

// host seals the frames, and sends the log to each client. It is a [peer.HostModel].
type host struct {
	s        *Session
	core     *peer.Host
	remotes  []*remote
	inMemory bool
	// expected has a bit for each seat whose input a frame waits for.
	expected uint64
	frame    ecs.Frame
	// deltas is the log as it is sent.
	deltas timeline.Log
	relay  relay
	// entry is the state that joiners are given, while it is recent.
	entry struct {
		tick uint64
		pack *pack
	}
	pacer    pacer
	patience patience
	// compared has a bit for each seat whose player has compared the last tick. verified has the
	// first tick that was not compared by each seat's last connection.
	compared uint64
	verified [ecs.MaxSeats]uint64
	buffer   []byte
}

func (h *host) remoteOf(g *peer.Guest) *remote {
	return h.remotes[slices.IndexFunc(h.remotes, func(r *remote) bool { return r.Guest == g })]
}

func (h *host) Tick() uint64     { return h.s.peer.World.Tick() }
func (h *host) Unsealed() uint64 { return h.s.unsealed() }

func (h *host) Connected(g *peer.Guest) { h.remotes = append(h.remotes, &remote{Guest: g, h: h}) }

// Disconnected leaves a lost player's seat as it is, for StallLimit to deal with.
func (h *host) Disconnected(g *peer.Guest) {
	if g.Seat != session.NoSeat {
		h.verified[g.Seat] = h.remoteOf(g).verified
	}
	h.remotes = slices.DeleteFunc(h.remotes, func(r *remote) bool { return r.Guest == g })
}

func (h *host) Vacated(seat ecs.Seat, logged bool) {
	h.expected &^= 1 << seat
	h.patience.spent[seat] = 0
	if !logged { // the seat's next player must not run on this one's inputs
		h.s.line.Unlearn(seat)
		h.relay.ends[seat] = 0
	}
}

func (h *host) Handle(g *peer.Guest, e gate.Event) error { return h.remoteOf(g).handle(e.Payload) }

func (h *host) Import(_ *peer.Guest, earliest uint64, _ ecs.CommandID, _ []byte) error {
	if sealed := h.sealed(); earliest > sealed+uint64(h.s.window()) {
		return fmt.Errorf("tick %d is too far ahead of the log, which ends at %d", earliest, sealed)
	}
	return nil
}

func (h *host) Closing() {
	h.s.closing()
	for _, r := range h.remotes {
		if r.started {
			r.frames.wanted, r.checksums.wanted = h.deltas.End(), h.s.checksums.End()
			r.resend()
		}
	}
}

func (h *host) receive() {
	s, p := h.s, h.s.peer
	h.core.Receive()
	if h.core.Ready() {
		h.start()
	}
	if p.State == session.Running {
		p.Clock.Due = min(p.Clock.Due, s.line.Next()+s.unpredicted()+p.MostOwed())
		h.adaptDelay()
		h.adaptSpeed()
		h.chargeStall()
	}
}

func (h *host) start() {
	s, p, c := h.s, h.s.peer, &h.s.config
	if err := c.checkRules(p.World); err != nil { // the world may have been restored since
		p.Fail(err)
		return
	}
	p.Pace.InputDelay = uint8(c.InputDelay)
	s.open(messages.Start{
		Tick: p.World.Tick(), EndTick: c.EndTick, MaxInputDelay: uint8(max(c.InputDelay, c.MaxInputDelay)), Rollback: uint8(c.Rollback),
		ChecksumInterval: uint32(min(max(cmp.Or(c.ChecksumInterval, 1), 0), math.MaxInt32)),
	})
	s.start()
	h.deltas.Reset(s.line.Next())
	h.core.Begin()
	h.expected = h.core.Connections()
}

func (h *host) input(tick uint64, _ []byte) {
	h.await(h.s.peer.Seat)
	h.relay.note(h.s.peer.Seat, tick)
}

// await has frames wait for a seat's input, whenever it sends a new one. Even a late one shows that
// an absent player is back, and unless it is awaited each of its inputs would arrive after that tick's seal.
func (h *host) await(seat ecs.Seat) {
	h.core.Enter(seat)
	h.expected |= 1 << seat
}

// missing returns the awaited seats that have no input for a tick.
func (h *host) missing(tick uint64) (seats uint64) {
	for seat := range peer.EachSeat(h.expected) {
		if _, ok := h.s.line.Input(seat, tick); !ok {
			seats |= 1 << seat
		}
	}
	return seats
}

func (h *host) seal() {
	s := h.s
	for tick := h.sealed(); tick < min(s.horizon(), s.limit()); tick++ {
		if missing := h.missing(tick); missing != 0 {
			overdue := h.overdue(tick, missing)
			if h.expected &^= overdue; overdue != missing {
				break
			}
		}
		h.compose(tick)
		h.buffer = s.coder.append(h.buffer[:0], &h.frame)
		h.deltas.Append(h.buffer)
		s.line.Seal(&h.frame)
		h.pacer.sealedAt[tick%timedTicks] = s.peer.Now
	}
}

// compose makes h.frame that of a tick. A player who has gone still has the inputs that it sent.
func (h *host) compose(tick uint64) {
	h.frame.Reset()
	var present uint64
	for seat := range peer.EachSeat(h.core.Members() | h.core.Seats().Taken) {
		wire, ok := h.s.line.Input(seat, tick)
		if !ok {
			continue
		}
		if present |= 1 << seat; h.s.peer.World.Schema().Input != nil {
			h.frame.SetInputWire(seat, wire)
		}
	}
	h.core.Compose(&h.frame, tick, present)
}

func (h *host) sealed() uint64 { return h.s.line.Sealed() }

func (h *host) awaited() ecs.Seat { return ecs.Seat(bits.TrailingZeros64(h.missing(h.sealed()))) }

func (h *host) unverified() uint64 {
	tick := uint64(math.MaxUint64)
	for _, r := range h.remotes {
		if r.started {
			tick = min(tick, r.verified)
		}
	}
	return tick
}

// entryAge is for how many ticks one snapshot serves all who join, unless that would
// use up much of their Backlog.
const entryAge = 64

func (h *host) flush() {
	s, confirmed := h.s, h.s.line.Confirmed()
	if s.peer.State == session.Waiting {
		return
	}
	h.core.Flush()
	if confirmed > h.entry.tick+uint64(min(entryAge, s.config.Backlog/4)) {
		h.entry.pack = nil
	}
	keep := minus(confirmed, entryAge+1)
	s.line.Log.Forget(keep)
	for _, r := range h.remotes {
		r.prepareUpload()
	}
	h.compress()
	for _, r := range h.remotes {
		if r.started {
			r.flush()
			keep = min(keep, r.frames.acked, r.checksums.acked)
		}
	}
	if s.rules.Rollback > 0 {
		h.sendRelays()
	}
	s.checksums.Forget(keep)
	h.deltas.Forget(keep)
}

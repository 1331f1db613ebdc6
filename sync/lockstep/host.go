package lockstep

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
)

const (
	// loadingGrace is the least that the first tick waits for players, who have a snapshot to load.
	loadingGrace = 10 * time.Second
	// endingGrace is the most that End waits for the inputs of the ticks that the host has predicted.
	endingGrace = time.Second
)

// host feeds the sealer, and sends the log to each client.
type host struct {
	s       *Session
	net     *gate.Host
	sealer  sealer
	remotes []*remote
	reasons [ecs.MaxSeats]string
	// deltas is the log as it is sent.
	deltas tickLog
	relay  relay
	// entry is the state that joiners are given, while it is recent.
	entry struct {
		tick   uint64
		packed []byte
	}
	adapted  time.Time
	patience patience
	buffer   []byte
}

func (h *host) remoteAt(seat ecs.Seat) *remote {
	i := slices.IndexFunc(h.remotes, func(r *remote) bool { return r.seat == seat })
	if i < 0 || seat == session.NoSeat {
		return nil
	}
	return h.remotes[i]
}

func (h *host) receive(now time.Time) {
	s := h.s
	for e, ok := h.net.Poll(now); ok; e, ok = h.net.Poll(now) {
		i := slices.IndexFunc(h.remotes, func(r *remote) bool { return r.peer == e.Peer })
		switch e.Kind {
		case gate.Joined:
			h.remotes = append(h.remotes, &remote{h: h, peer: e.Peer, seat: e.Seat})
			h.tell(session.Connected, e.Seat, "")
		case gate.Message:
			if err := h.remotes[i].handle(e.Payload); err != nil {
				h.net.Drop(e.Peer, "the client sent a bad message: "+err.Error())
			}
		case gate.Left:
			h.remotes = slices.Delete(h.remotes, i, i+1)
			h.disconnected(e)
		case gate.Expired:
			h.vacate(e.Seat, e.Reason)
		case gate.Refused:
			h.tell(session.Refused, session.NoSeat, e.Reason)
		}
	}
	if s.state == session.Waiting && bits.OnesCount64(h.ready()) >= s.config.Players {
		h.start(now)
	}
	if s.state == session.Running {
		// A long pause between updates isn't followed by a long rush.
		debt := uint64(max(s.world.TickRate()/2, s.catchUp()))
		s.clock.due = min(s.clock.due, s.next+uint64(s.rules.Rollback)-s.depth+debt)
		h.adapt(now)
		h.chargeStall(now)
	}
}

func (h *host) tell(kind session.EventKind, seat ecs.Seat, reason string) {
	h.s.events.push(session.Event{Kind: kind, Tick: h.s.world.Tick(), Seat: seat, Reason: reason})
}

// disconnected leaves a lost player's seat as it is, for StallLimit to deal with. Before
// the start, such a seat is better given to another, unless its player is back already.
func (h *host) disconnected(e gate.Event) {
	h.tell(session.Disconnected, e.Seat, e.Reason)
	if e.Seat != session.NoSeat && (!e.Lost || h.s.state == session.Waiting && h.net.Release(e.Seat)) {
		h.vacate(e.Seat, e.Reason)
	}
}

func (h *host) vacate(seat ecs.Seat, reason string) {
	h.reasons[seat], h.patience.spent[seat] = reason, 0
	if logged := h.sealer.leave(seat); !logged && h.s.state != session.Waiting {
		// The seat's next player must not run on this one's inputs.
		h.s.inputs[seat], h.relay.ends[seat] = nil, 0
		h.tell(session.Refused, session.NoSeat, reason)
	}
}

// ready returns the seats whose players want to start.
func (h *host) ready() (seats uint64) {
	if !h.s.player.unready {
		seats = 1 << h.s.seat // 0 without a seat
	}
	for _, r := range h.remotes {
		if r.ready {
			seats |= 1 << r.seat
		}
	}
	return seats
}

func (h *host) start(now time.Time) {
	s, c := h.s, &h.s.config
	if err := c.checkRules(s.world); err != nil { // the world may have been restored since
		s.fail(err)
		return
	}
	s.pace.InputDelay = uint8(c.InputDelay)
	s.open(now, messages.Start{
		Tick: s.world.Tick(), EndTick: c.EndTick, MaxInputDelay: uint8(max(c.InputDelay, c.MaxInputDelay)), Rollback: uint8(c.Rollback),
		ChecksumInterval: uint32(min(max(cmp.Or(c.ChecksumInterval, 1), 0), math.MaxInt32)),
	})
	s.start()
	h.deltas.reset(s.next)
	h.sealer.start(s.world, &s.inputs)
	for seat := range eachSeat(h.net.Taken()) {
		h.sealer.await(seat)
	}
}

// adapt has the input delay cover what rollback doesn't of the longest round trip, and
// the repeats that make up for loss. It rises at once, and falls by a tick at a time.
func (h *host) adapt(now time.Time) {
	s := h.s
	if s.config.MaxInputDelay <= s.config.InputDelay || now.Sub(h.adapted).Abs() < time.Second/2 {
		return
	}
	h.adapted = now
	need := 0
	for _, r := range h.remotes {
		if stats := h.net.Stats(r.peer); r.seat != session.NoSeat {
			ticks := int(min(s.clock.ticksIn(stats.RoundTrip+3*stats.Jitter)/wholeTick, math.MaxUint16)) + 2
			if stats.Loss > 0 {
				ticks += frameRepeats.least
			}
			need = max(need, ticks-s.config.Rollback)
		}
	}
	delay := int(s.pace.InputDelay)
	if need < delay-1 || need <= s.config.InputDelay {
		delay--
	}
	s.pace.InputDelay = uint8(min(max(delay, need, s.config.InputDelay), s.config.MaxInputDelay))
}

func (h *host) input(tick uint64, _ []byte) {
	h.sealer.await(h.s.seat)
	h.relay.note(h.s.seat, tick)
}

func (h *host) command(tick uint64, id ecs.CommandID, wire []byte) {
	if err := h.propose(tick, ecs.FrameCommand{Sender: h.s.seat, ID: id, Wire: wire}); err != nil {
		h.s.rejected(id, err.Error())
	}
}

// propose queues a player's command, if the game approves.
func (h *host) propose(tick uint64, c ecs.FrameCommand) error {
	if approve := h.s.config.Approve; approve != nil {
		if err := approve(c); err != nil {
			return err
		}
	}
	h.sealer.commands[c.Sender].push(tick, c.ID, c.Wire)
	return nil
}

func (s *Session) rejected(id ecs.CommandID, reason string) {
	s.events.push(gate.Rejection(s.world, s.next, s.seat, id, reason))
}

func (h *host) seal(now time.Time) {
	s := h.s
	for tick := s.log.end(); tick < s.horizon() && (!s.pace.Paused || tick < s.pace.PauseTick); tick++ {
		if missing := h.sealer.missing(tick); missing != 0 {
			if !h.waitedEnough(tick, now) {
				break
			}
			h.sealer.timeOut(missing)
		}
		h.buffer = s.coder.append(h.buffer[:0], h.sealer.seal(tick))
		h.deltas.append(h.buffer)
		s.extendLog()
	}
	h.net.Withhold(h.sealer.logged.Taken)
}

// waitedEnough reports whether a tick is to be sealed without the inputs that it lacks.
func (h *host) waitedEnough(tick uint64, now time.Time) bool {
	s, limit := h.s, h.s.config.StallLimit
	if s.cut != maxTick && now.Sub(s.cutTime).Abs() >= endingGrace {
		return true
	}
	if tick == s.rules.Tick {
		limit = max(limit, loadingGrace)
	}
	return s.config.StallLimit != 0 && s.stall.lasted(tick, now, limit)
}

func (h *host) unsettled() int              { return h.sealer.commands[h.s.seat].cost }
func (h *host) sealed() uint64              { return h.s.log.end() }
func (h *host) reason(seat ecs.Seat) string { return h.reasons[seat] }

func (h *host) awaited() ecs.Seat {
	return ecs.Seat(bits.TrailingZeros64(h.sealer.missing(h.s.log.end())))
}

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

func (h *host) flush(now time.Time) {
	s := h.s
	if s.state == session.Waiting {
		return
	}
	if s.state == session.Ended {
		h.net.Lock("the match has ended")
	}
	if s.confirmed > h.entry.tick+uint64(min(entryAge, s.config.Backlog/4)) {
		h.entry.packed = nil
	}
	keep := minus(s.confirmed, entryAge+1)
	for _, r := range h.remotes {
		if r.flush(now); r.started {
			keep = min(keep, r.frames.acked, r.checksums.acked)
		}
	}
	if s.rules.Rollback > 0 {
		h.sendRelays(now)
	}
	s.log.forget(minus(s.confirmed, entryAge+1))
	s.checksums.forget(keep)
	h.deltas.forget(keep)
}

func (h *host) close() error {
	for _, r := range h.remotes {
		if r.started {
			r.frames.wanted, r.checksums.wanted = h.deltas.end(), h.s.checksums.end()
			r.resend()
		}
	}
	return h.net.Close()
}

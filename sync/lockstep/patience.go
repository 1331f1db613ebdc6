package lockstep

import (
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// patience bounds the sum of a player's stalls. StallLimit alone would let one that gives
// an input just before each timeout, or just after, hold up the match for good.
type patience struct {
	// spent is by seat, so that a reconnect doesn't clear it.
	spent [ecs.MaxSeats]time.Duration
	last  time.Time
	// drops says that a player who has spent it all is dropped. Otherwise the match only stops waiting for it.
	drops bool
}

const (
	// A player is dropped when it has spent so many stall limits, and at least leastPatience.
	patientStalls = 4
	leastPatience = 10 * time.Second
	// One part in so many of the time that passes is forgiven.
	forgiveness = 10

	// The first tick waits at least loadingGrace for players, who have a snapshot to load, and up
	// to longestLoading for those who have received some of it within that time.
	loadingGrace   = 10 * time.Second
	longestLoading = 2 * time.Minute
	// endingGrace is the most that End waits for the inputs of the ticks that the host has predicted.
	endingGrace = time.Second
)

// overdue returns those of the seats that a tick lacks for which it has waited enough.
func (h *host) overdue(tick, missing uint64) (seats uint64) {
	s, now, limit := h.s, h.s.peer.Now, h.s.config.StallLimit
	if s.cut != peer.MaxTick && now.Sub(s.cutTime) >= endingGrace {
		return missing
	}
	for seat := range peer.EachSeat(missing) {
		wait := limit
		switch g := h.core.GuestAt(seat); {
		case tick == s.rules.Tick && g != nil && now.Sub(h.remoteOf(g).progress.time) < loadingGrace:
			wait = max(limit, longestLoading)
		case tick == s.rules.Tick:
			wait = max(limit, loadingGrace)
		case g != nil && h.outOfPatience(seat):
			wait = h.freeWait(g)
		}
		if s.stall.lasted(tick, now, wait) {
			seats |= 1 << seat
		}
	}
	return seats
}

// freeWait is the start of a stall, which costs a player nothing, so that a long round trip only slows the match down.
func (h *host) freeWait(g *peer.Guest) time.Duration {
	return min(stallNotice+h.core.Net.Stats(g.Peer).RoundTrip, h.s.config.StallLimit/2)
}

func (h *host) outOfPatience(seat ecs.Seat) bool {
	if !h.patience.drops { // being marked absent costs it little
		return h.patience.spent[seat] > h.s.config.StallLimit
	}
	return h.patience.spent[seat]/patientStalls > max(h.s.config.StallLimit, leastPatience/patientStalls)
}

// chargeStall charges the time since the last update to the players that are still awaited.
func (h *host) chargeStall() {
	s, now, p := h.s, h.s.peer.Now, &h.patience
	// A longer gap is the host's own.
	elapsed, tick := min(max(now.Sub(p.last), 0), stallNotice), s.line.Sealed()
	p.last = now
	for seat := range peer.EachSeat(h.core.Net.Taken()) {
		p.spent[seat] = max(p.spent[seat]-elapsed/forgiveness, 0)
	}
	if !s.stall.active || s.peer.Paused || tick == s.rules.Tick {
		return
	}
	for seat := range peer.EachSeat(h.missing(tick)) {
		g := h.core.GuestAt(seat)
		if g == nil || !s.stall.lasted(tick, now, h.freeWait(g)) {
			continue
		}
		p.spent[seat] += elapsed
		if p.drops && h.outOfPatience(seat) {
			h.core.Net.Drop(g.Peer, "the player held up the match too often")
		}
	}
}

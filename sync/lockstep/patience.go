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
}

const (
	// A player may spend so many stall limits, and at least leastPatience.
	patientStalls = 4
	leastPatience = 10 * time.Second
	// One part in so many of the time that passes is forgiven.
	forgiveness = 10
)

// chargeStall charges the time since the last update to the players that are still awaited.
// The start of a wait is free, so that a long round trip only slows the match down.
func (h *host) chargeStall() {
	s, now, p, limit := h.s, h.s.peer.Now, &h.patience, h.s.config.StallLimit
	if limit == 0 {
		return
	}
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
		r := h.core.GuestAt(seat)
		if r == nil || !s.stall.lasted(tick, now, min(stallNotice+h.core.Net.Stats(r.Peer).RoundTrip, limit/2)) {
			continue
		}
		if p.spent[seat] += elapsed; p.spent[seat]/patientStalls > max(limit, leastPatience/patientStalls) {
			h.core.Net.Drop(r.Peer, "the player held up the match too often")
		}
	}
}

package lockstep

import (
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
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
func (h *host) chargeStall(now time.Time) {
	s, p, limit := h.s, &h.patience, h.s.config.StallLimit
	if limit == 0 {
		return
	}
	// A longer gap is the host's own.
	elapsed, tick := min(max(now.Sub(p.last), 0), stallNotice), s.log.end()
	p.last = now
	for seat := range eachSeat(h.net.Taken()) {
		p.spent[seat] = max(p.spent[seat]-elapsed/forgiveness, 0)
	}
	if !s.stall.active || s.paused || tick == s.rules.Tick {
		return
	}
	for seat := range eachSeat(h.sealer.missing(tick)) {
		r := h.remoteAt(seat)
		if r == nil || !s.stall.lasted(tick, now, min(stallNotice+h.net.Stats(r.peer).RoundTrip, limit/2)) {
			continue
		}
		if p.spent[seat] += elapsed; p.spent[seat]/patientStalls > max(limit, leastPatience/patientStalls) {
			h.net.Drop(r.peer, "the player held up the match too often")
		}
	}
}

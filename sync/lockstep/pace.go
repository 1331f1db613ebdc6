package lockstep

import (
	"math"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

const (
	// timedTicks is more than the widest window.
	timedTicks = 1024
	// The delay changes at most once in delayInterval, and the speed once in speedInterval.
	delayInterval = time.Second / 2
	speedInterval = time.Second / 10
)

// A pacer fits the match to the round trips of the players that it waits for.
type pacer struct {
	// sealedAt is when each recent tick was sealed.
	sealedAt           [timedTicks]time.Time
	delaySet, speedSet time.Time
}

// trips are the latest times from sealing a frame to hearing that a player has it. Unlike pings, they
// come with every frame, and include the wait for a player who seldom updates.
type trips struct {
	times  [16]time.Duration
	latest int
}

// timeTrip takes the oldest tick of those that it has just acknowledged.
func (r *remote) timeTrip(tick uint64) {
	h, t := r.h, &r.trips
	if !r.awaited() || h.sealed()-tick > timedTicks {
		*t = trips{}
		return
	}
	t.latest = (t.latest + 1) % len(t.times)
	t.times[t.latest] = h.s.peer.Now.Sub(h.pacer.sealedAt[tick%timedTicks])
}

// usual returns the time that three in four trips keep within, so that one hitch or lost packet doesn't count.
// Trips are rare in a match that has slowed down, so a much shorter one counts at once.
func (t *trips) usual() time.Duration {
	sorted := t.times
	slices.Sort(sorted[:])
	return min(sorted[len(sorted)*3/4-1], 2*t.times[t.latest])
}

// adaptSpeed slows every peer's clock to the rate that the window allows. A player gives at most the
// window's ticks and one more in each round trip, and at the full rate it would run those in a
// row and then stand still. A player who takes longer than the free part of a stall is left to patience, if that
// has an end: it is not far away but seldom updates, as in a hidden tab.
func (h *host) adaptSpeed() {
	s, p := h.s, h.s.peer
	if h.inMemory || p.Now.Sub(h.pacer.speedSet) < speedInterval {
		return
	}
	h.pacer.speedSet = p.Now
	var longest time.Duration
	for _, r := range h.remotes {
		if trip := r.trips.usual(); r.awaited() && (trip <= h.freeWait(r.Guest) || s.config.StallLimit == Forever) {
			longest = max(longest, trip)
		}
	}
	allowed, needed := int64(s.delay()+uint64(s.rules.Rollback)+1)*peer.WholeTick, p.Clock.TicksIn(longest)
	p.Pace.Slowdown = 0
	if needed > allowed+peer.WholeTick/4 { // less is the jitter of the updates
		rate := (allowed - peer.WholeTick/4) * 1000 / needed // with a little to spare, so that a peer that has waited can catch up
		p.Pace.Slowdown = uint16(min(1000-rate, peer.MostSlowdown))
	}
}

// adaptDelay has the input delay cover what rollback doesn't of the longest round trip, and
// the repeats that make up for loss. It rises at once, and falls by a tick at a time.
func (h *host) adaptDelay() {
	s, p := h.s, h.s.peer
	if s.config.MaxInputDelay <= s.config.InputDelay || p.Now.Sub(h.pacer.delaySet) < delayInterval {
		return
	}
	need := 0
	for _, r := range h.remotes {
		stats := h.core.Net.Stats(r.Peer)
		if !r.awaited() || stats.RoundTrip == 0 {
			continue
		}
		ticks := int(min(p.Clock.TicksIn(stats.RoundTrip+3*stats.Jitter)/peer.WholeTick, math.MaxUint16)) + 2
		if stats.Loss > 0 {
			ticks += frameRepeats.least
		}
		need = max(need, ticks-s.config.Rollback)
	}
	delay := int(p.Pace.InputDelay)
	if need < delay-1 || need <= s.config.InputDelay {
		delay--
	}
	delay = min(max(delay, need, s.config.InputDelay), s.config.MaxInputDelay)
	if need > 0 || delay != int(p.Pace.InputDelay) { // the first round trip to be measured counts at once
		h.pacer.delaySet = p.Now
	}
	p.Pace.InputDelay = uint8(delay)
}

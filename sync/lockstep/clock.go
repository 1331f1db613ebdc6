package lockstep

import "time"

// A clock turns the caller's time into ticks. It counts in integers, so it doesn't drift.
type clock struct {
	// due is the first tick whose time has not come.
	due  uint64
	rate int64
	last time.Time
	// part is the time towards the next tick, in billionths of one.
	part int64
}

const wholeTick = int64(time.Second)

// start makes tick due at once. It begins half way to the next, so that a loop at
// the tick rate gets one tick each time despite some jitter.
func (c *clock) start(now time.Time, tick uint64, rate int) {
	*c = clock{due: tick + 1, rate: int64(rate), last: now, part: wholeTick / 2}
}

func (c *clock) advance(now time.Time) {
	elapsed := min(max(now.Sub(c.last), 0), time.Hour) // longer could overflow
	c.part += int64(elapsed) * c.rate
	c.due += uint64(c.part / wholeTick)
	c.last, c.part = now, c.part%wholeTick
}

// hold lets go of the time spent waiting for a tick's frame. Making it up would run
// the delay's whole window in a burst and stall again, once every round trip.
func (c *clock) hold(tick uint64) { c.due = tick + 1 }

// pace lets go of lost time beyond half a second, so that a long pause between
// updates isn't followed by a long rush. And since the host seals at most delay
// ticks ahead of its own clock, it moves a slower clock up to the host's.
func (c *clock) pace(next, sealed, delay, catchUp uint64) {
	c.due = min(c.due, next+max(uint64(c.rate/2), catchUp))
	c.due = max(c.due, sealed-min(sealed, delay))
}

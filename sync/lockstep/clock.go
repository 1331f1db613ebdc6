package lockstep

import "time"

// A clock turns the caller's time into ticks. It counts in integers, so it doesn't drift.
type clock struct {
	// due is the first tick whose time has not come.
	due uint64
	// part is the time towards the next tick, in billionths of one.
	part int64
	// rate is in ticks a second, and speed in thousandths of that.
	rate, speed int64
	last        time.Time
	// A client's clock is behind the host's by about lag, once it has made up owed.
	lag, owed int64
}

const (
	wholeTick   = int64(time.Second)
	normalSpeed = 1000
	// A clock that is further than this from the host's jumps there.
	farOff = 6 * wholeTick
)

// start makes tick due at once. It begins half way to the next, so that a loop at
// the tick rate gets one tick each time despite some jitter.
func (c *clock) start(now time.Time, tick uint64, rate int) {
	*c = clock{due: tick + 1, rate: int64(rate), speed: normalSpeed, last: now, part: wholeTick / 2}
}

// ticksIn returns how far the clock moves in d, in billionths of a tick.
func (c *clock) ticksIn(d time.Duration) int64 {
	normal := int64(min(max(d, 0), time.Hour)) * c.rate // longer could overflow
	return normal/normalSpeed*c.speed + normal%normalSpeed*c.speed/normalSpeed
}

func (c *clock) advance(now time.Time) {
	step := c.ticksIn(now.Sub(c.last))
	paid := min(max(c.owed, -step/8), step/8)
	c.last, c.owed = now, c.owed-paid
	c.move(step + paid)
}

func (c *clock) move(by int64) {
	c.part += by
	ticks := c.part / wholeTick
	if c.part %= wholeTick; c.part < 0 {
		ticks, c.part = ticks-1, c.part+wholeTick
	}
	c.due = uint64(max(int64(c.due)+ticks, 0))
}

// follow steers towards the host's clock, which is ahead of due by the given
// billionths. It corrects by whole ticks, to keep the phase that start chose, and
// gradually unless it is far off. It may be behind by slack ticks more before it jumps.
func (c *clock) follow(due uint64, ahead int64, slack uint64) {
	const reach = 1 << 30 // more ticks could overflow
	off := min(max(int64(due-c.due), -reach), reach)*wholeTick + ahead - c.part
	if off < -farOff || off > farOff+int64(slack)*wholeTick {
		c.move(nearestTick(off))
		c.lag, c.owed = 0, c.owed%wholeTick
		return
	}
	if c.lag += (off - c.owed - c.lag) / 16; max(c.lag, -c.lag) > wholeTick*3/4 {
		whole := nearestTick(c.lag)
		c.lag, c.owed = c.lag-whole, c.owed+whole
	}
}

func nearestTick(parts int64) int64 { return int64(time.Duration(parts).Round(time.Second)) }

// A pulse spaces out the datagrams that carry no news.
type pulse struct{ last time.Time }

// due comes a little sooner than each tick, so that a loop at the tick rate never skips one.
func (p *pulse) due(now time.Time, rate int) bool {
	since := now.Sub(p.last)
	return since < 0 || since >= time.Second*3/4/time.Duration(max(rate, 30))
}

package peer

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/messages"
)

// A Clock turns the caller's time into ticks. It counts in integers, so it doesn't drift.
type Clock struct {
	// Due is the first tick whose time has not come.
	Due uint64
	// Part is the time towards the next tick, in billionths of one.
	Part int64
	// Slowdown is the thousandths of its speed that it gives up, at most MostSlowdown.
	Slowdown int64
	// rate is in ticks a second, and speed in thousandths of that.
	rate, speed int64
	last        time.Time
	// A client's clock is behind the host's by about lag, once it has made up owed.
	lag, owed int64
}

const (
	// WholeTick is the unit of a clock's parts.
	WholeTick   = int64(time.Second)
	normalSpeed = 1000
	maxSpeed    = 16
	// MostSlowdown leaves a clock a thousandth of its speed.
	MostSlowdown = normalSpeed - 1
	// A clock that is further than this from the host's jumps there.
	farOff = 6 * WholeTick
)

var normalPace = messages.Pace{Speed: normalSpeed}

// StartClock makes tick due at once. It begins half way to the next, so that a loop at
// the tick rate gets one tick each time despite some jitter.
func (p *Peer) StartClock(tick uint64) {
	p.Clock = Clock{Due: tick + 1, Part: WholeTick / 2, rate: int64(p.World.TickRate()), speed: int64(p.Pace.Speed), last: p.Now}
}

// Fraction returns how far time is from the last tick that is due to the next.
func (c *Clock) Fraction() float64 { return float64(c.Part) / float64(WholeTick) }

// TicksIn returns how far the clock would move in d without a Slowdown, in billionths of a tick.
func (c *Clock) TicksIn(d time.Duration) int64 {
	normal := int64(min(max(d, 0), time.Hour)) * c.rate // longer could overflow
	return thousandths(normal, c.speed)
}

// MovesIn returns how far the clock moves in d, in billionths of a tick.
func (c *Clock) MovesIn(d time.Duration) int64 {
	return thousandths(c.TicksIn(d), normalSpeed-c.Slowdown)
}

func thousandths(of, n int64) int64 { return of/1000*n + of%1000*n/1000 }

// Advance moves the clock to now, and makes up a part of what it owes.
func (c *Clock) Advance(now time.Time) {
	step := c.MovesIn(now.Sub(c.last))
	paid := min(max(c.owed, -step/8), step/8)
	c.last, c.owed = now, c.owed-paid
	c.move(step + paid)
}

// Shift moves the clock by a number of ticks, which need not be whole.
func (c *Clock) Shift(ticks float64) { c.move(int64(ticks * float64(WholeTick))) }

func (c *Clock) move(by int64) {
	c.Part += by
	ticks := c.Part / WholeTick
	if c.Part %= WholeTick; c.Part < 0 {
		ticks, c.Part = ticks-1, c.Part+WholeTick
	}
	c.Due = uint64(max(int64(c.Due)+ticks, 0))
}

// Follow steers towards the host's clock, which is ahead of Due by the given
// billionths. It corrects by whole ticks, to keep the phase that StartClock chose, and
// gradually unless it is far off. It may be behind by slack ticks more before it jumps.
func (c *Clock) Follow(due uint64, ahead int64, slack uint64) {
	const reach = 1 << 30 // more ticks could overflow
	off := min(max(int64(due-c.Due), -reach), reach)*WholeTick + ahead - c.Part
	if off < -farOff || off > farOff+int64(slack)*WholeTick {
		c.move(nearestTick(off))
		c.lag, c.owed = 0, c.owed%WholeTick
		return
	}
	if c.lag += (off - c.owed - c.lag) / 16; max(c.lag, -c.lag) > WholeTick*3/4 {
		whole := nearestTick(c.lag)
		c.lag, c.owed = c.lag-whole, c.owed+whole
	}
}

func nearestTick(parts int64) int64 { return int64(time.Duration(parts).Round(time.Second)) }

package replay

import (
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// wholeTick is the unit of a clock's part, which makes a nanosecond a whole number of them at normal speed.
	wholeTick = int64(time.Second)
	// longestLap is the most time that one Update makes up for, so that a hitch is not followed by a rush.
	longestLap = time.Second / 4
	maxSpeed   = 1024
)

// A clock turns the caller's time into ticks.
type clock struct {
	// last is the time of the last Update, if running.
	last    time.Time
	running bool
	speed   float64
	// part is the time since the world's tick was due, in billionths of a tick, less one whole tick.
	// So it is 0 when the next is due, as it is at first.
	part int64
}

// hold makes the next tick due at once, and forgets the time that has passed.
func (c *clock) hold() { c.running, c.part = false, 0 }

func (c *clock) advance(now time.Time, tickRate int) {
	if c.running {
		lap := min(max(now.Sub(c.last), 0), longestLap)
		c.part += int64(math.Round(float64(int64(lap)*int64(tickRate)) * c.speed))
	}
	c.last, c.running = now, true
}

// Update plays the ticks that are due at now. Call it every frame. It returns the first error
// of [Player.Step], but none at the end: see [Player.Ended].
func (p *Player) Update(now time.Time) error {
	c := &p.clock
	c.advance(now, p.world.TickRate())
	for c.speed > 0 && c.part >= 0 {
		// MayStep comes first, since an inspector may seek inside it.
		if p.MayStep != nil && !p.MayStep() || p.Ended() {
			c.part = 0
			return nil
		}
		before := p.tick
		c.part -= wholeTick
		err := p.Step()
		if p.tick != before && p.OnTick != nil {
			p.OnTick(p.tick-1, p.frame)
		}
		if err != nil {
			c.part = min(c.part, 0)
			return err
		}
	}
	return nil
}

// SetSpeed sets how fast Update plays: 1 is the recorded tick rate, and 0 pauses.
func (p *Player) SetSpeed(speed float64) {
	if !(speed >= 0 && speed <= maxSpeed) {
		panic(fmt.Sprintf("replay: a speed cannot be %v: give one from 0 to %d", speed, maxSpeed))
	}
	p.clock.speed = speed
}

// Blend returns how far the time of the last Update is from [Player.Previous] to the world,
// from 0 to 1. It is 1 without Update, after a Seek, at the end, and while MayStep says no.
func (p *Player) Blend() float32 {
	return float32(wholeTick+min(p.clock.part, 0)) / float32(wholeTick)
}

// Previous returns the state one tick before the world's, for drawing between the two. It is
// the same world each time, so bind it once. The first call starts the copying. Until the next
// tick, and where the world has just been given a keyframe, it equals the world.
func (p *Player) Previous() *ecs.World {
	if p.previous == nil {
		p.previous = p.world.Clone()
	}
	return p.previous
}

func (p *Player) keepPrevious() {
	if p.previous != nil {
		p.previous.CopyFrom(p.world)
	}
}

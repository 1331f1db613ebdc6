package replicate

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A ballistic projectile's state ends with one more piece than the schema marks: its course. While it has
// one, the lanes of its position and velocity hold its template's values, and both ends work them out from
// the course. So its state does not change as it flies, and it is sent as seldom as an entity at rest.
//
// The host flies the course beside the projectile, and makes a new one when they part (flight.go). A client
// flies it to the moment that it shows (flight_show.go). Both take the float32 steps of the system
// projectile.Fly, so they follow even its rounding.

// A motion is a position and then a velocity.
type motion [6]float32

// A course is how a projectile moves from a tick on.
type course struct {
	// tick counts those that had run when it had this motion.
	tick uint64
	motion
	// gain is what each tick adds to the velocity.
	gain [3]float32
	// grain is 0 for exact values. Otherwise they are rounded so as to last for 1<<grain ticks.
	grain uint8
}

const (
	classCourse desc.Class = "course"
	// courseLanes are the tick plus 1, or 0 for no course; the grain; the motion; the gain.
	courseLanes = 11
	// maxGrain makes a course last at most longestCourse ticks, which bounds the work of flying one.
	maxGrain      = 12
	longestCourse = 1 << maxGrain
	// maxMotion keeps all steps finite.
	maxMotion = 1e18
)

func courseIn(lanes []uint64) course {
	k := course{tick: lanes[0] - 1, grain: uint8(lanes[1])}
	for i := range k.motion {
		k.motion[i] = math.Float32frombits(uint32(lanes[2+i]))
	}
	for i := range k.gain {
		k.gain[i] = math.Float32frombits(uint32(lanes[8+i]))
	}
	return k
}

func (k *course) putIn(lanes []uint64) {
	lanes[0], lanes[1] = k.tick+1, uint64(k.grain)
	for i, v := range &k.motion {
		lanes[2+i] = uint64(math.Float32bits(v))
	}
	for i, v := range &k.gain {
		lanes[8+i] = uint64(math.Float32bits(v))
	}
}

func (k *course) moves() bool {
	return [3]float32(k.motion[3:]) != [3]float32{} || k.gain != [3]float32{}
}

func (k *course) usable() bool {
	beyond := func(v float32) bool { return !(-maxMotion <= v && v <= maxMotion) }
	return k.tick <= maxCounter && k.grain <= maxGrain && !slices.ContainsFunc(k.motion[:], beyond) && !slices.ContainsFunc(k.gain[:], beyond)
}

// flyTo makes it the same course from a later tick on. It ignores an earlier one.
func (k *course) flyTo(tick uint64, dt float32) {
	if tick <= k.tick {
		return
	}
	steps := min(tick-k.tick, 2*longestCourse)
	k.tick, k.grain = tick, 0
	for axis, gain := range &k.gain {
		at, velocity, half := k.motion[axis], k.motion[3+axis], float32(gain*0.5)
		for range steps {
			at += float32((velocity + half) * dt)
			velocity += gain
		}
		k.motion[axis], k.motion[3+axis] = at, velocity
	}
}

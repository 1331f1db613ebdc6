// Package history reads and writes the poses of the fragment History, and copies them for the index.
package history

import (
	"math"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// Poses is the ring of a History. Pose n is that of tick n*Every, and has the place n modulo the
// ring's length. The newest is overwritten until its tick has come, so the last tick is always there.
type Poses = [cd.HistoryPoses]cd.Pose

// A Span says which ticks a ring holds. Its fields are those of the History.
type Span struct {
	Last         uint64
	Ticks, Every uint16
}

// Spacing returns how many ticks apart the poses must be to reach back some seconds, and a tick more for a sweep.
func Spacing(seconds float32, tickRate int) uint16 {
	ticks := float64(float64(seconds)*float64(tickRate)) + 1
	return max(detmath.ToInt[uint16](math.Ceil(ticks/(cd.HistoryPoses-2))), 1)
}

// Precedes reports whether the span has any tick, and ends just before the given one.
func (s Span) Precedes(tick uint64) bool { return s.Ticks > 0 && s.Every > 0 && s.Last+1 == tick }

// number returns that of the first pose at or after a tick.
func (s Span) number(tick uint64) uint64 {
	if s.Every == 1 {
		return tick
	}
	return (tick + uint64(s.Every) - 1) / uint64(s.Every)
}

// Newest returns the place of the last tick's pose.
func (s Span) Newest() int { return int(s.number(s.Last) % cd.HistoryPoses) }

// first returns the tick on which the collider appeared, as far as the span counts.
func (s Span) first() uint64 { return s.Last - min(uint64(s.Ticks)-1, s.Last) }

// oldest returns the number of the oldest pose that is still held.
func (s Span) oldest() uint64 {
	newest := s.number(s.Last)
	return max(s.number(s.first()), newest-min(newest, cd.HistoryPoses-1))
}

// Usable reports whether the index can take a pose, with room to spare for its bounds.
func Usable(p *cd.Pose) bool {
	const farthest = 1e17
	return p.Radius >= 0 && p.Radius <= farthest && p.Position.LengthSquared()+p.Half.LengthSquared() <= farthest*farthest && p.Rotation.Dot(p.Rotation) <= math.MaxFloat32
}

// At implements spatial.Past. It blends the two ticks that a client drew between, and like that client leaves the size and layers at the first.
func (t *Track) At(m ecs.Moment) (spatial.Pose, bool) {
	if m.From > t.span.Ticks {
		return spatial.Pose{}, false
	}
	var scratch [3]cd.Pose
	from, to, part := t.ago(&scratch[0], int(m.From)), t.ago(&scratch[1], int(min(m.To, m.From))), m.Blend()
	pose := spatial.Pose{
		To: from.Position.Lerp(to.Position, part), Rotation: blend(from.Rotation, to.Rotation, part),
		Half: from.Half, Radius: from.Radius, Layers: spatial.Layers(from.Layers),
	}
	span := float32(m.From - min(m.To, m.From))
	if since := float32(span * part); since >= 1 {
		pose.From = from.Position.Lerp(to.Position, (since-1)/span)
	} else {
		pose.From = t.ago(&scratch[2], int(m.From)+1).Position.Lerp(from.Position, since)
	}
	return pose, true
}

// ago returns the pose of so many ticks ago, or else the oldest. One between two poses is made in scratch.
func (t *Track) ago(scratch *cd.Pose, ticks int) *cd.Pose {
	if ticks == 0 {
		return &t.Now
	}
	every := uint64(t.span.Every)
	tick := t.span.Last - min(uint64(ticks-1), t.span.Last)
	n := t.span.number(tick)
	if n <= t.oldest {
		return &t.poses[t.oldest%cd.HistoryPoses]
	}
	after, end := &t.poses[n%cd.HistoryPoses], min(n*every, t.span.Last)
	if tick == end {
		return after
	}
	begin := (n - 1) * every
	part := float32(float32(tick-begin) / float32(end-begin))
	*scratch = t.poses[(n-1)%cd.HistoryPoses]
	scratch.Position, scratch.Rotation = scratch.Position.Lerp(after.Position, part), blend(scratch.Rotation, after.Rotation, part)
	return scratch
}

// blend turns the shorter way round, in the straight line that a client draws.
func blend(a, b detmath.Quat, part float32) detmath.Quat {
	if a == b {
		return a
	}
	a, b = a.Normalize(), b.Normalize()
	rest := 1 - part
	if a.Dot(b) < 0 {
		part = -part
	}
	mix := func(x, y float32) float32 { return float32(x*rest) + float32(y*part) }
	return detmath.Quat{X: mix(a.X, b.X), Y: mix(a.Y, b.Y), Z: mix(a.Z, b.Z), W: mix(a.W, b.W)}
}

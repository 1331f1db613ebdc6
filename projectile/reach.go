package projectile

import (
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

const (
	// rareShare is how many times smaller than the largest table another may be and
	// still set the reach. A few very fast shots would blur the bitmap for all.
	rareShare    = 16
	reachSamples = 32
)

func (systems) EstimateReach(s views.EstimateReachSystem) {
	most := 0
	for c := range s.Chunks() {
		most = max(most, c.Len())
	}
	var longest float32
	for c := range s.Chunks() {
		if c.Len() >= most/rareShare {
			longest = max(longest, reachOf(c, s.Gravity().Acceleration, s.Dt()))
		}
	}
	*s.Reach() = spatial.Reach(longest)
}

func reachOf(c views.EstimateReachChunk, gravity vec, dt float32) float32 {
	var (
		zero, length, radius [reachSamples]float32
		random               detmath.Rand
	)
	n := min(c.Len(), reachSamples)
	for i := range n {
		row := random.IntN(c.Len())
		length[i], radius[i] = nextStep(c, row, gravity, dt), c.Flight().Radius()[row]
	}
	none := zero[:n]
	sample := spatial.Paths{FromX: none, FromY: none, FromZ: none, ToX: length[:n], ToY: none, ToZ: none, Radius: radius[:n]}
	return sample.Reach()
}

// nextStep guesses the length of a row's path in this tick.
func nextStep(c views.EstimateReachChunk, row int, gravity vec, dt float32) float32 {
	t, f := c.Transform(), c.Flight()
	at := vec{X: t.PositionX()[row], Y: t.PositionY()[row], Z: t.PositionZ()[row]}
	if h, ok := c.Held(); ok {
		if !h.Tracked()[row] {
			return 0
		}
		return at.Distance(vec{X: h.PreviousX()[row], Y: h.PreviousY()[row], Z: h.PreviousZ()[row]})
	}
	velocity := vec{X: f.VelocityX()[row], Y: f.VelocityY()[row], Z: f.VelocityZ()[row]}
	step := velocity.Add(gravity.Scale(f.GravityScale()[row] * dt)).Scale(dt).Length()
	if g, ok := c.Glide(); ok { // it stops at its target
		return min(step, at.Distance(vec{X: g.PlaceX()[row], Y: g.PlaceY()[row], Z: g.PlaceZ()[row]}))
	}
	return step
}

package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

const (
	// rareShare is how many times smaller than the largest table another may be and
	// still set the reach. A few very fast shots would blur the bitmap for all.
	rareShare    = 16
	reachSamples = 32
)

func (m systems) EstimateReach(s pd.EstimateReachSystem) {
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
	*m.reach = longest //ecsgen:allow outside it is set before it is read in every tick, and changes no hit
}

// reachOf guesses the next paths of a sample: each is as long as its last, or as its velocity will make it.
func reachOf(c pd.EstimateReachChunk, gravity vec, dt float32) float32 {
	at, flight, progress := c.Transform(), c.Flight(), c.Progress()
	velocity := vecs{flight.VelocityX(), flight.VelocityY(), flight.VelocityZ()}
	from, to := vecs{progress.PreviousX(), progress.PreviousY(), progress.PreviousZ()}, vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
	var (
		zero, length, radius [reachSamples]float32
		random               detmath.Rand
	)
	n := min(c.Len(), reachSamples)
	for i := range n {
		row := random.IntN(c.Len())
		next := velocity.get(row).Add(gravity.Scale(flight.GravityScale()[row] * dt)).Scale(dt)
		length[i], radius[i] = max(next.Length(), from.get(row).Distance(to.get(row))), flight.Radius()[row]
	}
	none := zero[:n]
	sample := spatial.Paths{FromX: none, FromY: none, FromZ: none, ToX: length[:n], ToY: none, ToZ: none, Radius: radius[:n]}
	return sample.Reach()
}

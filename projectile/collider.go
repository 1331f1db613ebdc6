package projectile

import (
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) ClearColliders(s projectiledata.ClearCollidersSystem) { s.Colliders().Reset() }

func (systems) IndexColliders(s projectiledata.IndexCollidersSystem) {
	index := s.Colliders()
	for c := range s.Chunks() {
		addSpheres(index, c)
	}
	index.Build(reach(s.Projectiles()))
}

func addSpheres(index *spatial.Index, c projectiledata.IndexCollidersChunk) {
	at, collider := c.Transform(), c.Collider()
	x, y, z := at.PositionX(), at.PositionY(), at.PositionZ()
	oldX, oldY, oldZ := collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()
	radius, layers, tracked := collider.Radius(), collider.Layers(), collider.Tracked()
	for i, e := range c.Entities() {
		to := detmath.Vec3{X: x[i], Y: y[i], Z: z[i]}
		from := to
		if tracked[i] {
			from = detmath.Vec3{X: oldX[i], Y: oldY[i], Z: oldZ[i]}
		}
		tracked[i] = index.AddSphere(spatial.Sphere{ID: e.Bits(), From: from, To: to, Radius: radius[i], Layers: spatial.Layers(layers[i])})
		if tracked[i] {
			oldX[i], oldY[i], oldZ[i] = to.X, to.Y, to.Z
		}
	}
}

// rareShare is how many times smaller than the largest table another may be and
// still set the reach. A few very fast shots would blur the bitmap for all.
const rareShare = 16

// reach tunes the index to this tick's paths. It changes no hit.
func reach(projectiles projectiledata.IndexCollidersProjectilesQuery) float32 {
	largest := 0
	for c := range projectiles.Chunks() {
		largest = max(largest, c.Len())
	}
	var longest float32
	for c := range projectiles.Chunks() {
		if c.Len() >= largest/rareShare {
			at := c.Transform()
			paths := pathsOf(c.Progress(), c.Flight(), at.PositionX(), at.PositionY(), at.PositionZ())
			longest = max(longest, paths.Reach())
		}
	}
	return longest
}

package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) ClearColliders(s pd.ClearCollidersSystem) { s.Colliders().Reset() }

func (systems) IndexColliders(s pd.IndexCollidersSystem) {
	index := s.Colliders()
	for c := range s.Chunks() {
		addColliders(index, c)
	}
	index.Build(reach(s.Projectiles()))
}

func addColliders(index *spatial.Index, c pd.IndexCollidersChunk) {
	at, collider := c.Transform(), c.Collider()
	now := vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
	before := vecs{collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()}
	radius, layers, tracked := collider.Radius(), collider.Layers(), collider.Tracked()
	shaped := c.HasBox() || c.HasCapsule()
	for i, e := range c.Entities() {
		to := now.get(i)
		from := to
		if tracked[i] {
			from = before.get(i)
		}
		sphere := spatial.Sphere{ID: e.Bits(), From: from, To: to, Radius: radius[i], Layers: spatial.Layers(layers[i])}
		if shaped {
			tracked[i] = addShape(index, c, i, sphere)
		} else {
			tracked[i] = index.AddSphere(sphere)
		}
		if tracked[i] {
			before.set(i, to)
		}
	}
}

// addShape adds a row's box or capsule in place of its sphere.
func addShape(index *spatial.Index, c pd.IndexCollidersChunk, i int, s spatial.Sphere) bool {
	at := c.Transform()
	turn := detmath.Quat{X: at.RotationX()[i], Y: at.RotationY()[i], Z: at.RotationZ()[i], W: at.RotationW()[i]}
	if box, ok := c.Box(); ok {
		half := vec{X: box.HalfSizeX()[i], Y: box.HalfSizeY()[i], Z: box.HalfSizeZ()[i]}
		return index.AddBox(spatial.Box{ID: s.ID, Center: s.To, HalfSize: half, Rotation: turn, Layers: s.Layers})
	}
	capsule, _ := c.Capsule()
	half := turn.Normalize().Rotate(vec{X: capsule.HalfAxisX()[i], Y: capsule.HalfAxisY()[i], Z: capsule.HalfAxisZ()[i]})
	return index.AddCapsule(spatial.Capsule{ID: s.ID, From: s.From, To: s.To, HalfAxis: half, Radius: s.Radius, Layers: s.Layers})
}

// rareShare is how many times smaller than the largest table another may be and
// still set the reach. A few very fast shots would blur the bitmap for all.
const rareShare = 16

// reach tunes the index to this tick's paths. It changes no hit.
func reach(projectiles pd.IndexCollidersProjectilesQuery) float32 {
	most := 0
	for c := range projectiles.Chunks() {
		most = max(most, c.Len())
	}
	var longest float32
	for c := range projectiles.Chunks() {
		if c.Len() >= most/rareShare {
			at, progress := c.Transform(), c.Progress()
			paths := spatial.Paths{
				FromX: progress.PreviousX(), FromY: progress.PreviousY(), FromZ: progress.PreviousZ(),
				ToX: at.PositionX(), ToY: at.PositionY(), ToZ: at.PositionZ(), Radius: c.Flight().Radius(),
			}
			longest = max(longest, paths.Reach())
		}
	}
	return longest
}

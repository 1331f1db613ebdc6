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
	index.BuildIn(s.System, reach(s.Projectiles()))
}

// batchRows is how many spheres are added at a time.
const batchRows = 512

func addColliders(index *spatial.Index, c pd.IndexCollidersChunk) {
	at, collider, entities := c.Transform(), c.Collider(), c.Entities()
	now := vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
	before := vecs{collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()}
	radius, layers, tracked := collider.Radius(), collider.Layers(), collider.Tracked()
	shaped := c.HasBox() || c.HasCapsule()
	var ids [batchRows]uint64
	for i := 0; i < len(entities); {
		// Spheres that are tracked, which is nearly all, go in as columns.
		n := 0
		for most := min(batchRows, len(entities)-i); !shaped && n < most && tracked[i+n]; n++ {
			ids[n] = entities[i+n].Bits()
		}
		if n > 0 {
			moves := pathsOf(&before, &now, radius, i, i+n)
			n = index.AddSpheres(ids[:n], &moves, layers[i:i+n])
			copy(moves.FromX[:n], moves.ToX)
			copy(moves.FromY[:n], moves.ToY)
			copy(moves.FromZ[:n], moves.ToZ)
			if i += n; n > 0 {
				continue
			}
		}
		s := spatial.Sphere{ID: entities[i].Bits(), From: now.get(i), To: now.get(i), Radius: radius[i], Layers: spatial.Layers(layers[i])}
		if tracked[i] {
			s.From = before.get(i)
		}
		if tracked[i] = addShape(index, c, i, s); tracked[i] {
			before.set(i, s.To)
		}
		i++
	}
}

// addShape adds a row's box or capsule, or else its sphere.
func addShape(index *spatial.Index, c pd.IndexCollidersChunk, i int, s spatial.Sphere) bool {
	at := c.Transform()
	turn := detmath.Quat{X: at.RotationX()[i], Y: at.RotationY()[i], Z: at.RotationZ()[i], W: at.RotationW()[i]}
	if box, ok := c.Box(); ok {
		half := vec{X: box.HalfSizeX()[i], Y: box.HalfSizeY()[i], Z: box.HalfSizeZ()[i]}
		return index.AddBox(spatial.Box{ID: s.ID, Center: s.To, HalfSize: half, Rotation: turn, Layers: s.Layers})
	}
	capsule, ok := c.Capsule()
	if !ok {
		return index.AddSphere(s)
	}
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
			from, to := vecs{progress.PreviousX(), progress.PreviousY(), progress.PreviousZ()}, vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
			paths := pathsOf(&from, &to, c.Flight().Radius(), 0, c.Len())
			longest = max(longest, paths.Reach())
		}
	}
	return longest
}

package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) ClearColliders(s pd.ClearCollidersSystem) { s.Colliders().Reset() }

func (m systems) IndexColliders(s pd.IndexCollidersSystem) {
	index := s.Colliders()
	for c := range s.Chunks() {
		addColliders(s.System, index, c)
	}
	index.BuildIn(s.System, *m.reach)
}

// waryRows is how many spheres are added at a time once one was refused, which wastes the work on those after it.
const waryRows = 512

func addColliders(system *ecs.System, index *spatial.Index, c pd.IndexCollidersChunk) {
	at, collider, entities := c.Transform(), c.Collider(), c.Entities()
	now := vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
	before := vecs{collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()}
	radius, layers, tracked := collider.Radius(), collider.Layers(), collider.Tracked()
	shaped, most := c.HasBox() || c.HasCapsule(), len(entities)
	for i := 0; i < len(entities); {
		// Spheres that are tracked, which is nearly all, go in as columns.
		if !shaped && tracked[i] {
			run := leadingTrue(tracked[i:min(i+most, len(tracked))])
			moves := pathsOf(&before, &now, radius, i, i+run)
			n := index.AddSpheresIn(system, entities[i:i+run], &moves, layers[i:i+run])
			copy(moves.FromX[:n], moves.ToX)
			copy(moves.FromY[:n], moves.ToY)
			copy(moves.FromZ[:n], moves.ToZ)
			if i += n; n == run {
				continue
			}
			most = waryRows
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

// leadingTrue counts the flags before the first false one, many at a time.
func leadingTrue(flags []bool) int {
	all, n := [16]bool{true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true}, 0
	for n+len(all) <= len(flags) && [16]bool(flags[n:]) == all {
		n += len(all)
	}
	for n < len(flags) && flags[n] {
		n++
	}
	return n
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

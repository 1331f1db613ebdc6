package projectile

import (
	"bytes"
	"unsafe"

	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) ClearColliders(s views.ClearCollidersSystem) { s.Colliders().Reset() }

func (systems) IndexColliders(s views.IndexCollidersSystem) {
	index, rule := s.Colliders(), teleportRuleOf(s.System, s.Teleport())
	for c := range s.Chunks() {
		skipTeleports(rule, c)
		addColliders(s.System, index, c)
	}
	index.BuildIn(s.System, float32(*s.Reach()))
}

func (systems) NoteColliders(s views.NoteCollidersSystem) {
	tick := uint32(s.Tick())
	for c := range s.Chunks() {
		at, collider := c.Transform(), c.Collider()
		now := vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
		before := vecs{collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()}
		tracked, strides := collider.Tracked(), stridesOf(collider)
		for i := leadingTrue(tracked); i < len(tracked); i += 1 + leadingTrue(tracked[i+1:]) {
			if inRange(now.get(i)) {
				before.set(i, now.get(i))
				strides.set(i, current(strides.get(i), tick))
			}
		}
	}
}

// skipTeleports makes each collider that has teleported begin the tick where it ends it.
func skipTeleports(rule teleportRule, c views.IndexCollidersChunk) {
	if c.HasBox() {
		return
	}
	at, collider := c.Transform(), c.Collider()
	now := vecs{at.PositionX(), at.PositionY(), at.PositionZ()}
	before := vecs{collider.PreviousX(), collider.PreviousY(), collider.PreviousZ()}
	tracked, topSpeed, strides := collider.Tracked(), collider.TopSpeed(), stridesOf(collider)
	flight, flies := c.Flight()
	for i := nextFast(&before, &now, 0, rule.slow); i < c.Len(); i = nextFast(&before, &now, i+1, rule.slow) {
		to, stride := now.get(i), strides.get(i)
		if !inRange(to) {
			continue
		}
		move, speed := to.Sub(before.get(i)), topSpeed[i]
		if flies {
			speed = max(speed, vec{X: flight.VelocityX()[i], Y: flight.VelocityY()[i], Z: flight.VelocityZ()[i]}.Length())
		}
		switch {
		case tracked[i]:
			if rule.teleports(&stride, move, speed) {
				before.set(i, to)
			}
		case stride.Tick == rule.tick: // NoteColliders saw where it began
			stride = rule.jumped(stride, move)
		}
		strides.set(i, stride)
	}
}

// waryRows is how many spheres are added at a time once one was refused, which wastes the work on those after it.
const waryRows = 512

func addColliders(system *ecs.System, index *spatial.Index, c views.IndexCollidersChunk) {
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
	// Go compares bools one by one, and searches bytes with vector instructions.
	n := bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), 0)
	if n < 0 {
		return len(flags)
	}
	return n
}

// addShape adds a row's box or capsule, or else its sphere.
func addShape(index *spatial.Index, c views.IndexCollidersChunk, i int, s spatial.Sphere) bool {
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

package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// Layers is a set of 32 layers. A query sees a shape when its mask and the
// shape's layers have one in common, so a zero on either side matches nothing.
type Layers uint32

// AllLayers holds every layer.
const AllLayers = ^Layers(0)

// Sphere is a ball whose center moves in a straight line during the step.
type Sphere struct {
	ID       uint64 // the caller's name for it; shapes may share one
	From, To detmath.Vec3
	Radius   float32
	Layers   Layers
}

// Capsule is everything within Radius of a segment. Its center moves in a
// straight line during the step, and it does not turn.
type Capsule struct {
	ID       uint64
	From, To detmath.Vec3
	HalfAxis detmath.Vec3 // from the center to one end of the segment
	Radius   float32
	Layers   Layers
}

// Box is a solid box that stays put.
type Box struct {
	ID       uint64
	Center   detmath.Vec3
	HalfSize detmath.Vec3 // a zero component makes a thin wall
	Rotation detmath.Quat // of any length; zero means axis-aligned
	Layers   Layers
}

type kind uint8

const (
	sphereKind kind = iota
	capsuleKind
	boxKind
	terrainKind
)

// shape is any of the four, in 64 bytes.
type shape struct {
	id         uint64
	from, to   detmath.Vec3
	half       detmath.Vec3 // a capsule's half axis or a box's half size
	radius     float32
	layers     Layers
	basis      uint32 // a box's or terrain's place in Index.bases
	kind       kind
	static     bool
	hasHistory bool
	extra      uint32 // its place in Index.terrains or Index.histories
}

// AddSphere adds s. It returns false and adds nothing if the radius is negative,
// or a number is NaN or reaches beyond ±1e18.
func (ix *Index) AddSphere(s Sphere) bool {
	// This is Index.add written out: most shapes are spheres, and the calls copy their vectors twice.
	n := len(ix.bounds)
	if n == cap(ix.bounds) || n == cap(ix.shapes) {
		ix.shapes, ix.bounds = memory.Grow(ix.shapes, 1), memory.Grow(ix.bounds, 1)
	}
	b, added := &ix.bounds[:n+1][n], &ix.shapes[:n+1][n]
	var x, y, z float32
	b.lo[0], b.hi[0], x = interval(s.From.X, s.To.X, s.Radius)
	b.lo[1], b.hi[1], y = interval(s.From.Y, s.To.Y, s.Radius)
	b.lo[2], b.hi[2], z = interval(s.From.Z, s.To.Z, s.Radius)
	if !usable(s.Radius, x, y, z) {
		return false
	}
	*added = shape{}
	added.id, added.from, added.to, added.radius, added.layers = s.ID, s.From, s.To, s.Radius, s.Layers
	ix.shapes = ix.shapes[:n+1]
	ix.bounds = ix.bounds[:n+1]
	ix.stale = true
	return true
}

// AddCapsule adds c, or refuses it as [Index.AddSphere] does.
func (ix *Index) AddCapsule(c Capsule) bool {
	if c.Radius < 0 {
		return false
	}
	added := ix.add(c.From, c.To, detmath.Vec3{
		X: abs(c.HalfAxis.X) + c.Radius, Y: abs(c.HalfAxis.Y) + c.Radius, Z: abs(c.HalfAxis.Z) + c.Radius,
	})
	if added == nil {
		return false
	}
	added.id, added.radius, added.layers = c.ID, c.Radius, c.Layers
	added.kind, added.half = capsuleKind, c.HalfAxis
	return true
}

// AddBox adds b. It returns false and adds nothing if a half size is negative,
// or a number is NaN or reaches beyond ±1e18.
func (ix *Index) AddBox(b Box) bool {
	if b.HalfSize.X < 0 || b.HalfSize.Y < 0 || b.HalfSize.Z < 0 {
		return false
	}
	axes := basisOf(b.Rotation)
	added := ix.add(b.Center, b.Center, axes.extent(b.HalfSize))
	if added == nil {
		return false
	}
	added.id, added.layers = b.ID, b.Layers
	added.kind, added.half, added.basis = boxKind, b.HalfSize, uint32(len(ix.bases))
	ix.bases = append(ix.bases, axes)
	return true
}

// extent returns the half size of the bounds of a box with these axes.
func (b *basis) extent(half detmath.Vec3) detmath.Vec3 {
	return b.x.scale(float64(half.X)).abs().add(b.y.scale(float64(half.Y)).abs()).add(b.z.scale(float64(half.Z)).abs()).narrow()
}

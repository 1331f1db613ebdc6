package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// An extent is the shape by which an entity is in range: a box if it has a rotation, and otherwise a sphere.
type extent struct {
	radius   float32
	halfSize detmath.Vec3
	rotation detmath.Quat
}

// maxExtent stands for any greater one, which an index would refuse.
const maxExtent = 1e15

func (in *interest) noteExtent(s *delta.Sighting) {
	in.extents = append(in.extents, make([]extent, len(in.registry.entries)-len(in.extents))...)
	radius := min(s.Radius, maxExtent)
	half := detmath.Vec3{X: min(s.HalfSize[0], maxExtent), Y: min(s.HalfSize[1], maxExtent), Z: min(s.HalfSize[2], maxExtent)}
	rotation := detmath.Quat{X: s.Rotation[0], Y: s.Rotation[1], Z: s.Rotation[2], W: s.Rotation[3]}
	if rotation == (detmath.Quat{}) || !rotation.IsFinite() { // the sphere holds the box however that is turned
		in.extents[s.Entity.Index()] = extent{radius: radius + half.Length()}
		return
	}
	in.extents[s.Entity.Index()] = extent{halfSize: half.Add(detmath.Vec3{X: radius, Y: radius, Z: radius}), rotation: rotation.Normalize()}
}

// places finds entries by where they are. Its index files shapes by their size, so a huge one does not slow the search for the rest.
type places struct {
	points pointGrid
	shapes spatial.Index
}

func (p *places) reset() {
	p.points.reset()
	p.shapes.Reset()
}

func (p *places) build(radius float32) {
	p.points.build(radius)
	p.shapes.Build(0)
}

// around appends the entries in range of a viewpoint. It may repeat one.
func (p *places) around(dst []neighbor, at detmath.Vec3) []neighbor {
	p.shapes.Around(at, p.points.radius, 1, func(n spatial.Neighbor) { dst = append(dst, neighbor{uint32(n.ID), n.Distance}) })
	return p.points.around(dst, at)
}

func (in *interest) add(to *places, i uint32) {
	en := &in.registry.entries[i]
	if !en.extended {
		to.points.add(i, en.at)
		return
	}
	if x := &in.extents[i]; x.rotation == (detmath.Quat{}) {
		to.shapes.AddSphere(spatial.Sphere{ID: uint64(i), From: en.at, To: en.at, Radius: x.radius, Layers: 1})
	} else {
		to.shapes.AddBox(spatial.Box{ID: uint64(i), Center: en.at, HalfSize: x.halfSize, Rotation: x.rotation, Layers: 1})
	}
}

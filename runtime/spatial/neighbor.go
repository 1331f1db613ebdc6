package spatial

import (
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Neighbor is a shape near a point, where the shape ends the step.
type Neighbor struct {
	ID       uint64
	Distance float32      // to the shape's surface; 0 from inside it
	Point    detmath.Vec3 // the closest point of the solid shape
}

// Within appends the shapes that are at most radius from center, ordered by
// distance and then by ID. The radius may be infinite. A negative or NaN radius
// finds nothing, and so does a center that is NaN or beyond ±1e18.
func (ix *Index) Within(dst []Neighbor, center detmath.Vec3, radius float32, mask Layers) []Neighbor {
	return ix.within(dst, center, radius, search{mask: mask})
}

func (ix *Index) within(dst []Neighbor, center detmath.Vec3, radius float32, region search) []Neighbor {
	before := len(dst)
	ix.around(center, radius, &region, func(n Neighbor) { dst = append(dst, n) })
	slices.SortFunc(dst[before:], compareNeighbors) //ecsgen:allow sort it compares every field, so only equal neighbors tie
	return dst
}

// Around calls found for each of [Index.Within]'s neighbors, and saves the sorting.
// The order is unspecified, so the simulation must not depend on it.
func (ix *Index) Around(center detmath.Vec3, radius float32, mask Layers, found func(Neighbor)) {
	ix.around(center, radius, &search{mask: mask}, found)
}

func (ix *Index) around(center detmath.Vec3, radius float32, region *search, found func(Neighbor)) {
	if !ix.searchable() || !region.enclose(center, center, detmath.Vec3{}) || !(radius >= 0) {
		return
	}
	r := min(radius, 4*worldLimit)
	region.enclose(center, center, detmath.Vec3{X: r, Y: r, Z: r})
	ix.visit(region, func(s *shape) {
		if n := ix.neighbor(center, s, radius); n.Distance <= radius {
			found(n)
		}
	})
}

// neighbor need only be right about a shape that is within radius.
func (ix *Index) neighbor(center detmath.Vec3, s *shape, radius float32) Neighbor {
	if s.kind == terrainKind {
		return ix.placed(s).neighbor(center, radius)
	}
	c := ix.contact(s, widen(center).sub(widen(s.to)))
	if c.distance <= 0 {
		return Neighbor{ID: s.id, Point: center}
	}
	return Neighbor{s.id, float32(c.distance), widen(s.to).add(c.point).narrow()}
}

func compareNeighbors(a, b Neighbor) int {
	if order := cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID)); order != 0 {
		return order
	}
	return comparePoints(a.Point, b.Point)
}

package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A View is an index as a player saw it. Its queries are those of the [Index], and meet each shape that
// has a [History] where that says. It is a small value that holds for as long as the index is unchanged.
type View struct {
	ix   *Index
	seen sight
}

// A sight is when a query looks, and for whom. The zero value is the present.
type sight struct {
	moment ecs.Moment
	seat   ecs.Seat
}

// SeenBy returns the index as a seat's player saw it when it gave this tick's input.
func (ix *Index) SeenBy(s *ecs.System, seat ecs.Seat) View {
	if len(ix.histories) == 0 {
		return View{ix: ix}
	}
	return ix.At(s.Moment(seat), seat)
}

// At returns the index at a moment. The shapes that the seat owns stay in the present, where it draws them.
func (ix *Index) At(m ecs.Moment, seat ecs.Seat) View { return View{ix, sight{m, seat}} }

// Cast is [Index.Cast].
func (v View) Cast(p Probe, move detmath.Vec3, f Filter) (Hit, bool) {
	f.seen = v.seen
	return v.ix.Cast(p, move, f)
}

// Overlap is [Index.Overlap].
func (v View) Overlap(dst []Contact, p Probe, f Filter) []Contact {
	f.seen = v.seen
	return v.ix.Overlap(dst, p, f)
}

// Visible is [Index.Visible].
func (v View) Visible(from, to detmath.Vec3, target uint64, f Filter) bool {
	f.seen = v.seen
	return v.ix.Visible(from, to, target, f)
}

// SweepSolid is [Index.SweepSolid]. The shapes move as they did in the step that led up to the moment.
func (v View) SweepSolid(dst []Hit, path Path, solid *Solid) []Hit {
	path.seen = v.seen
	return v.ix.SweepSolid(dst, path, solid)
}

// FirstSolid is [Index.FirstSolid].
func (v View) FirstSolid(path Path, solid *Solid, accept func(Hit) bool) (Hit, bool) {
	path.seen = v.seen
	return v.ix.FirstSolid(path, solid, accept)
}

// Within is [Index.Within].
func (v View) Within(dst []Neighbor, center detmath.Vec3, radius float32, mask Layers) []Neighbor {
	return v.ix.within(dst, center, radius, search{mask: mask, seen: v.seen})
}

// Center returns the center of the shape that a neighbor of this view is, or the position of its terrain. Its ID must be its own.
func (v View) Center(n Neighbor) (center detmath.Vec3) {
	region, r := search{mask: AllLayers, seen: v.seen}, float32(slackAt(widen(n.Point)))
	if v.ix.searchable() && region.enclose(n.Point, n.Point, detmath.Vec3{X: r, Y: r, Z: r}) {
		v.ix.visit(&region, func(s *shape) {
			if s.id == n.ID {
				center = s.to
			}
		})
	}
	return center
}

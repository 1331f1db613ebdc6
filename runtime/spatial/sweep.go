package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Path is a sphere that moves in a straight line while the shapes move along
// theirs. It hits nothing if its radius is negative, Start is outside [0, 1], or
// a number is NaN or reaches beyond ±1e18.
type Path struct {
	From, To detmath.Vec3
	Radius   float32
	Mask     Layers

	// Start is the part of the step that has passed when the sphere leaves From:
	// 0 for a whole step, more for what remains after a bounce, and 1 for an
	// instant beam through the shapes where they end up.
	Start float32

	seen sight
}

// Hit is a path's first contact with one shape.
type Hit struct {
	ID uint64

	// Time is the part of the way from the path's From to its To, in [0, 1].
	// It is 0 if they touch or overlap from the start.
	Time float32

	// Point is on the shape's surface at that time, and Normal is the unit vector
	// out of the shape there. A path that starts exactly at a sphere's center or on
	// a capsule's axis has no nearest surface: Point is that start, and Normal zero.
	Point, Normal detmath.Vec3
}

// Sweep appends a hit for each shape that the path touches, ordered by time and
// then by ID. A terrain is hit where the path first goes into it.
func (ix *Index) Sweep(dst []Hit, path Path) []Hit { return ix.SweepSolid(dst, path, nil) }

// SweepSolid is [Index.Sweep] without the faces that are hidden inside solid, which may be nil.
func (ix *Index) SweepSolid(dst []Hit, path Path, solid *Solid) []Hit {
	before := len(dst)
	ix.along(&path, func(s *shape) {
		if hit, ok := ix.meet(&path, s, solid); ok {
			dst = append(dst, hit)
		}
	})
	if len(dst) > before+1 {
		slices.SortFunc(dst[before:], compareHits) //ecsgen:allow sort it compares every field, so only equal hits tie
	}
	return dst
}

// First returns the first of [Index.Sweep]'s hits that passes accept; a nil
// accept passes all. Which hits accept is asked about, and in what order, is
// unspecified, so it must not change the simulation.
func (ix *Index) First(path Path, accept func(Hit) bool) (first Hit, found bool) {
	return ix.FirstSolid(path, nil, accept)
}

// FirstSolid is [Index.First] for the hits of [Index.SweepSolid].
func (ix *Index) FirstSolid(path Path, solid *Solid, accept func(Hit) bool) (first Hit, found bool) {
	if float64(path.extent()) > stretchCells*ix.cell() {
		return ix.firstByStretches(&path, func(s *shape) (Hit, bool) { return ix.meet(&path, s, solid) }, accept)
	}
	ix.along(&path, func(s *shape) {
		hit, ok := ix.meet(&path, s, solid)
		if ok && (!found || compareHits(hit, first) < 0) && (accept == nil || accept(hit)) {
			first, found = hit, true
		}
	})
	return first, found
}

// Ray is [Index.First] for a segment, with the shapes where they end the step. Its accept is asked about IDs.
func (ix *Index) Ray(from, to detmath.Vec3, mask Layers, accept func(id uint64) bool) (Hit, bool) {
	return ix.First(Path{From: from, To: to, Mask: mask, Start: 1}, func(hit Hit) bool { return accept == nil || accept(hit.ID) })
}

func (ix *Index) along(path *Path, found func(*shape)) {
	s := search{mask: path.Mask, path: path, seen: path.seen}
	if ix.searchable() && s.enclosePath() {
		ix.visit(&s, found)
	}
}

// enclosePath sets the region around s's path, and reports whether that can hit anything.
func (s *search) enclosePath() bool {
	path, r := s.path, s.path.Radius
	return s.enclose(path.From, path.To, detmath.Vec3{X: r, Y: r, Z: r}) && path.Start >= 0 && path.Start <= 1
}

func (ix *Index) meet(path *Path, s *shape, solid *Solid) (Hit, bool) {
	switch {
	case s.kind == terrainKind:
		return ix.terrainImpact(path, s, solid)
	case s.kind == boxKind && solid != nil:
		hit, ok := ix.solidImpact(path, s, solid)
		if ok && (len(ix.terrains) > 0 || ix.static != nil && len(ix.static.terrains) > 0) {
			return ix.besideTerrain(path, s, solid, hit)
		}
		return hit, ok
	default:
		return ix.impact(path, s)
	}
}

// impact is the exact test, made from the moving shape's point of view.
func (ix *Index) impact(path *Path, s *shape) (Hit, bool) {
	shapeMove := widen(s.to).sub(widen(s.from)).scale(1 - float64(path.Start))
	center := widen(s.to).sub(shapeMove)
	p := widen(path.From).sub(center)
	d := widen(path.To).sub(widen(path.From)).sub(shapeMove)
	radius := float64(path.Radius) + float64(s.radius)

	var (
		t      float64
		normal vec // where the direction of arrival says more than the place
	)
	switch s.kind {
	case sphereKind:
		t = sphereTime(p, d, radius)
	case capsuleKind:
		t = capsuleTime(p, d, widen(s.half), radius)
	case boxKind:
		axes := ix.axesOf(s)
		t, normal = boxTime(axes.toLocal(p), axes.toLocal(d), widen(s.half), radius)
		normal = axes.toWorld(normal)
	}
	if t == never {
		return Hit{}, false
	}
	c := ix.contact(s, p.add(d.scale(t)))
	if normal == (vec{}) {
		normal = c.normal
		if t > 0 && (radius == 0 || normal == (vec{})) {
			normal, _ = vec{}.sub(d).unit()
		}
	}
	return Hit{s.id, float32(t), center.add(shapeMove.scale(t)).add(c.point).narrow(), normal.narrow()}, true
}

// compareHits orders even the hits of shapes that share an ID.
func compareHits(a, b Hit) int {
	if order := cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.ID, b.ID)); order != 0 {
		return order
	}
	return cmp.Or(comparePoints(a.Point, b.Point), comparePoints(a.Normal, b.Normal))
}

// comparePoints is a total order on bit patterns: it tells -0 from 0.
func comparePoints(a, b detmath.Vec3) int {
	raw := math.Float32bits
	return cmp.Or(cmp.Compare(raw(a.X), raw(b.X)), cmp.Compare(raw(a.Y), raw(b.Y)), cmp.Compare(raw(a.Z), raw(b.Z)))
}

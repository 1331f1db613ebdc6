package spatial

import (
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Probe is a capsule to ask with: all that is within Radius of the segment from Center-HalfAxis to
// Center+HalfAxis. Without a HalfAxis it is a sphere, and without a Radius too it is a point. It
// finds nothing if its radius is negative, or a number is NaN or reaches beyond ±1e18.
type Probe struct {
	Center, HalfAxis detmath.Vec3
	Radius           float32
}

// Filter says which shapes a probe meets.
type Filter struct {
	Mask Layers
	// Ignore is an ID to pass over, unless it is 0.
	Ignore uint64
	// Accept, if set, must pass a shape's ID. It is not asked about the ground. Which IDs it is
	// asked about, how often and in what order is unspecified, so it must not change the simulation.
	Accept func(id uint64) bool

	onlyTerrain bool
	seen        sight
}

func (f *Filter) passes(id uint64) bool {
	return (id != f.Ignore || id == 0) && (f.Accept == nil || f.Accept(id))
}

// Contact is where a probe overlaps a shape, a tile, a triangle or the ground, whose ID is 0.
type Contact struct {
	ID uint64
	// Depth is how far the probe must move along Normal to only touch it.
	Depth float32
	// Point is on its surface, and Normal is a unit vector out of it.
	Point, Normal detmath.Vec3
}

// Entity returns the entity whose Bits are the ID. For the ground it is none.
func (c Contact) Entity() ecs.Entity { return ecs.EntityFromBits(c.ID) }

// Entity returns the entity whose Bits are the ID. For the ground it is none.
func (h Hit) Entity() ecs.Entity { return ecs.EntityFromBits(h.ID) }

// Overlap appends a contact for all that a probe touches, deepest first, with the shapes where they end
// the step. It leaves out the edges that lie in a seam between boxes, tiles, triangles and the ground.
func (ix *Index) Overlap(dst []Contact, p Probe, f Filter) []Contact {
	m, before := moverOf(p, detmath.Vec3{}), len(dst)
	dst, inside := ix.overlap(dst, &m, &f, false)
	if inside { // only from there can a face be nearest that lies against another shape
		dst, _ = ix.overlap(dst[:before], &m, &f, true)
	}
	if len(dst) > before+1 {
		slices.SortFunc(dst[before:], compareContacts) //ecsgen:allow sort it compares every field, so only equal contacts tie
	}
	return dst
}

// overlap also reports whether the axis reaches inside a box, a heightfield or the ground.
func (ix *Index) overlap(dst []Contact, m *mover, f *Filter, testFaces bool) (_ []Contact, inside bool) {
	before, deepestHidden := len(dst), Contact{Depth: -1}
	ix.pieces(m, f, func(p piece) {
		c := p.touch(m.axis)
		if !(c.distance <= m.radius) {
			return
		}
		hidden := false
		switch {
		case p.kind == roundPiece:
		case c.distance <= touching*slackAt(c.point):
			inside, c = true, ix.wayOut(&p, m.axis, c, f)
		default:
			hidden = !p.isFace(c.normal) && ix.inSeam(&p, c, f) || testFaces && !ix.isOpen(c.point.add(c.normal.scale(clearance*slackAt(c.point))), f)
		}
		found := Contact{p.id, float32(m.radius - c.distance), c.point.narrow(), c.normal.narrow()}
		if !hidden {
			dst = append(dst, found)
		} else if compareContacts(found, deepestHidden) < 0 {
			deepestHidden = found
		}
	})
	if len(dst) == before && deepestHidden.Depth >= 0 { // over a crack, two edges hide each other
		dst = append(dst, deepestHidden)
	}
	return dst, inside
}

func compareContacts(a, b Contact) int {
	if order := cmp.Or(cmp.Compare(b.Depth, a.Depth), cmp.Compare(a.ID, b.ID)); order != 0 {
		return order
	}
	return cmp.Or(comparePoints(a.Point, b.Point), comparePoints(a.Normal, b.Normal))
}

// Cast returns the first thing that a probe runs into when it moves, with the shapes where they end the step. What it
// touches at the start is hit at time 0 if the move leads into that, and not if it leaves or slides. Seams catch nothing.
func (ix *Index) Cast(p Probe, move detmath.Vec3, f Filter) (Hit, bool) {
	c := cast{mover: moverOf(p, move)}
	if move != (detmath.Vec3{}) {
		ix.pieces(&c.mover, &f, func(p piece) { c.try(ix, &p, &f) })
	}
	return c.first, c.found
}

// Visible reports whether a line reaches its end, or else the target, before anything else. A target of 0 is none.
func (ix *Index) Visible(from, to detmath.Vec3, target uint64, f Filter) bool {
	if !new(bounds).enclose(from, to, detmath.Vec3{}) {
		return false
	}
	hit, blocked := ix.Cast(Probe{Center: from}, to.Sub(from), f)
	rest := float64(float64(1-hit.Time) * float64(from.Distance(to)))
	return !blocked || hit.ID == target && target != 0 || rest <= touching*(slackAt(widen(from))+slackAt(widen(to)))
}

// A cast keeps the first hit among the pieces that it has tried.
type cast struct {
	mover
	first Hit
	found bool
	// hidden says that first is in a seam. What hides it is met at the same time, and knows the normal better.
	hidden bool
}

func (c *cast) try(ix *Index, p *piece, f *Filter) {
	t, touch := p.sweep(&c.mover)
	if t > c.limit {
		return
	}
	if t > 0 && p.kind == boxPiece && c.isRay() {
		touch.normal, _ = ix.faceAt(p, touch.point, touch.normal, vec{}, nil)
	}
	// Only a ray needs to be exact: anything thicker can't slip through by sliding.
	allowance := c.allowance(touch.point)
	exact, hidden := c.radius <= touching*slackAt(touch.point), false
	switch {
	case p.kind == slopePiece && touch.normal.dot(p.faceTowards(touch.point)) < 0:
		return
	case t == 0 && touch.distance < 0:
		touch = ix.wayOut(p, c.axis, touch, f)
	case c.move.dot(touch.normal) < 0 && p.isEdge(touch):
		var normal vec
		normal, hidden = ix.normalAtSeam(p, touch, &c.mover, t, f)
		touch.normal, exact = normal, exact && normal == touch.normal
	}
	if exact {
		allowance = 0
	}
	hit := Hit{p.id, float32(t), touch.point.narrow(), touch.normal.narrow()}
	order := cmp.Or(cmp.Compare(hit.Time, c.first.Time), flag(hidden)-flag(c.hidden), compareHits(hit, c.first))
	if -c.move.dot(touch.normal) > allowance && (!c.found || order < 0) {
		c.first, c.found, c.hidden = hit, true, hidden
		c.limit = min(t+padding, 1) // a later one may round to the same time
	}
}

// terrainImpact is [Index.impact] for a terrain, which stands still.
func (ix *Index) terrainImpact(path *Path, s *shape, solid *Solid) (Hit, bool) {
	c, f := cast{mover: moverAlong(path)}, Filter{Mask: path.Mask, seen: path.seen}
	if solid != nil {
		f.Accept = solid.Has
	}
	ix.placed(s).pieces(&c.mover, func(p piece) { c.try(ix, &p, &f) })
	return c.first, c.found
}

// pieces calls found for each piece that passes a filter and that a mover may touch, in no useful order.
func (ix *Index) pieces(m *mover, f *Filter, found func(piece)) {
	reach := m.radius + m.margin()
	from, to := m.axis.center.narrow(), m.axis.center.add(m.move).narrow()
	s := search{mask: f.Mask, seen: f.seen}
	if !(m.radius >= 0) || !s.enclose(from, to, m.axis.half.abs().add(vec{reach, reach, reach}).narrow()) {
		return
	}
	if ix.ground.layers&f.Mask != 0 && !f.onlyTerrain {
		found(piece{kind: groundPiece, b: ix.ground.normal, size: ix.ground.height})
	}
	if !ix.searchable() {
		return
	}
	path := Path{From: from, To: to, Radius: float32(reach + m.axis.half.abs().dot(vec{1, 1, 1}))}
	if from != to {
		s.path = &path
	}
	ix.visit(&s, func(s *shape) {
		switch {
		case !f.passes(s.id):
		case s.kind == terrainKind:
			ix.placed(s).pieces(m, found)
		case !f.onlyTerrain:
			found(ix.pieceOf(s))
		}
	})
}

package spatial

import "math"

// This file makes one body of the boxes, tiles, triangles and ground that a probe meets. It needs no table of
// neighbors: a point of an edge is in a seam if another piece touches it and rises above the plane of the
// contact, since that one is then nearer to the probe.

const (
	// touching is how many times the slack two pieces may be apart at a seam.
	touching = 4
	// clearance is how many times the slack a point must be from an edge or a face to be clearly off it.
	clearance = 16
	// alike is the angle within which two pieces' normals differ only by rounding.
	alike = 1e-3
)

// isFace reports whether a normal is that of a flat side of p.
func (p *piece) isFace(normal vec) bool {
	const parallel = 1 - 1e-13
	switch {
	case p.kind == boxPiece:
		local := p.axes.toLocal(normal).abs()
		return max(local.x, local.y, local.z) > parallel
	case p.isTriangle():
		return math.Abs(p.plane().dot(normal)) > parallel
	default:
		return p.kind == groundPiece
	}
}

// isEdge reports whether a contact may be in a seam.
func (p *piece) isEdge(c contact) bool {
	if p.kind == boxPiece {
		_, faces := p.facesAt(c.point, 1)
		return faces > 1
	}
	return p.isTriangle() && !p.isFace(c.normal)
}

// beside calls found for each other flat piece that touches a point of p.
func (ix *Index) beside(p *piece, point vec, f *Filter, found func(piece)) {
	spot := mover{axis: segment{center: point}, radius: float64(touching * slackAt(point)), limit: 1}
	ix.pieces(&spot, f, func(other piece) {
		if other.kind != roundPiece && other != *p && other.nearest(spot.axis).distance <= spot.radius {
			found(other)
		}
	})
}

// inSeam reports whether another piece hides a contact with an edge. On a ridge, none does.
func (ix *Index) inSeam(p *piece, c contact, f *Filter) (hidden bool) {
	ix.beside(p, c.point, f, func(other piece) { hidden = hidden || other.risesAbove(c.point, c.normal) })
	return hidden
}

// normalAtSeam returns the normal of the whole body where a mover meets an edge of p at t, and whether
// the edge is hidden. Of the normals that its neighbors give, it takes the one that the move goes into least.
func (ix *Index) normalAtSeam(p *piece, c contact, m *mover, t float64, f *Filter) (best vec, hidden bool) {
	viewer, opening := m.axis.center.add(m.move.scale(t)), (*Filter)(nil)
	if m.radius == 0 { // it is on the surface, and as near to a covered face as to an open one
		viewer, opening = m.axis.center, f
	}
	best, replaced := c.normal, false
	ix.beside(p, c.point, f, func(other piece) {
		normal, ok := ix.faceAt(&other, c.point, c.normal, viewer, opening)
		_, angle := normal.sub(c.normal).unit()
		switch {
		case !ok, angle <= alike && m.move.dot(normal) <= m.move.dot(c.normal):
			return
		case angle <= alike:
		case !other.risesAbove(c.point, c.normal):
			return
		case p.risesAbove(c.point, normal): // a ramp or a wall, whose own face carries the surface on
			if normal, ok = ix.faceAt(p, c.point, normal.scale(2).add(c.normal), viewer, opening); !ok {
				return
			}
		}
		into, least := -m.move.dot(normal), -m.move.dot(best)
		if !replaced || into < least || into == least && comparePoints(normal.narrow(), best.narrow()) < 0 {
			best, replaced = normal, true
		}
		hidden = hidden || angle > alike
	})
	return best, hidden
}

// risesAbove reports whether p reaches beyond a plane through a point of it.
func (p *piece) risesAbove(point, normal vec) bool {
	height := p.a.sub(point).dot(normal)
	switch p.kind {
	case groundPiece:
		_, angle := normal.sub(p.b).unit()
		return angle > alike
	case boxPiece:
		height += p.extentAlong(normal)
	default:
		height = max(height, p.b.sub(point).dot(normal), p.c.sub(point).dot(normal))
	}
	return height > touching*slackAt(point)
}

// faceAt returns the normal of a face of p at a point: a triangle's side that a viewer is on, or of a box's
// the one that is most like wanted. With a filter, it passes over those that lie against something.
func (ix *Index) faceAt(p *piece, point, wanted, viewer vec, opening *Filter) (best vec, ok bool) {
	if p.kind == groundPiece {
		return p.b, true
	}
	if p.isTriangle() {
		normal := p.faceTowards(viewer)
		return normal, p.kind == slopePiece || viewer.sub(p.a).dot(normal) > slackAt(point)
	}
	faces, n := p.facesAt(point, touching)
	for _, f := range faces[:n] {
		normal := p.axes.toWorld(f.normal())
		if (!ok || normal.dot(wanted) > best.dot(wanted)) && (opening == nil || ix.isOpen(p.justOff(f, point), opening)) {
			best, ok = normal, true
		}
	}
	return best, ok
}

// besideTerrain mends a path's hit on a box whose edge lies against a terrain. [Solid] itself knows only boxes.
func (ix *Index) besideTerrain(path *Path, s *shape, solid *Solid, hit Hit) (Hit, bool) {
	p, c, m := ix.pieceOf(s), contact{point: widen(hit.Point), normal: widen(hit.Normal)}, moverAlong(path)
	if m.move.dot(c.normal) >= 0 || !p.isEdge(c) {
		return hit, true
	}
	normal, _ := ix.normalAtSeam(&p, c, &m, float64(hit.Time), &Filter{Mask: path.Mask, Accept: solid.Has, onlyTerrain: true})
	hit.Normal = normal.narrow()
	return hit, normal == c.normal || -m.move.dot(normal) > m.allowance(c.point)
}

// wayOut returns the contact of an axis that is inside p. A box is not left through a face that lies against something.
func (ix *Index) wayOut(p *piece, axis segment, c contact, f *Filter) contact {
	if p.kind != boxPiece {
		return c
	}
	return p.nearestOnBox(axis, func(point vec) bool { return ix.isOpen(point, f) })
}

// isOpen reports whether a point is outside all boxes, tiles, heightfields and the ground.
func (ix *Index) isOpen(point vec, f *Filter) bool {
	spot, open := mover{axis: segment{center: point}, limit: 1}, true
	ix.pieces(&spot, f, func(p piece) {
		open = open && (p.kind == roundPiece || p.kind == trianglePiece || min(p.touch(spot.axis).distance, p.nearest(spot.axis).distance) > slackAt(point))
	})
	return open
}

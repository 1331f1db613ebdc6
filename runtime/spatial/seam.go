package spatial

import "math"

// This file makes one body of the boxes, tiles, triangles and ground that a probe meets. It needs no table of
// neighbors: a point of an edge is in a seam if another piece touches it and comes nearer to the probe from there.

const (
	// touching is how many times the slack two pieces may be apart at a seam.
	touching = 4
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
		_, faces := p.facesAt(c.point)
		return faces > 1
	}
	return p.isTriangle() && !p.isFace(c.normal)
}

// beside calls found for each other flat piece at a contact's point, with its own contact as seen from the same place.
func (ix *Index) beside(p *piece, c contact, f *Filter, found func(other piece, seen contact)) {
	slack := slackAt(c.point)
	spot := mover{axis: segment{center: c.point}, radius: touching * slack, limit: 1}
	viewer := spot.axis.moved(c.normal.scale(max(c.distance, 64*slack)))
	ix.pieces(&spot, f, func(other piece) {
		if other.kind == roundPiece || other == *p || !(other.nearest(spot.axis).distance <= spot.radius) {
			return
		}
		seen := other.touch(viewer)
		if math.IsInf(seen.distance, 1) { // a slope's edge is seen from behind its plane
			seen = other.nearest(viewer)
		}
		found(other, seen)
	})
}

// inSeam reports whether another piece hides a contact with an edge. On a ridge both have the same contact, and neither does.
func (ix *Index) inSeam(p *piece, c contact, f *Filter) (hidden bool) {
	ix.beside(p, c, f, func(_ piece, seen contact) {
		_, apart := seen.point.sub(c.point).unit()
		hidden = hidden || apart > 2*touching*slackAt(c.point)
	})
	return hidden
}

// normalAtSeam returns the normal of the whole body where a mover meets an edge of p at t.
// Of those that its neighbors give, it takes the one that the move goes into least.
func (ix *Index) normalAtSeam(p *piece, c contact, m *mover, t float64, f *Filter) vec {
	best, replaced, center := c.normal, false, m.axis.center.add(m.move.scale(t))
	ix.beside(p, c, f, func(other piece, seen contact) {
		if other.isTriangle() && math.Abs(seen.distance) <= slackAt(c.point) {
			if m.isRay() && other.kind == trianglePiece { // it runs in that plane, on neither side
				return
			}
			seen.normal = other.faceTowards(center)
		}
		normal := seen.normal
		if _, angle := normal.sub(c.normal).unit(); angle <= alike {
			if m.move.dot(normal) <= m.move.dot(c.normal) {
				return
			}
		} else if p.risesAbove(c.point, normal) {
			normal = p.risingFace(c, normal, center)
		}
		into, least := -m.move.dot(normal), -m.move.dot(best)
		if !replaced || into < least || into == least && comparePoints(normal.narrow(), best.narrow()) < 0 {
			best, replaced = normal, true
		}
	})
	return best
}

// risesAbove reports whether a box or triangle reaches beyond a plane, as a ramp or a wall does beyond the floor.
func (p *piece) risesAbove(point, normal vec) bool {
	height := p.a.sub(point).dot(normal)
	if p.kind == boxPiece {
		height += p.extentAlong(normal)
	} else {
		height = max(height, p.b.sub(point).dot(normal), p.c.sub(point).dot(normal))
	}
	return height > touching*slackAt(point)
}

// risingFace returns the normal of the face of p that carries on a neighbor's surface from a contact.
func (p *piece) risingFace(c contact, surface, viewer vec) vec {
	if p.isTriangle() {
		return p.faceTowards(viewer)
	}
	normals, n := p.facesAt(c.point)
	best, wanted := normals[0], surface.scale(2).add(c.normal)
	for _, normal := range normals[1:n] {
		if normal.dot(wanted) > best.dot(wanted) {
			best = normal
		}
	}
	return best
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
		open = open && (p.kind == roundPiece || p.kind == trianglePiece || p.touch(spot.axis).distance > slackAt(point))
	})
	return open
}

package spatial

import "math"

// plane returns one of a triangle's two normals.
func (p *piece) plane() vec {
	normal, _ := p.b.sub(p.a).cross(p.c.sub(p.a)).unit()
	return normal
}

// faceTowards returns the normal of the side of a triangle that a point is on. A slope has only its upper side.
func (p *piece) faceTowards(point vec) vec {
	side := point.sub(p.a)
	if p.kind == slopePiece {
		side = p.axes.z
	}
	return turnedTo(p.plane(), side)
}

func turnedTo(normal, side vec) vec {
	if normal.dot(side) < 0 {
		return vec{}.sub(normal)
	}
	return normal
}

// covers reports whether a point is within a triangle when they are seen along a direction.
// It leaves no crack between triangles that share an edge.
func (p *piece) covers(point, direction vec) bool {
	a, b, c := p.a.sub(point), p.b.sub(point), p.c.sub(point)
	u, v, w := a.cross(b).dot(direction), b.cross(c).dot(direction), c.cross(a).dot(direction)
	return min(u, v, w) >= 0 || max(u, v, w) <= 0
}

// nearestOnTriangle is [piece.nearest] for a triangle with two sides. A segment that crosses it leaves by the side that its center is on.
func (p *piece) nearestOnTriangle(s segment) contact {
	normal := turnedTo(p.plane(), s.center.sub(p.a))
	height, slant := s.center.sub(p.a).dot(normal), s.half.dot(normal)
	low := s.at(math.Copysign(1, -slant))
	lowest := height - math.Abs(slant)
	if lowest >= 0 && p.covers(low, normal) {
		return contact{low.sub(normal.scale(lowest)), normal, lowest}
	}
	nearest := contact{distance: math.Inf(1)}
	consider := func(on, from vec) {
		if away, length := from.sub(on).unit(); length < nearest.distance {
			nearest = contact{on, away, length}
		}
	}
	if lowest < 0 {
		if crossing := s.at(float64(-height / slant)); p.covers(crossing, normal) {
			return contact{crossing, normal, lowest}
		}
		for _, end := range [2]vec{s.at(-1), s.at(1)} {
			if p.covers(end, normal) {
				consider(end.sub(normal.scale(end.sub(p.a).dot(normal))), end)
			}
		}
	}
	consider(closestPoints(segmentOf(p.a, p.b), s))
	consider(closestPoints(segmentOf(p.b, p.c), s))
	consider(closestPoints(segmentOf(p.c, p.a), s))
	if nearest.distance < noise || lowest < 0 && nearest.distance <= slackAt(nearest.point) { // or crosses a crack of rounding
		nearest.normal, nearest.distance = normal, min(lowest, 0)
	}
	return nearest
}

// under returns the contact of a segment that has an end in the solid beneath a slope.
func (p *piece) under(s segment) (c contact, found bool) {
	up, normal := p.axes.z, p.faceTowards(s.center)
	for _, end := range [2]vec{s.at(-1), s.at(1)} {
		height := end.sub(p.a).dot(normal)
		if height > 0 || end.dot(up) < p.size {
			continue
		}
		if above := end.sub(up.scale(height / normal.dot(up))); p.holds(above, normal) {
			return contact{above, normal, s.lowest(normal) - p.a.dot(normal)}, true
		}
	}
	return c, false
}

// holds reports whether a point of a triangle's plane is on it or just beside it, so that no crack of rounding is open.
func (p *piece) holds(point, normal vec) bool {
	return p.covers(point, normal) || p.nearestOnTriangle(segment{center: point}).distance <= slackAt(point)
}

// planeTime returns when a mover first touches a triangle's plane, and the normal of the side that it comes from.
func (p *piece) planeTime(m *mover, tolerance float64) (t float64, normal vec) {
	from := m.axis.moved(vec{}.sub(p.a))
	normal = turnedTo(p.plane(), from.center)
	if gap := from.lowest(normal) - m.radius; gap > 0 {
		t = advance(0, gap, -m.move.dot(normal), tolerance)
	}
	return t, normal
}

// pierce finishes a ray that meets a triangle's plane at t. One that starts in the plane has no side, and leaves.
func (p *piece) pierce(m *mover, t float64, normal vec) (float64, contact) {
	if t == 0 || t > m.limit {
		return never, contact{}
	}
	at := m.axis.center.add(m.move.scale(t))
	if !p.holds(at, normal) {
		return never, contact{}
	}
	return t, contact{point: at, normal: normal}
}

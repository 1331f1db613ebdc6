package spatial

import "math"

// nearestOnBox is [piece.nearest] for a box. A segment that reaches inside leaves by the
// shortest way whose end is open. If open is nil or rules out all, it leaves by the shortest.
func (p *piece) nearestOnBox(s segment, open func(vec) bool) contact {
	s = segment{p.axes.toLocal(s.center.sub(p.a)), p.axes.toLocal(s.half)}
	near := s.at(alongNearestToBox(s, p.b))
	point := clampToBox(near, p.b)
	outside := noise
	if open != nil { // it may be in a crack of rounding
		outside = touching * slackAt(p.a.add(p.axes.toWorld(point)))
	}
	if normal, length := near.sub(point).unit(); length > outside {
		return contact{p.a.add(p.axes.toWorld(point)), p.axes.toWorld(normal), length}
	}
	// The box, swept along the segment, has its own faces and one pair for each of its axes.
	shortest := contact{distance: math.Inf(-1)}
	shortestOpen := shortest
	for i := range 12 {
		normal := vec{}.with(i/2%3, float64(1-i%2*2))
		if i >= 6 {
			var length float64
			if normal, length = normal.cross(s.half).unit(); length < noise {
				continue
			}
		}
		distance := s.lowest(normal) - normal.abs().dot(p.b)
		if distance <= shortestOpen.distance {
			continue
		}
		c := contact{p.a.add(p.axes.toWorld(exit(point, normal, p.b))), p.axes.toWorld(normal), distance}
		if distance > shortest.distance {
			shortest = c
		}
		if open == nil || distance > -Endless/2 && open(c.point.add(c.normal.scale(clearance*slackAt(c.point)))) {
			shortestOpen = c
		}
	}
	if shortestOpen.normal == (vec{}) {
		return shortest
	}
	return shortestOpen
}

func clampToBox(p, half vec) vec {
	return vec{max(-half.x, min(p.x, half.x)), max(-half.y, min(p.y, half.y)), max(-half.z, min(p.z, half.z))}
}

// exit returns where a ray leaves a box that it starts in.
func exit(from, direction, half vec) vec {
	length := math.Inf(1)
	for axis := range 3 {
		if d := direction.at(axis); math.Abs(d) > noise {
			length = min(length, float64((math.Copysign(half.at(axis), d)-from.at(axis))/d))
		}
	}
	return from.add(direction.scale(length))
}

// alongNearestToBox returns the place on a segment, from -1 to 1, that is nearest to a box at the origin.
// The slope of the squared distance only rises, and is linear between the planes of the faces.
func alongNearestToBox(s segment, half vec) float64 {
	if s.half == (vec{}) {
		return 0
	}
	slope := func(along float64) float64 {
		p := s.at(along)
		return p.sub(clampToBox(p, half)).dot(s.half)
	}
	lo, hi, atLo, atHi := -1.0, 1.0, slope(-1), slope(1)
	if atLo >= 0 {
		return lo
	}
	if atHi <= 0 {
		return hi
	}
	for i := range 6 {
		axis := i / 2
		along := float64((math.Copysign(half.at(axis), float64(1-i%2*2)) - s.center.at(axis)) / s.half.at(axis))
		if !(along > lo && along < hi) {
			continue
		}
		if at := slope(along); at < 0 {
			lo, atLo = along, at
		} else {
			hi, atHi = along, at
		}
	}
	return lo + float64((hi-lo)*float64(atLo/(atLo-atHi)))
}

// facesAt returns the faces of a box that are within some times the slack of a point: two on an edge, and three at a corner.
func (p *piece) facesAt(point vec, slacks float64) (faces [6]face, n int) {
	local, slack := p.axes.toLocal(point.sub(p.a)), float64(slacks*slackAt(point))
	for i := range faces {
		if f := (face{i / 2, float64(1 - i%2*2)}); float64(f.side*local.at(f.axis)) >= p.b.at(f.axis)-slack {
			faces[n] = f
			n++
		}
	}
	return faces, n
}

// justOff returns a place near a point that is outside a face of a box, and within that face's edges.
func (p *piece) justOff(f face, point vec) vec {
	margin := float64(clearance * slackAt(point))
	inner := vec{max(p.b.x-margin, 0), max(p.b.y-margin, 0), max(p.b.z-margin, 0)}
	local := clampToBox(p.axes.toLocal(point.sub(p.a)), inner).with(f.axis, f.side*(p.b.at(f.axis)+margin))
	return p.a.add(p.axes.toWorld(local))
}

// extentAlong returns how far a box reaches from its center in a direction.
func (p *piece) extentAlong(direction vec) float64 { return p.axes.toLocal(direction).abs().dot(p.b) }

// boxesTouch looks for an axis that separates two boxes.
func boxesTouch(p, q *piece) bool {
	apart := q.a.sub(p.a)
	separates := func(axis vec) bool {
		return axis.dot(axis) > noise && math.Abs(apart.dot(axis)) > p.extentAlong(axis)+q.extentAlong(axis)
	}
	for _, u := range [3]vec{p.axes.x, p.axes.y, p.axes.z} {
		for _, v := range [3]vec{q.axes.x, q.axes.y, q.axes.z} {
			if separates(u) || separates(v) || separates(u.cross(v)) {
				return false
			}
		}
	}
	return true
}

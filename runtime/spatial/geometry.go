package spatial

import "math"

// Each time function moves a point from p to p+d, past a shape at the origin
// that has grown by the mover's radius. It returns the part of the way at which
// they first touch: 0 if they do at the start, and never if they don't.
const never = 2

func sphereTime(p, d vec, radius float64) float64 {
	square := float64(radius * radius)
	gap, approach := p.dot(p)-square, -p.dot(d)
	if gap <= 0 {
		return 0
	}
	if approach <= 0 {
		return never
	}
	// This form of the discriminant doesn't cancel when p is far away.
	moment := p.cross(d)
	discriminant := float64(d.dot(d)*square) - moment.dot(moment)
	if discriminant < 0 {
		return never
	}
	if t := float64(gap / (approach + math.Sqrt(discriminant))); t <= 1 {
		return t
	}
	return never
}

func capsuleTime(p, d, halfAxis vec, radius float64) float64 {
	square := halfAxis.dot(halfAxis)
	if square == 0 {
		return sphereTime(p, d, radius)
	}
	// Meet the endless cylinder first. Beyond an end, the only way in is that end's cap.
	pAlong, dAlong := float64(p.dot(halfAxis)/square), float64(d.dot(halfAxis)/square)
	t := sphereTime(p.sub(halfAxis.scale(pAlong)), d.sub(halfAxis.scale(dAlong)), radius)
	along := pAlong + float64(dAlong*t)
	if t == never || math.Abs(along) <= 1 {
		return t
	}
	return sphereTime(p.sub(halfAxis.scale(math.Copysign(1, along))), d, radius)
}

// boxTime also returns the normal of the face that the point came in through, or
// zero if it met an edge or touched at the start.
func boxTime(p, d, halfSize vec, radius float64) (t float64, face vec) {
	start, move, half := p.array(), d.array(), halfSize.array()
	leave := 1.0
	for i := range 3 {
		if move[i] == 0 {
			if math.Abs(start[i]) > half[i]+radius {
				return never, vec{}
			}
			continue
		}
		far := math.Copysign(half[i]+radius, move[i])
		if enter := float64((-far - start[i]) / move[i]); enter > t {
			var normal [3]float64
			normal[i] = math.Copysign(1, -move[i])
			t, face = enter, vecOf(normal)
		}
		leave = min(leave, (far-start[i])/move[i])
	}
	if t > leave {
		return never, vec{}
	}
	beyond := p.add(d.scale(t)).abs().sub(halfSize)
	if radius == 0 || flag(beyond.x > 0)+flag(beyond.y > 0)+flag(beyond.z > 0) <= 1 {
		return t, face
	}
	// The grown box has round edges, and the point is beside one.
	t = never
	for edge := range 12 {
		var axis, middle [3]float64
		i, j, k := edge%3, (edge+1)%3, (edge+2)%3
		axis[i] = half[i]
		middle[j], middle[k] = float64(half[j]*float64(edge/3%2*2-1)), float64(half[k]*float64(edge/6*2-1))
		t = min(t, capsuleTime(p.sub(vecOf(middle)), d, vecOf(axis), radius))
	}
	return t, vec{}
}

// contact is the place on a shape's surface that is closest to some point.
type contact struct {
	point    vec     // relative to a shape's center; for a piece, in the world
	normal   vec     // outwards; zero at a sphere's center or on a capsule's axis
	distance float64 // negative inside
}

// capsuleContact serves spheres too, with a zero axis.
func capsuleContact(p, halfAxis vec, radius float64) contact {
	var core vec
	if square := halfAxis.dot(halfAxis); square != 0 {
		core = halfAxis.scale(max(-1, min(p.dot(halfAxis)/square, 1)))
	}
	normal, length := p.sub(core).unit()
	return contact{core.add(normal.scale(radius)), normal, length - radius}
}

func boxContact(p, half vec) contact {
	inside := clampToBox(p, half)
	if normal, length := p.sub(inside).unit(); length > 0 {
		return contact{inside, normal, length}
	}
	point, depth := p.array(), half.sub(p.abs()).array()
	nearest := flag(depth[1] < depth[0])
	if depth[2] < depth[nearest] {
		nearest = 2
	}
	var normal [3]float64
	normal[nearest] = math.Copysign(1, point[nearest])
	point[nearest] = math.Copysign(half.array()[nearest], point[nearest])
	return contact{vecOf(point), vecOf(normal), -depth[nearest]}
}

// contact returns the place on s that is closest to p, which is relative to s's center.
func (ix *Index) contact(s *shape, p vec) contact {
	if s.kind != boxKind {
		return capsuleContact(p, widen(s.half), float64(s.radius))
	}
	axes := ix.axesOf(s)
	c := boxContact(axes.toLocal(p), widen(s.half))
	return contact{axes.toWorld(c.point), axes.toWorld(c.normal), c.distance}
}

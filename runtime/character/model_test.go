package character_test

import "math"

// This file is geometry for judging a character's place. It shares nothing with the product.

type point [3]float64

func pointOf(v v3) point { return point{float64(v.X), float64(v.Y), float64(v.Z)} }

func (a point) vec() v3 { return v3{X: float32(a[0]), Y: float32(a[1]), Z: float32(a[2])} }
func (a point) plus(k float64, b point) point {
	return point{a[0] + k*b[0], a[1] + k*b[1], a[2] + k*b[2]}
}
func (a point) minus(b point) point { return a.plus(-1, b) }
func (a point) dot(b point) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a point) length() float64     { return math.Sqrt(a.dot(a)) }
func (a point) unit() point         { return point{}.plus(1/a.length(), a) }

func (a point) cross(b point) point {
	return point{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// turned is Rodrigues' formula.
func (a point) turned(axis point, angle float64) point {
	sin, cos := math.Sincos(angle)
	return point{}.plus(cos, a).plus(sin, axis.cross(a)).plus(axis.dot(a)*(1-cos), axis)
}

// A solid is convex, and gives its distance from a point. Beyond farOff, which no capsule reaches, it may give less.
type solid func(point) float64

const farOff = 2.2

func boxSolid(center, half, axis point, angle float64) solid {
	axes := [3]point{point{1, 0, 0}.turned(axis, angle), point{0, 1, 0}.turned(axis, angle), point{0, 0, 1}.turned(axis, angle)}
	return func(p point) float64 {
		var beyond point
		for i := range beyond {
			beyond[i] = max(math.Abs(p.minus(center).dot(axes[i]))-half[i], 0)
		}
		return beyond.length()
	}
}

func fromSegment(p, a, b point) float64 {
	along := b.minus(a)
	return p.minus(a.plus(max(0, min(p.minus(a).dot(along)/max(along.dot(along), 1e-30), 1)), along)).length()
}

func triangleSolid(a, b, c point) solid {
	normal := b.minus(a).cross(c.minus(a)).unit()
	size := max(b.minus(a).length(), c.minus(a).length())
	return func(p point) float64 {
		if beyond := p.minus(a).length() - size; beyond > farOff {
			return beyond
		}
		within := func(from, to point) bool { return to.minus(from).cross(p.minus(from)).dot(normal) >= 0 }
		if within(a, b) && within(b, c) && within(c, a) {
			return math.Abs(p.minus(a).dot(normal))
		}
		return min(fromSegment(p, a, b), fromSegment(p, b, c), fromSegment(p, c, a))
	}
}

// A capsule is upright.
type capsule struct {
	center       point
	radius, half float64
}

func (c capsule) solid() solid {
	return func(p point) float64 {
		return fromSegment(p, c.center.plus(-c.half, point{2: 1}), c.center.plus(c.half, point{2: 1})) - c.radius
	}
}

// overlaps searches the axis by thirds, since the distance from something convex has one minimum.
func (c capsule) overlaps(s solid) bool {
	at := func(height float64) float64 { return s(c.center.plus(height, point{2: 1})) }
	for lo, hi := -c.half, c.half; ; {
		middle := at((lo + hi) / 2)
		if middle < c.radius || middle-(hi-lo)/2 >= c.radius || hi-lo < 1e-5 {
			return middle < c.radius
		}
		if third := (hi - lo) / 3; at(lo+third) < at(hi-third) {
			hi -= third
		} else {
			lo += third
		}
	}
}

package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Solid joins boxes and a ground into one body. A face is hidden where another part of the
// body lies against it, to within rounding. A path that meets a hidden face gets the
// normal of the open face beside it, or no hit if it only slides along that, and
// none slips through a seam. The ground only hides faces: it gives no hits.
type Solid struct {
	// Has says which boxes belong to it. One that does not is still hit wherever it is
	// touched, and any box may hide its faces. Which IDs Has is asked about is unspecified.
	Has func(id uint64) bool
	// The ground is all points p for which dot(p, GroundNormal) is at most GroundHeight.
	// With a zero normal there is none.
	GroundNormal detmath.Vec3
	GroundHeight float32
}

// Faces count as flush within this part of the numbers that place them, a few float32 roundings, and this distance.
const (
	flushPart     = 0x1p-21
	flushDistance = 1e-5
)

// slideSlope keeps a very slow path, whose whole move is within rounding, from sliding into a seam.
const slideSlope = 1e-3

// A face is one of a box's six.
type face struct {
	axis int
	side float64 // 1 or -1
}

func (f face) normal() vec { return vec{}.with(f.axis, f.side) }

func (a vec) at(axis int) float64 { return a.array()[axis] }

func (a vec) with(axis int, value float64) vec {
	parts := a.array()
	parts[axis] = value
	return vecOf(parts)
}

// A solidBox is a box among its neighbors. Its methods take and return vectors in the box's own axes.
type solidBox struct {
	ix     *Index
	shape  *shape
	axes   *basis
	half   vec
	slack  vec // how far rounding may have moved the faces
	mask   Layers
	seen   sight
	member bool
}

// solidImpact is impact for a box.
func (ix *Index) solidImpact(path *Path, s *shape, solid *Solid) (Hit, bool) {
	b := solidBox{ix: ix, shape: s, axes: ix.axesOf(s), half: widen(s.half), slack: ix.slack(s), mask: path.Mask, seen: path.seen}
	p := b.axes.toLocal(widen(path.From).sub(widen(s.to)))
	d := b.axes.toLocal(widen(path.To).sub(widen(path.From)))
	t, entered := boxTime(p, d, b.half, float64(path.Radius))
	if path.Radius == 0 {
		if when, f, ok := b.grazed(p, d); ok && when < t {
			b.member = solid.Has(s.id)
			if point := p.add(d.scale(when)); b.inSeam(solid, f, point) {
				return b.hit(when, point.with(f.axis, f.side*b.half.at(f.axis)), f.normal()), true
			}
		}
	}
	if t == never {
		return Hit{}, false
	}
	b.member = solid.Has(s.id)
	center := p.add(d.scale(t))
	c := boxContact(center, b.half)
	if entered != (vec{}) {
		c.normal = entered
	}
	point, normal := b.opened(solid, c, center, d, t == 0)
	if b.member && b.slides(d, normal) && (normal != c.normal || t == 0 && c.distance > 0 || b.besideHidden(solid, c)) {
		return Hit{}, false
	}
	return b.hit(t, point, normal), true
}

// slides reports whether a move goes into a surface by no more than rounding.
func (b *solidBox) slides(d, normal vec) bool {
	return -d.dot(normal) <= min(normal.abs().dot(b.slack), math.Sqrt(d.dot(d))*slideSlope)
}

// besideHidden reports whether a contact with one face is on the edge of another that is hidden.
func (b *solidBox) besideHidden(solid *Solid, c contact) bool {
	for axis := range 3 {
		onEdge := c.normal.at(axis) == 0 && math.Abs(c.point.at(axis)) >= b.half.at(axis)-b.slack.at(axis)
		if onEdge && b.hidden(solid, face{axis, math.Copysign(1, c.point.at(axis))}, c.point) {
			return true
		}
	}
	return false
}

func (b *solidBox) hit(t float64, point, normal vec) Hit {
	return Hit{b.shape.id, float32(t), b.toWorld(point).narrow(), b.axes.toWorld(normal).narrow()}
}

func (b *solidBox) toWorld(point vec) vec { return widen(b.shape.to).add(b.axes.toWorld(point)) }

// slack is by the box's own axes, so that a vast floor is as exact in height as a small one.
func (ix *Index) slack(s *shape) vec {
	axes, center, half := ix.axesOf(s), widen(s.to).abs(), widen(s.half)
	along := func(axis vec, size float64) float64 {
		size += axis.abs().dot(center)
		if flag(axis.x != 0)+flag(axis.y != 0)+flag(axis.z != 0) > 1 { // a rounded rotation mixes the axes
			size = center.add(half).dot(vec{1, 1, 1})
		}
		return float64(size*flushPart) + flushDistance
	}
	return vec{along(axes.x, half.x), along(axes.y, half.y), along(axes.z, half.z)}
}

// grazed returns where a point crosses the plane of a face, if it misses that face by no more than rounding.
func (b *solidBox) grazed(p, d vec) (first float64, f face, ok bool) {
	first = never
	for axis := range 3 {
		side := math.Copysign(1, -d.at(axis))
		t := float64((float64(side*b.half.at(axis)) - p.at(axis)) / d.at(axis))
		if !(t >= 0 && t <= 1 && t < first) {
			continue
		}
		beyond := p.add(d.scale(t)).abs().sub(b.half).with(axis, 0)
		if excess := beyond.sub(b.slack); max(beyond.x, beyond.y, beyond.z) > 0 && max(excess.x, excess.y, excess.z) <= 0 {
			first, f = t, face{axis, side}
		}
	}
	return first, f, first != never
}

// inSeam reports whether a point just beside an open face is in the crack between it and the next box.
func (b *solidBox) inSeam(solid *Solid, f face, point vec) bool {
	// Whether a search comes upon a box from outside its bounds depends on the index's tuning.
	var own bounds
	own.enclose(b.shape.to, b.shape.to, b.axes.extent(b.shape.half))
	at := b.toWorld(point).narrow()
	if place := [3]float32{at.X, at.Y, at.Z}; !own.overlaps(&bounds{place, place}) {
		return false
	}
	for axis := range 3 {
		beside := face{axis, math.Copysign(1, point.at(axis))}
		if axis != f.axis && math.Abs(point.at(axis)) > b.half.at(axis) && !b.hidden(solid, beside, point) {
			return false
		}
	}
	return !b.hidden(solid, f, point)
}

// opened returns the point and normal of a sphere's contact, once hidden faces are left out.
func (b *solidBox) opened(solid *Solid, c contact, center, d vec, atStart bool) (point, normal vec) {
	normal = c.normal
	var main face
	for axis := range 3 {
		part := c.normal.at(axis)
		f := face{axis, math.Copysign(1, part)}
		if math.Abs(part) >= math.Abs(c.normal.at(main.axis)) {
			main = f
		}
		if part == 0 {
			continue
		}
		outwards, hidden := b.cover(solid, f, c.point, center)
		// On a ridge both boxes have the same normal, and it is the body's.
		if rest, _ := c.normal.with(axis, 0).unit(); hidden && (rest == vec{} || outwards.dot(rest) >= outwards.dot(c.normal)) {
			normal = normal.with(axis, 0)
		}
	}
	if normal == c.normal {
		return c.point, normal
	}
	if normal != (vec{}) {
		normal, _ = normal.unit()
		return c.point, normal
	}
	f := b.nearestOpen(solid, main, c.point, d, atStart)
	if f == main {
		return c.point, c.normal
	}
	return c.point.with(f.axis, f.side*b.half.at(f.axis)), f.normal()
}

// nearestOpen returns the open face that is nearest to a point of a hidden one. It returns
// the hidden one if that comes into the open sooner, as a wall does that is sunk into a floor.
// Only a path that starts in the box can be nearest to the opposite face.
func (b *solidBox) nearestOpen(solid *Solid, hidden face, point, d vec, atStart bool) face {
	nearest, depth := hidden, math.Inf(1)
	for axis := range 3 {
		facing := math.Copysign(1, -d.at(axis)) // wins a tie, which a thin box has
		for _, f := range [2]face{{axis, facing}, {axis, -facing}} {
			below := b.half.at(axis) - float64(f.side*point.at(axis))
			if f.side != facing {
				below += b.slack.at(axis)
			}
			if f != hidden && (atStart || axis != hidden.axis) && below < depth && !b.hidden(solid, f, point) {
				nearest, depth = f, below
			}
		}
	}
	if nearest == hidden {
		return hidden
	}
	for _, sides := range [4][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		corner := vec{}.with((hidden.axis+1)%3, sides[0]).with((hidden.axis+2)%3, sides[1])
		if !b.hidden(solid, hidden, point.add(corner.scale(depth))) {
			return hidden
		}
	}
	return nearest
}

func (b *solidBox) hidden(solid *Solid, f face, point vec) bool {
	_, hidden := b.cover(solid, f, point, point)
	return hidden
}

// cover reports whether a face is hidden at its place nearest to point. outwards is the
// normal, towards viewer, of what hides it: of several, the one nearest to viewer.
func (b *solidBox) cover(solid *Solid, f face, point, viewer vec) (outwards vec, hidden bool) {
	viewer = b.toWorld(viewer)
	var nearest contact
	consider := func(c contact) {
		if !hidden || c.distance < nearest.distance || c.distance == nearest.distance && comparePoints(c.normal.narrow(), nearest.normal.narrow()) < 0 {
			nearest, hidden = c, true
		}
	}
	if up, height := widen(solid.GroundNormal), float64(solid.GroundHeight); up != (vec{}) {
		slack := float64((b.toWorld(point).abs().dot(up.abs())+math.Abs(height))*flushPart) + flushDistance
		if b.probe(f, point, b.axes.toLocal(up).abs().scale(slack)).dot(up) <= height+slack {
			consider(contact{normal: up, distance: viewer.dot(up) - height})
		}
	}
	region, place := search{mask: b.mask, seen: b.seen}, b.probe(f, point, vec{}).narrow()
	reach := float32(4 * b.slack.dot(vec{1, 1, 1}))
	if !region.enclose(place, place, detmath.Vec3{X: reach, Y: reach, Z: reach}) {
		return vec{}, false
	}
	b.ix.visit(&region, func(s *shape) {
		if s.kind == boxKind && s != b.shape && b.isBehind(s, f, point) && (!b.member || solid.Has(s.id)) {
			c := b.ix.contact(s, viewer.sub(widen(s.to)))
			c.normal = widen(c.normal.narrow()) // so that a tie leaves nothing to the order of the visit
			consider(c)
		}
	})
	return b.axes.toLocal(nearest.normal), hidden
}

// isBehind reports whether another box lies against a face, at the place nearest to point.
func (b *solidBox) isBehind(other *shape, f face, point vec) bool {
	axes, slack := b.ix.axesOf(other), b.ix.slack(other)
	along := func(axis vec) float64 { return axes.toLocal(axis).abs().dot(slack) }
	probe := b.probe(f, point, vec{along(b.axes.x), along(b.axes.y), along(b.axes.z)})
	beyond := axes.toLocal(probe.sub(widen(other.to))).abs().sub(widen(other.half)).sub(slack)
	return max(beyond.x, beyond.y, beyond.z) <= 0
}

// probe returns, in the world's axes, a place just off a face and within its edges, by
// more than the slack of this box and another. So a neighbor that is only level with the face
// does not reach the probe, and one that is flush against the face does.
func (b *solidBox) probe(f face, point, otherSlack vec) vec {
	margin := b.slack.add(otherSlack.scale(2))
	for axis := range 3 {
		most := max(b.half.at(axis)-margin.at(axis), 0)
		point = point.with(axis, max(-most, min(point.at(axis), most)))
	}
	return b.toWorld(point.with(f.axis, f.side*(b.half.at(f.axis)+margin.at(f.axis))))
}

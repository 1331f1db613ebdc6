package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A piece is one convex part of the world, in the world's axes: a shape, a tile or triangle of a terrain, or the ground.
//
//	kind           a        b           c        size
//	roundPiece     center   half axis            radius
//	boxPiece       center   half size
//	trianglePiece  corner   corner      corner
//	slopePiece     corner   corner      corner   how far along axes.z its solid ends
//	groundPiece             normal               height
type piece struct {
	kind    pieceKind
	id      uint64
	a, b, c vec
	size    float64
	axes    *basis
}

type pieceKind uint8

const (
	roundPiece pieceKind = iota
	boxPiece
	trianglePiece
	slopePiece // a triangle of a heightfield, which is solid beneath
	groundPiece
)

// A segment is a capsule's axis. It may have no length.
type segment struct{ center, half vec }

func (s segment) at(along float64) vec { return s.center.add(s.half.scale(along)) }
func (s segment) moved(by vec) segment { return segment{s.center.add(by), s.half} }

// lowest returns the least dot product of a point of s with a direction.
func (s segment) lowest(direction vec) float64 {
	return s.center.dot(direction) - math.Abs(s.half.dot(direction))
}

func segmentOf(a, b vec) segment { return segment{a.add(b).scale(0.5), b.sub(a).scale(0.5)} }

// slackAt returns how far float32 rounding may have moved a surface there.
func slackAt(p vec) float64 { return flushDistance + float64(p.abs().dot(vec{1, 1, 1})*flushPart) }

// noise is a length that has no direction, since float64 rounding may be all that made it.
const noise = 1e-10

func (ix *Index) pieceOf(s *shape) piece {
	if s.kind == boxKind {
		return piece{kind: boxPiece, id: s.id, a: widen(s.to), b: widen(s.half), axes: ix.axesOf(s)}
	}
	return piece{kind: roundPiece, id: s.id, a: widen(s.to), b: widen(s.half), size: float64(s.radius)}
}

func (p *piece) isTriangle() bool { return p.kind == trianglePiece || p.kind == slopePiece }

// nearest returns the place on p's surface that is closest to a segment. If the segment
// reaches inside, the distance is negative, and the normal is a way out of that length.
func (p *piece) nearest(s segment) contact {
	switch p.kind {
	case roundPiece:
		return p.nearestOnRound(s)
	case boxPiece:
		return p.nearestOnBox(s, nil)
	case groundPiece:
		end := s.center
		if slant := s.half.dot(p.b); slant != 0 {
			end = s.at(math.Copysign(1, -slant))
		}
		distance := end.dot(p.b) - p.size
		return contact{end.sub(p.b.scale(distance)), p.b, distance}
	default:
		return p.nearestOnTriangle(s)
	}
}

// touch is nearest, but a slope has no underside: what is beneath it is in it or out of reach.
func (p *piece) touch(s segment) contact {
	if p.kind != slopePiece {
		return p.nearest(s)
	}
	if c, under := p.under(s); under {
		return c
	}
	c := p.nearest(s)
	if c.normal.dot(p.faceTowards(s.center)) < 0 {
		c.distance = math.Inf(1)
	}
	return c
}

func (p *piece) nearestOnRound(s segment) contact {
	core, other := closestPoints(segment{p.a, p.b}, s)
	normal, length := other.sub(core).unit()
	if length < noise {
		normal = across(p.b, s.half)
	}
	return contact{core.add(normal.scale(p.size)), normal, length - p.size}
}

// across returns a direction at right angles to both vectors. It prefers X, which is in the plane of a 2D game.
func across(a, b vec) vec {
	if normal, length := a.cross(b).unit(); length > noise {
		return normal
	}
	if a == (vec{}) {
		a = b
	}
	a, _ = a.unit()
	normal := vec{x: 1}
	if math.Abs(a.x) > 0.9 {
		normal = vec{y: 1}
	}
	normal, _ = normal.sub(a.scale(a.dot(normal))).unit()
	return normal
}

// closestPoints returns a point of each segment, with no two nearer to each other.
func closestPoints(p, q segment) (onP, onQ vec) {
	apart, skew := p.center.sub(q.center), p.half.cross(q.half)
	onP = p.at(clampedRatio(skew.dot(q.half.cross(apart)), skew.dot(skew)))
	if skew == (vec{}) {
		onP = p.closestTo(q.center)
	}
	onQ = q.closestTo(onP)
	return p.closestTo(onQ), onQ
}

func (s segment) closestTo(point vec) vec {
	return s.at(clampedRatio(point.sub(s.center).dot(s.half), s.half.dot(s.half)))
}

func clampedRatio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return max(-1, min(float64(a/b), 1))
}

// A mover is a probe in the numbers of the exact tests.
type mover struct {
	axis   segment
	radius float64
	move   vec
	// limit is the part of the move beyond which nothing matters.
	limit float64
}

func moverOf(p Probe, move detmath.Vec3) mover {
	return mover{segment{widen(p.Center), widen(p.HalfAxis)}, float64(p.Radius), widen(move), 1}
}

func moverAlong(path *Path) mover {
	from := widen(path.From)
	return mover{segment{center: from}, float64(path.Radius), widen(path.To).sub(from), 1}
}

// allowance returns how far a move may lead into a surface at a point, and still slide along it.
func (m *mover) allowance(point vec) float64 {
	return min(slackAt(point), float64(math.Sqrt(m.move.dot(m.move))*slideSlope))
}

func (m *mover) isRay() bool { return m.radius == 0 && m.axis.half == vec{} }

// margin covers all that the exact tests allow for rounding, anywhere on the way.
func (m *mover) margin() float64 {
	return float64(8 * slackAt(m.axis.center.abs().add(m.move.abs()).add(m.axis.half.abs()).add(vec{x: m.radius})))
}

// maxSteps is enough for a graze, in which each step leaves a quarter of the gap.
const maxSteps = 64

// sweep returns when a mover first touches p, or never. Each step goes to the plane that is tangent at the
// nearest point. That is Newton's method on a convex distance, so it never passes the contact, and meets a face at once.
func (p *piece) sweep(m *mover) (t float64, c contact) {
	tolerance := float64(slackAt(m.axis.center) * 1e-3)
	if p.isTriangle() {
		if p.kind == slopePiece {
			if c, under := p.under(m.axis); under {
				return 0, c
			}
		}
		if t, c.normal = p.planeTime(m, tolerance); t == never || m.isRay() {
			return p.pierce(m, t, c.normal)
		}
	}
	thin := m.radius == 0 && (p.kind != roundPiece || p.size == 0)
	for range maxSteps {
		next := p.nearest(m.axis.moved(m.move.scale(t)))
		// What has no thickness also hits just beside a box, so that it can't slip through a crack of rounding.
		if gap := next.distance - m.radius; gap <= tolerance || thin && p.kind == boxPiece && gap <= slackAt(next.point) {
			if thin && t > 0 { // on the surface, only the way there tells the side
				next.normal = c.normal
			}
			return t, next
		}
		if c = next; t == 1 {
			break
		}
		if t = advance(t, c.distance-m.radius, -m.move.dot(c.normal), tolerance); t > m.limit {
			break
		}
	}
	return never, c
}

// advance returns when a gap is closed, or never if that is after the move.
func advance(t, gap, approach, tolerance float64) float64 {
	if !(approach > 0 && gap <= float64(approach*(1-t))+tolerance) {
		return never
	}
	return min(t+float64(gap/approach), 1)
}

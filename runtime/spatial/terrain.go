package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Terrain is a tile grid, a heightfield or a triangle mesh, in its own axes. Make one with [NewTiles],
// [NewHeightfield] or [NewMesh]. Any number of indexes may hold it, at any number of places.
type Terrain struct {
	lo, hi vec

	// A tile grid has blocks and a heightfield has heights. For both, x is along a row and z is up.
	layout  Layout
	blocks  []uint64
	heights []float32

	triangles [][3]detmath.Vec3
	nodes     []meshNode
}

// PlacedTerrain is a terrain that stays put.
type PlacedTerrain struct {
	ID       uint64
	Terrain  *Terrain
	Position detmath.Vec3
	Rotation detmath.Quat // of any length; zero means none
	Layers   Layers
}

// AddTerrain adds t. It returns false and adds nothing if its Terrain is nil, or a number is NaN or reaches beyond ±1e18.
func (ix *Index) AddTerrain(t PlacedTerrain) bool {
	if t.Terrain == nil {
		return false
	}
	axes := basisOf(t.Rotation)
	if t.Terrain.layout.XZ {
		axes.y, axes.z = axes.z, axes.y
	}
	own := segmentOf(t.Terrain.lo, t.Terrain.hi)
	center := widen(t.Position).add(axes.toWorld(own.center))
	margin := float64(touching * slackAt(center.abs().add(own.half)))
	added := ix.add(center.narrow(), center.narrow(), axes.extent(own.half.add(vec{margin, margin, margin}).narrow()))
	if added == nil {
		return false
	}
	added.id, added.layers, added.from, added.to = t.ID, t.Layers, t.Position, t.Position
	added.kind, added.basis, added.extra = terrainKind, uint32(len(ix.bases)), uint32(len(ix.terrains))
	ix.bases, ix.terrains = append(ix.bases, axes), append(ix.terrains, t.Terrain)
	return true
}

// A placed is a terrain where an index has it.
type placed struct {
	*Terrain
	id     uint64
	origin vec
	axes   *basis
}

func (ix *Index) placed(s *shape) placed {
	return placed{ix.ownerOf(s).terrains[s.extra], s.id, widen(s.to), ix.axesOf(s)}
}

func (t placed) toWorld(p vec) vec { return t.origin.add(t.axes.toWorld(p)) }

// pieces calls found for each tile or triangle that a mover may touch, roughly in the order of its way.
// found may lower the mover's limit.
func (t placed) pieces(m *mover, found func(piece)) {
	reach := m.radius + m.margin()
	way := sweptBox{
		from: t.axes.toLocal(m.axis.center.sub(t.origin)), move: t.axes.toLocal(m.move),
		half: t.axes.toLocal(m.axis.half).abs().add(vec{reach, reach, reach}),
	}
	switch inside := way.during(period{0, m.limit}, t.lo, t.hi); {
	case inside.isEmpty():
	case t.nodes != nil:
		t.meshPieces(0, &way, m, found)
	default:
		t.gridPieces(&way, inside, m, found)
	}
}

// neighbor is [Index.neighbor] for a terrain. Its Distance is NaN if nothing is within radius.
func (t placed) neighbor(center detmath.Vec3, radius float32) Neighbor {
	local, box := t.axes.toLocal(widen(center).sub(t.origin)), segmentOf(t.lo, t.hi)
	_, least := local.sub(box.center).sub(clampToBox(local.sub(box.center), box.half)).unit()
	_, most := local.sub(box.center).abs().add(box.half).unit()
	nearest, found := Neighbor{ID: t.id, Distance: float32(math.NaN())}, false
	for step := 1.0; ; step += step {
		m := mover{axis: segment{center: widen(center)}, radius: min(least+step, float64(radius)), limit: 1}
		t.pieces(&m, func(p piece) {
			c := p.nearest(m.axis)
			if p.kind == slopePiece && p.touch(m.axis).distance <= 0 || c.distance <= 0 {
				c = contact{point: m.axis.center}
			}
			n := Neighbor{t.id, float32(c.distance), c.point.narrow()}
			if n.Distance <= float32(m.radius) && (!found || compareNeighbors(n, nearest) < 0) {
				nearest, found = n, true
			}
		})
		if found || m.radius >= min(float64(radius), most) {
			return nearest
		}
	}
}

// A sweptBox bounds a mover in a terrain's axes.
type sweptBox struct{ from, move, half vec }

// A period is a part of a move.
type period struct{ begin, end float64 }

func (p period) isEmpty() bool { return !(p.begin <= p.end) }

// within returns the part of p in which something that moves along one axis is between lo and hi.
func (p period) within(from, move, lo, hi float64) period {
	if move == 0 {
		if from < lo || from > hi {
			return period{1, 0}
		}
		return p
	}
	enter, leave := float64((lo-from)/move), float64((hi-from)/move)
	if move < 0 {
		enter, leave = leave, enter
	}
	if enter > p.begin {
		p.begin = enter
	}
	if leave < p.end {
		p.end = leave
	}
	return p
}

// during returns the part of a period in which b overlaps a box.
func (b *sweptBox) during(p period, lo, hi vec) period {
	lo, hi = lo.sub(b.half), hi.add(b.half)
	return p.within(b.from.x, b.move.x, lo.x, hi.x).within(b.from.y, b.move.y, lo.y, hi.y).within(b.from.z, b.move.z, lo.z, hi.z)
}

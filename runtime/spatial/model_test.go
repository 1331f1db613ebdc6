package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A solidModel gives a point's distance from one convex thing, which is 0 inside it. It shares no geometry with the index.
type solidModel func(p vec) float64

func norm(v vec) float64 { return math.Sqrt(v.dot(v)) }

// least returns the minimum of a convex function between two numbers.
func least(lo, hi float64, f func(float64) float64) float64 {
	const golden = 0.6180339887498949
	a, b := hi-golden*(hi-lo), lo+golden*(hi-lo)
	fa, fb := f(a), f(b)
	for range 34 {
		if fa < fb {
			hi, b, fb = b, a, fa
			a = hi - golden*(hi-lo)
			fa = f(a)
		} else {
			lo, a, fa = a, b, fb
			b = lo + golden*(hi-lo)
			fb = f(b)
		}
	}
	return min(fa, fb, f(lo), f(hi))
}

func fromLine(p, a, b vec) float64 {
	d := b.sub(a)
	return norm(p.sub(a.add(d.scale(max(0, min(p.sub(a).dot(d)/max(d.dot(d), 1e-300), 1))))))
}

func capsuleModel(center, half v3, radius float32) solidModel {
	a, b := widen(center).sub(widen(half)), widen(center).add(widen(half))
	return func(p vec) float64 { return max(fromLine(p, a, b)-float64(radius), 0) }
}

func boxModel(center, half v3, turn detmath.Quat) solidModel {
	x, y, z := widen(turn.Rotate(v3{X: 1})), widen(turn.Rotate(v3{Y: 1})), widen(turn.Rotate(v3{Z: 1}))
	return func(p vec) float64 {
		p = p.sub(widen(center))
		beyond := vec{p.dot(x), p.dot(y), p.dot(z)}.abs().sub(widen(half))
		return norm(vec{max(beyond.x, 0), max(beyond.y, 0), max(beyond.z, 0)})
	}
}

func triangleModel(corners ...v3) solidModel {
	a, b, c := widen(corners[0]), widen(corners[1]), widen(corners[2])
	e, f := b.sub(a), c.sub(a)
	ee, ef, ff := e.dot(e), e.dot(f), f.dot(f)
	return func(p vec) float64 {
		pe, pf := p.sub(a).dot(e), p.sub(a).dot(f)
		if u, v := (pe*ff-pf*ef)/(ee*ff-ef*ef), (pf*ee-pe*ef)/(ee*ff-ef*ef); u >= 0 && v >= 0 && u+v <= 1 {
			return norm(p.sub(a.add(e.scale(u)).add(f.scale(v))))
		}
		return min(fromLine(p, a, b), fromLine(p, b, c), fromLine(p, c, a))
	}
}

// gap returns the distance from a probe's surface once it has made a part of a move.
func (m solidModel) gap(p Probe, move v3, t float64) float64 {
	center := widen(p.Center).add(widen(move).scale(t))
	if p.HalfAxis == (v3{}) {
		return m(center) - float64(p.Radius)
	}
	return least(-1, 1, func(s float64) float64 { return m(center.add(widen(p.HalfAxis).scale(s))) }) - float64(p.Radius)
}

// A course is an index, and a model of each convex part of it.
type course struct {
	Index
	parts []solidModel
}

func (l *course) gap(p Probe, move v3, t float64) float64 {
	gap, center := math.Inf(1), widen(p.Center).add(widen(move).scale(t))
	for _, part := range l.parts {
		if part(center)-float64(p.HalfAxis.Length()+p.Radius) < gap {
			gap = min(gap, part.gap(p, move, t))
		}
	}
	return gap
}

// passesInto reports whether a probe goes into anything by more than a tolerance before a part of its move.
func (l *course) passesInto(p Probe, move v3, end, tolerance float64) bool {
	for _, part := range l.parts {
		reach := p.Radius + p.HalfAxis.Length()
		near := least(0, end, func(t float64) float64 { return part.gap(Probe{Center: p.Center, Radius: reach}, move, t) }) < tolerance
		// A thin probe can't be deep in a surface, so for that a touch is too much.
		if near && least(0, end, func(t float64) float64 { return part.gap(p, move, t) }) < max(-tolerance, 2e-6-float64(p.Radius)) {
			return true
		}
	}
	return false
}

func (l *course) box(id uint64, center, half v3, turn detmath.Quat) {
	l.AddBox(Box{id, center, half, turn, 1})
	l.parts = append(l.parts, boxModel(center, half, turn))
}

// A pose places a terrain. With xz, heights are along Y.
type pose struct {
	at   v3
	turn detmath.Quat
	xz   bool
}

var upright = detmath.Quat{W: 1}

func (p pose) direction(v v3) v3 {
	if p.xz {
		v.Y, v.Z = v.Z, v.Y
	}
	return p.turn.Rotate(v)
}

func (p pose) place(v v3) v3 { return p.at.Add(p.direction(v)) }

func (l *course) terrain(id uint64, p pose, t *Terrain, err error) {
	if err != nil || !l.AddTerrain(PlacedTerrain{id, t, p.at, p.turn, 1}) {
		panic(err)
	}
}

func (l *course) tiles(id uint64, p pose, side int, bottom, top float32, isSolid func(column, row int) bool) {
	solid := make([]bool, side*side)
	for i := range solid {
		if solid[i] = isSolid(i%side, i/side); solid[i] {
			center := p.place(v3{X: float32(i%side) + 0.5, Y: float32(i/side) + 0.5, Z: (bottom + top) / 2})
			half := pose{turn: upright, xz: p.xz}.direction(v3{X: 0.5, Y: 0.5, Z: (top - bottom) / 2})
			l.parts = append(l.parts, boxModel(center, half, p.turn))
		}
	}
	t, err := NewTiles(Layout{side, side, detmath.Vec2{X: 1, Y: 1}, p.xz}, solid, bottom, top)
	l.terrain(id, p, t, err)
}

// land adds a surface of side by side cells, as a heightfield or a mesh.
func (l *course) land(id uint64, p pose, side int, asMesh bool, height func(column, row int) float32) {
	heights := make([]float32, (side+1)*(side+1))
	for i := range heights {
		heights[i] = height(i%(side+1), i/(side+1))
	}
	var corners []v3
	for cell := range side * side {
		for _, step := range [6][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {0, 1}, {1, 1}} {
			x, y := cell%side+step[0], cell/side+step[1]
			corners = append(corners, pose{turn: upright, xz: p.xz}.direction(v3{X: float32(x), Y: float32(y), Z: heights[y*(side+1)+x]}))
		}
	}
	for i, world := 0, (pose{at: p.at, turn: p.turn}); i < len(corners); i += 3 {
		l.parts = append(l.parts, triangleModel(world.place(corners[i]), world.place(corners[i+1]), world.place(corners[i+2])))
	}
	t, err := NewHeightfield(Layout{side + 1, side + 1, detmath.Vec2{X: 1, Y: 1}, p.xz}, heights)
	if asMesh {
		t, err = NewMesh(corners)
	}
	l.terrain(id, p, t, err)
}

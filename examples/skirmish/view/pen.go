package view

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

type vec = detmath.Vec2

func flat(v detmath.Vec3) vec { return vec{X: v.X, Y: v.Y} }

func polar(angle, r float32) vec { return vec{X: detmath.Cos(angle), Y: detmath.Sin(angle)}.Scale(r) }

// left turns v by a right angle.
func left(v vec) vec { return vec{X: v.Y, Y: -v.X} }

// A light is a colour that adds to what is under it, after hiding a part of that.
type light struct{ r, g, b, hides float32 }

func (l light) times(k float32) light { return light{l.r * k, l.g * k, l.b * k, l.hides * k} }
func (l light) plus(o light) light    { return light{l.r + o.r, l.g + o.g, l.b + o.b, l.hides + o.hides} }

var (
	white  = light{1, 1, 1, 0}
	shadow = light{0.005, 0.015, 0.04, 0.9}
	steel  = light{0.35, 0.45, 0.7, 0}
	colors = [2]light{{0.1, 0.62, 1, 0}, {1, 0.38, 0.08, 0}} // by side
)

// A sprite is a square of the atlas.
type sprite int

const (
	glow sprite = iota
	disc
	dart
)

const cell = 32

// shapes give each sprite's brightness, for x and y from -1 to 1.
var shapes = [...]func(x, y float64) float64{
	glow: func(x, y float64) float64 { return math.Pow(max(1-math.Hypot(x, y), 0), 2) },
	disc: func(x, y float64) float64 { return (0.97 - math.Hypot(x, y)) * 1.25 },
	dart: func(x, y float64) float64 { return min(0.4*(0.95-x)-math.Abs(y), x+0.35+0.7*math.Abs(y)) * 6 },
}

// A pen batches quads, so that thousands of units take one draw call.
type pen struct {
	atlas, target *ebiten.Image
	vertices      []ebiten.Vertex
	indices       []uint16
	// A point p is drawn at p*scale + origin.
	origin vec
	scale  float32
}

func newAtlas() *ebiten.Image {
	atlas := image.NewAlpha(image.Rect(0, 0, cell*len(shapes), cell))
	for x := range atlas.Rect.Dx() {
		for y := range cell {
			v := shapes[x/cell](float64(2*(x%cell)+1)/cell-1, float64(2*y+1)/cell-1)
			atlas.SetAlpha(x, y, color.Alpha{A: uint8(255 * min(max(v, 0), 1))})
		}
	}
	return ebiten.NewImageFromImage(atlas)
}

func (p *pen) flush() {
	p.target.DrawTriangles(p.vertices, p.indices, p.atlas, &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, Filter: ebiten.FilterLinear})
	p.vertices, p.indices = p.vertices[:0], p.indices[:0]
}

// quad stretches the atlas's columns u to v from a to b, and side to either side.
func (p *pen) quad(a, b, side vec, u, v float32, from, to light) {
	if len(p.vertices) > math.MaxUint16-4 {
		p.flush()
	}
	n := uint16(len(p.vertices))
	p.indices = append(p.indices, n, n+1, n+2, n+1, n+2, n+3)
	p.corner(a.Add(side), u, 0, from)
	p.corner(a.Sub(side), u, cell, from)
	p.corner(b.Add(side), v, 0, to)
	p.corner(b.Sub(side), v, cell, to)
}

func (p *pen) corner(at vec, u, v float32, l light) {
	p.vertices = append(p.vertices, ebiten.Vertex{
		DstX: at.X*p.scale + p.origin.X, DstY: at.Y*p.scale + p.origin.Y,
		SrcX: u, SrcY: v, ColorR: l.r, ColorG: l.g, ColorB: l.b, ColorA: l.hides,
	})
}

// stamp draws a sprite with its centre at a place, and its nose that far ahead.
func (p *pen) stamp(s sprite, at, ahead vec, l light) {
	p.quad(at.Sub(ahead), at.Add(ahead), left(ahead), float32(s*cell), float32(s*cell+cell), l, l)
}

func (p *pen) spot(s sprite, at vec, radius float32, l light) { p.stamp(s, at, vec{X: radius}, l) }

// streak draws a line that changes from one light to another.
func (p *pen) streak(a, b vec, width float32, from, to light) {
	const middle = float32(disc*cell + cell/2)
	p.quad(a, b, left(b.Sub(a).Normalize()).Scale(max(width, 1.3/p.scale)), middle, middle, from, to)
}

func (p *pen) line(a, b vec, width float32, l light) { p.streak(a, b, width, l, l) }

// A box is a rectangle, by its top left corner.
type box struct{ at, size vec }

func (b box) has(p vec) bool {
	return p.X >= b.at.X && p.X < b.at.X+b.size.X && p.Y >= b.at.Y && p.Y < b.at.Y+b.size.Y
}

// panel darkens a band across the screen.
func (p *pen) panel(width, top, height float32) {
	p.fill(box{vec{Y: top}, vec{X: width, Y: height}}, shadow)
}

func (p *pen) fill(b box, l light) {
	const middle = float32(disc*cell + cell/2)
	from := b.at.Add(vec{Y: b.size.Y / 2})
	p.quad(from, from.Add(vec{X: b.size.X}), vec{Y: b.size.Y / 2}, middle, middle, l, l)
	for i := range 4 {
		p.vertices[len(p.vertices)-1-i].SrcY = cell / 2 // where the disc is solid
	}
}

// arc draws a part of a circle. Its angles are in turns, clockwise from the top.
func (p *pen) arc(at vec, radius, from, turns, width float32, l light) {
	steps := int(turns*40) + 1
	point := func(i int) vec {
		return at.Add(polar((from+turns*float32(i)/float32(steps)-0.25)*2*math.Pi, radius))
	}
	for i := range steps {
		p.line(point(i), point(i+1), width, l)
	}
}

func (p *pen) polygon(at vec, radius, angle float32, corners int, width float32, l light) {
	step := 2 * math.Pi / float32(corners)
	for i := range corners {
		p.line(at.Add(polar(angle+float32(i)*step, radius)), at.Add(polar(angle+float32(i+1)*step, radius)), width, l)
	}
}

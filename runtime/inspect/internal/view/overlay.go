package view

import (
	"math"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An Overlay is what the built-in modules add to a [Plot]. Their packages lie in a higher
// layer, and a file comes without them, so it is made from their state, by name.
type Overlay struct {
	// Parts names all that the schema has: "colliders", "grid", "paths" and "flow".
	Parts []string `json:"parts"`
	// Shapes has outlines by style. Each is a radius, and then x and y of its points: one for a disc,
	// two for a line or a capsule, and more for a polygon.
	Shapes  map[string][][]float32 `json:"shapes"`
	Rasters []Raster               `json:"rasters"`
	// Bounds holds the terrains and the grid, if there are any.
	Bounds *Box `json:"bounds"`
	// Notes say what is not drawn.
	Notes []string `json:"notes"`
}

// A Raster is the part in view of a grid. A pixel is a cell, or the first of a square of cells.
type Raster struct {
	Style   string `json:"style"`
	Columns int    `json:"columns"`
	Rows    int    `json:"rows"`
	// Place takes a pixel's column c and row r to x = [0]c + [2]r + [4] and y = [1]c + [3]r + [5].
	Place [6]float64 `json:"place"`
	// Shades has 0 for an empty pixel. Arrows, for a flow field, has 0 or one more than an index of steps.
	Shades []byte `json:"shades"`
	Arrows []byte `json:"arrows,omitempty"`
}

const (
	maxShapes  = 20_000
	rasterSide = 512
	// maxSamples bounds the pixels and the triangles that one overlay reads.
	maxSamples = 4 * rasterSide * rasterSide
)

// A vec is a place or a direction in space, and a point is one on the map.
type (
	vec   [3]float64
	point struct{ x, y float64 }
)

func (v vec) plus(o vec) vec          { return vec{v[0] + o[0], v[1] + o[1], v[2] + o[2]} }
func (v vec) times(k float64) vec     { return vec{v[0] * k, v[1] * k, v[2] * k} }
func (p point) plus(o point) point    { return point{p.x + o.x, p.y + o.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) cross(o point) float64 { return p.x*o.y - p.y*o.x }

// A sketch is an overlay that is being drawn.
type sketch struct {
	*World
	Overlay
	query    *query
	selected ecs.Entity
	// x and y are the axes of space that the map has.
	x, y            int
	box             Box
	shapes, samples int
}

// Overlay draws what a box holds, without the hidden parts. It returns nil unless the map
// is of two axes of core.Transform's position. A nil box stands for everything.
func (w *World) Overlay(search, xField, yField string, box *Box, selected ecs.Entity, hidden []string) (*Overlay, error) {
	axis := func(name string) int {
		return slices.Index([]string{"X", "Y", "Z"}, strings.TrimPrefix(name, w.short("core.Transform.Position.")))
	}
	s := &sketch{World: w, selected: selected, x: axis(xField), y: axis(yField), box: Box{-1e9, -1e9, 1e9, 1e9}}
	if s.x < 0 || s.y < 0 || s.x == s.y {
		return nil, nil
	}
	var err error
	if s.query, err = w.parse(search); err != nil {
		return nil, err
	}
	if box != nil {
		s.box = *box
	}
	s.Shapes = map[string][][]float32{}
	for _, part := range []struct {
		name, needs string
		draw        func()
	}{
		{"grid", "navigation.Route", s.drawGrid}, {"flow", "navigation.Route", s.drawFlow},
		{"colliders", "collision.Collider", s.drawColliders}, {"paths", "navigation.Route", s.drawPaths},
	} {
		if w.schema.Fragment(part.needs) == nil {
			continue
		}
		s.Parts, s.shapes = append(s.Parts, part.name), 0
		if !slices.Contains(hidden, part.name) {
			part.draw()
		}
	}
	return &s.Overlay, nil
}

func (s *sketch) project(v vec) point { return point{v[s.x], v[s.y]} }

// has reports whether the entities of the i-th table have a fragment.
func (s *sketch) has(i int, fragment string) bool {
	return slices.Contains(s.tables[i].Fragments, s.schema.Fragment(fragment))
}

func (s *sketch) note(text string) {
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

const tooMuch = "not all shapes are drawn: zoom in for the rest"

// spend reports whether n more samples may be read.
func (s *sketch) spend(n int) bool {
	if n > maxSamples-s.samples {
		s.note(tooMuch)
		return false
	}
	s.samples += n
	return true
}

// fits is false for NaN, and for what a float32 cannot hold.
func fits(v float64) bool { return math.Abs(v) <= 1e30 }

func (s *sketch) include(p point) {
	if !fits(p.x) || !fits(p.y) {
		return
	}
	if s.Bounds == nil {
		s.Bounds = &Box{p.x, p.y, p.x, p.y}
	}
	*s.Bounds = s.Bounds.with(p.x, p.y, true)
}

// shape adds an outline, if it is sound and any of it may be in view.
func (s *sketch) shape(style string, radius float64, points ...point) {
	var b Box
	for i, p := range points {
		b = b.with(p.x, p.y, i > 0)
	}
	sound := radius >= 0 && fits(radius) && fits(b.Left) && fits(b.Right) && fits(b.Bottom) && fits(b.Top)
	if !sound || b.Right+radius < s.box.Left || b.Left-radius > s.box.Right || b.Top+radius < s.box.Bottom || b.Bottom-radius > s.box.Top {
		return
	}
	if s.shapes++; s.shapes > maxShapes {
		s.note(tooMuch)
		return
	}
	numbers := append(make([]float32, 0, 1+2*len(points)), float32(radius))
	for _, p := range points {
		numbers = append(numbers, float32(p.x), float32(p.y))
	}
	s.Shapes[style] = append(s.Shapes[style], numbers)
}

// A lattice is a grid in space. u leads from one column to the next, and v from one row to the next.
type lattice struct {
	origin, u, v  vec
	columns, rows int
}

// raster adds the part of a grid that is in view, and returns it, or nil. It asks for each pixel's shade in order.
func (s *sketch) raster(style string, l lattice, shade func(column, row int) byte) *Raster {
	origin, u, v := s.project(l.origin), s.project(l.u), s.project(l.v)
	area := u.cross(v)
	if l.columns == 0 || l.rows == 0 || !fits(area) || !fits(origin.x) || !fits(origin.y) {
		return nil
	}
	if !(math.Abs(area) > 1e-3*math.Hypot(math.Hypot(l.u[0], l.u[1]), l.u[2])*math.Hypot(math.Hypot(l.v[0], l.v[1]), l.v[2])) {
		s.note("grids are not drawn from the side")
		return nil
	}
	var seen Box // in cells
	for i := range 4 {
		s.include(origin.plus(u.times(float64(i % 2 * l.columns))).plus(v.times(float64(i / 2 * l.rows))))
		corner := point{[]float64{s.box.Left, s.box.Right}[i%2] - origin.x, []float64{s.box.Bottom, s.box.Top}[i/2] - origin.y}
		seen = seen.with(corner.cross(v)/area, u.cross(corner)/area, i > 0)
	}
	left, right := within(seen.Left, l.columns), within(seen.Right+1, l.columns)
	bottom, top := within(seen.Bottom, l.rows), within(seen.Top+1, l.rows)
	if left >= right || bottom >= top {
		return nil
	}
	// The same cells are sampled while the view moves, so that the picture holds still.
	stride := (max(right-left, top-bottom)-1)/rasterSide + 1
	left, bottom = left-left%stride, bottom-bottom%stride
	r := Raster{Style: style, Columns: (right-left-1)/stride + 1, Rows: (top-bottom-1)/stride + 1}
	if !s.spend(r.Columns * r.Rows) {
		return nil
	}
	origin, u, v = origin.plus(u.times(float64(left))).plus(v.times(float64(bottom))), u.times(float64(stride)), v.times(float64(stride))
	r.Place = [6]float64{u.x, u.y, v.x, v.y, origin.x, origin.y}
	if slices.ContainsFunc(r.Place[:], func(n float64) bool { return !fits(n) }) {
		return nil
	}
	for i := range r.Columns * r.Rows {
		r.Shades = append(r.Shades, shade(left+i%r.Columns*stride, bottom+i/r.Columns*stride))
	}
	s.Rasters = append(s.Rasters, r)
	return &s.Rasters[len(s.Rasters)-1]
}

// shadeOf turns a share from 0 to 1 into a shade that is not empty.
func shadeOf(share float64) byte { return byte(1 + within(share*254, 254)) }

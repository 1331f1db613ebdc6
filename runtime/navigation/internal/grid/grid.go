// Package grid searches the cells of a map, as an agent of one size sees them.
//
// An agent that is n cells wide counts as being in the cell at its low corner, and may be in any
// cell whose clearance is at least n. So every size is a point with a margin of up to half a cell.
package grid

import (
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// MaxSize is the greatest clearance, and so the widest agent, in cells.
	MaxSize = 8
	// A Point has this many units to a cell.
	shift = 8
	unit  = 1 << shift
)

// A Cell is a column and a row.
type Cell = detmath.IVec2

// A Point is a place on the grid, in 256ths of a cell.
type Point struct{ X, Y int32 }

// Centre returns the middle of a cell.
func Centre(c Cell) Point { return Point{c.X<<shift + unit/2, c.Y<<shift + unit/2} }

// Cell returns the one that p is in.
func (p Point) Cell() Cell { return Cell{X: p.X >> shift, Y: p.Y >> shift} }

// Into returns the nearest point to p of the cells in r.
func (p Point) Into(r Rect) Point {
	return Point{min(max(p.X, r.Min.X<<shift), r.Max.X<<shift-1), min(max(p.Y, r.Min.Y<<shift), r.Max.Y<<shift-1)}
}

// DistanceSquared is in the units of a Point.
func (p Point) DistanceSquared(o Point) int64 {
	x, y := int64(p.X-o.X), int64(p.Y-o.Y)
	return x*x + y*y
}

// Outside returns the square of the distance to the box from lo to hi.
func (p Point) Outside(lo, hi Point) int64 {
	return p.DistanceSquared(Point{min(max(p.X, lo.X), hi.X), min(max(p.Y, lo.Y), hi.Y)})
}

// Toward returns o, or if that is farther than so many cells on an axis, the point that far along the way.
func (p Point) Toward(o Point, cells int32) Point {
	x, y, most := int64(o.X-p.X), int64(o.Y-p.Y), int64(cells)<<shift
	far := max(x, -x, y, -y, most)
	return Point{p.X + int32(x*most/far), p.Y + int32(y*most/far)}
}

// A Rect is the cells from Min up to, but not including, Max.
type Rect struct{ Min, Max Cell }

// Only returns the rectangle of one cell.
func Only(c Cell) Rect { return Rect{c, Cell{X: c.X + 1, Y: c.Y + 1}} }

// Has reports whether c is one of r's cells.
func (r Rect) Has(c Cell) bool {
	return c.X >= r.Min.X && c.X < r.Max.X && c.Y >= r.Min.Y && c.Y < r.Max.Y
}

// Empty reports whether r has no cells.
func (r Rect) Empty() bool { return r.Min.X >= r.Max.X || r.Min.Y >= r.Max.Y }

// Grown returns r with more cells on its low and its high sides, but none beyond a map of that size.
func (r Rect) Grown(low, high int32, size Cell) Rect {
	return Rect{r.Min.Sub(Cell{X: low, Y: low}).Clamp(Cell{}, size), r.Max.Add(Cell{X: high, Y: high}).Clamp(Cell{}, size)}
}

// Steps are the eight moves. The straight ones come first, and Steps[i^1] undoes Steps[i].
var Steps = [8]Cell{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}}

// A View is the map for agents of one radius.
type View struct {
	nd.Grid
	Cells ecs.ReadOnly[nd.Cell]
	// Width is the agents', in whole cells.
	Width uint8
	// Margin is how far they reach beyond their point, in its units.
	Margin int32
}

// NewView takes a radius of over MaxSize/2 cells for that much.
func NewView(g nd.Grid, cells ecs.ReadOnly[nd.Cell], radius float32) View {
	reach := min(max(detmath.ToInt[int32](float32(nd.Usable(radius)/g.CellSize)*unit), 4), MaxSize*unit/2)
	width := nd.Width(g, radius)
	return View{Grid: g, Cells: cells, Width: uint8(width), Margin: reach - (width-1)*unit/2}
}

// Narrowed returns the view of an agent that is a little under one cell wide.
func (v *View) Narrowed() View {
	return View{Grid: v.Grid, Cells: v.Cells, Width: 1, Margin: unit / 3}
}

// Point returns that of an agent at a place. One that is far off the map is brought to just outside it.
func (v *View) Point(place detmath.Vec2) Point {
	p := place.Sub(v.Origin).Div(v.CellSize).Scale(unit)
	axis := func(x float32, cells int32) int32 {
		return min(max(detmath.ToInt[int32](x), -unit), (cells+1)<<shift) - v.offset()
	}
	return Point{axis(p.X, v.Size.X), axis(p.Y, v.Size.Y)}
}

// Place undoes Point.
func (v *View) Place(p Point) detmath.Vec2 {
	return detmath.Vec2{X: float32(p.X + v.offset()), Y: float32(p.Y + v.offset())}.Scale(float32(v.CellSize / unit)).Add(v.Origin)
}

func (v *View) offset() int32 { return int32(v.Width-1) * unit / 2 }

// Cost returns that of a cell, or 0 if the agents cannot be in it.
func (v *View) Cost(c Cell) int32 {
	if uint32(c.X) >= uint32(v.Size.X) || uint32(c.Y) >= uint32(v.Size.Y) {
		return 0
	}
	if cell := v.Cells[c.Y*v.Size.X+c.X]; cell.Clearance >= v.Width {
		return int32(cell.Cost)
	}
	return 0
}

// Open reports whether the agents can be in a cell.
func (v *View) Open(c Cell) bool { return v.Cost(c) != 0 }

// Clear moves a point within its open cell until its margin touches no wall.
func (v *View) Clear(p Point) Point {
	c := p.Cell()
	centre, room := Centre(c), unit/2-v.Margin
	inner := Point{min(max(p.X, centre.X-room), centre.X+room), min(max(p.Y, centre.Y-room), centre.Y+room)}
	if inner == p {
		return p
	}
	over := Cell{X: p.X - inner.X, Y: p.Y - inner.Y}
	side := over.Sign()
	wallX, wallY := !v.Open(Cell{X: c.X + side.X, Y: c.Y}), !v.Open(Cell{X: c.X, Y: c.Y + side.Y})
	if !wallX && !wallY && !v.Open(c.Add(side)) {
		wallX = over.Abs().X < over.Abs().Y
		wallY = !wallX
	}
	if wallX {
		p.X = inner.X
	}
	if wallY {
		p.Y = inner.Y
	}
	return p
}

// Scratch is room for one search at a time. It keeps nothing from one to the next.
type Scratch struct {
	Search Search
	Trail  Trail
	Heap   Heap
}

// Reset makes it a resource.
func (*Scratch) Reset() {}

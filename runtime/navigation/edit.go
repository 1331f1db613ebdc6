package navigation

import (
	"math"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/views"
)

func (systems) FitBuffers(s views.FitBuffersSystem) {
	world := (*schedule.System)(s.System).World()
	for _, name := range [...]string{"navigation.Cells", "navigation.Covers", "navigation.Surveys", "navigation.Fields", "navigation.Pages", "navigation.Buckets"} {
		world.RefitBuffer(name)
	}
}

func (systems) LoadMap(s views.LoadMapSystem) {
	layout, costs, cells := nd.DefaultLayout(), s.MapCosts(), s.ReadCells()
	if given := s.MapLayout(); len(given) > 0 {
		layout = given[0]
	}
	size := layout.Size
	if int64(len(cells)) != int64(size.X)*int64(size.Y) || len(costs) != 0 && len(costs) != len(cells) {
		panic("navigation: the world's map does not fit its buffers: give it with navigation.WithMap")
	}
	*s.Grid() = nd.Grid{Size: size, Origin: layout.Origin, CellSize: layout.CellSize, Up: layout.Up, Version: 1}
	for y := size.Y - 1; y >= 0; y-- {
		for x := size.X - 1; x >= 0; x-- {
			i, cell := int(y*size.X+x), nd.Cell{Cost: 1}
			if len(costs) > 0 {
				cell.Cost = costs[i]
			}
			if cell.Cost != 0 {
				cell.Clearance = clearance(cells, size, x, y)
			}
			s.SetCellsCell(i, cell)
		}
	}
}

// clearance returns that of an open cell, from those of the cells on its high sides.
func clearance(cells ecs.ReadOnly[nd.Cell], size grid.Cell, x, y int32) uint8 {
	if x == size.X-1 || y == size.Y-1 {
		return 1
	}
	i := y*size.X + x
	return 1 + min(cells[i+1].Clearance, cells[i+size.X].Clearance, cells[i+size.X+1].Clearance, grid.MaxSize-1)
}

func (systems) EditGrid(s views.EditGridSystem) {
	g := s.Grid()
	g.Changed = false
	e := editor{s, g, s.ReadCells(), s.ReadCovers()}
	for _, paint := range s.PaintEvents() {
		e.paint(paint)
	}
	// Covering comes before uncovering, so that a cell which stays covered does not change.
	for r := range s.Rows() {
		now := footprint(g, nd.OnPlane(g.Up, r.TransformPosition()), r.ObstacleHalfSize())
		switch old, placed := r.Footprint(); {
		case !placed:
			e.cover(now, 1)
			s.AddFootprint(r.Entity(), now)
		case old != now:
			e.cover(now, 1)
			e.cover(old, -1)
			r.SetFootprint(now)
		}
	}
	for r := range s.Cleared().Rows() {
		e.cover(r.Footprint(), -1)
		r.SetFootprint(nd.Footprint{})
		s.RemoveFootprint(r.Entity())
	}
	for _, old := range s.RemovedFootprint() {
		e.cover(old, -1)
	}
	if g.Changed {
		g.Version = max(g.Version+1, 1)
	}
}

// footprint returns the cells that a box overlaps by more than rounding could account for.
func footprint(g *nd.Grid, centre, half detmath.Vec2) nd.Footprint {
	if !centre.IsFinite() || !(half.X > 0 && half.Y > 0) {
		return nd.Footprint{}
	}
	axis := func(centre, half, origin float32, cells int32) (lo, hi int32) {
		middle, reach := float32((centre-origin)/g.CellSize), float32(half/g.CellSize)
		reach = max(reach-1.0/64, float32(reach/2))
		lo, hi = detmath.ToInt[int32](math.Floor(float64(middle-reach))), detmath.ToInt[int32](math.Ceil(float64(middle+reach)))
		return min(max(lo, 0), cells), min(max(hi, 0), cells)
	}
	var f nd.Footprint
	f.Min.X, f.Max.X = axis(centre.X, half.X, g.Origin.X, g.Size.X)
	f.Min.Y, f.Max.Y = axis(centre.Y, half.Y, g.Origin.Y, g.Size.Y)
	return f
}

// An editor changes cells, and keeps what depends on them in step.
type editor struct {
	s      views.EditGridSystem
	grid   *nd.Grid
	cells  ecs.ReadOnly[nd.Cell]
	covers ecs.ReadOnly[uint16]
}

func (e editor) paint(p nd.Paint) {
	size := e.grid.Size
	r := grid.Rect{Min: p.Min.Min(p.Max), Max: p.Min.Max(p.Max).Min(size)}.Grown(0, 1, size)
	changed := false
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if i := int(y*size.X + x); e.cells[i].Cost != p.Cost {
				e.s.SetCellsCell(i, nd.Cell{Cost: p.Cost, Clearance: e.cells[i].Clearance})
				changed = true
			}
		}
	}
	if changed {
		e.update(r)
	}
}

func (e editor) cover(f nd.Footprint, by int16) {
	r := grid.Rect{Min: f.Min, Max: f.Max}.Grown(0, 0, e.grid.Size)
	changed := false
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			i := int(y*e.grid.Size.X + x)
			old := e.covers[i]
			e.s.SetCoversCell(i, old+uint16(by))
			changed = changed || old == 0 || old+uint16(by) == 0
		}
	}
	if changed {
		e.update(r)
	}
}

// update follows a change of some cells.
func (e editor) update(changed grid.Rect) {
	size := e.grid.Size
	r := changed.Grown(grid.MaxSize-1, 0, size)
	for y := r.Max.Y - 1; y >= r.Min.Y; y-- {
		for x := r.Max.X - 1; x >= r.Min.X; x-- {
			i := int(y*size.X + x)
			cell := nd.Cell{Cost: e.cells[i].Cost}
			if cell.Cost != 0 && e.covers[i] == 0 {
				cell.Clearance = clearance(e.cells, size, x, y)
			}
			if cell != e.cells[i] {
				e.s.SetCellsCell(i, cell)
			}
		}
	}
	e.grid.Changed = true

	// A cell on a sector's border is part of the portals of the next sector too.
	r, count := r.Grown(1, 1, size), sectors.Count(size)
	touched := grid.Rect{Min: r.Min.FloorDiv(sectors.Side), Max: sectors.Count(r.Max)}
	for y := touched.Min.Y; y < touched.Max.Y; y++ {
		for x := touched.Min.X; x < touched.Max.X; x++ {
			e.s.SetSurveysCell(int(y*count.X+x), 0)
		}
	}
	// The portals on a sector's low sides are in its neighbours' pages.
	touched = touched.Grown(1, 0, count)
	table := pageTable{e.s.Pages(), e.s.Buckets()}
	for i, f := range e.s.ReadFields()[:e.s.Work().Fields] {
		if f.Size != 0 && !f.Stale && table.covers(uint32(i), touched, count.X) {
			f.Stale = true
			e.s.SetFieldsCell(i, f)
		}
	}
}

// Package sectors cuts the grid into squares, and finds what a search across the map needs of each.
//
//	sector ──▶ regions: its connected parts ──▶ components: the regions that any path connects
//	   └─────▶ portals on its four sides ──survey──▶ the way from each cell to each portal
//
// All of it is a function of the cells alone, so it is a cache that no result depends on.
package sectors

import (
	"math"
	"slices"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
)

// Count returns how many sectors a map has on each axis.
func Count(size grid.Cell) grid.Cell {
	return size.Add(grid.Cell{X: Side - 1, Y: Side - 1}).FloorDiv(Side)
}

// Around returns the cells of the sector that has c, which is on the map.
func Around(c grid.Cell) grid.Rect {
	corner := grid.Cell{X: c.X &^ (Side - 1), Y: c.Y &^ (Side - 1)}
	return grid.Rect{Min: corner, Max: corner.Add(grid.Cell{X: Side, Y: Side})}
}

// Graphs has a Graph for each width that was asked for. It keeps a copy of the cells, so that
// after a change, a rollback or a restore it works only on the sectors that differ.
type Graphs struct {
	byWidth [grid.MaxSize]Graph
	size    grid.Cell
	cells   []nd.Cell
	// version is the grid's that cells is known to equal, or 0.
	version uint32
}

// Reset has the cells compared at the next use.
func (gs *Graphs) Reset() { gs.version = 0 }

// For returns the graph of a view.
func (gs *Graphs) For(v *grid.View) *Graph {
	if gs.version != v.Version {
		gs.compare(v)
	}
	g := &gs.byWidth[v.Width-1]
	if !g.current {
		g.update(v)
	}
	return g
}

func (gs *Graphs) compare(v *grid.View) {
	if gs.size != v.Size {
		*gs = Graphs{size: v.Size, cells: slices.Clone(v.Cells)}
	}
	gs.version = v.Version
	const run = 256 // cells that one memory comparison passes over
	for lo := 0; lo < len(gs.cells); lo += run {
		old, now := gs.cells[lo:], v.Cells[lo:]
		if len(old) >= run && *(*[run]nd.Cell)(old) == *(*[run]nd.Cell)(now) {
			continue
		}
		for i := range min(run, len(old)) {
			if at := int32(lo + i); old[i] != now[i] {
				old[i] = now[i]
				gs.outdate(grid.Cell{X: at % v.Size.X, Y: at / v.Size.X})
			}
		}
	}
}

// outdate marks a cell's sector, and those whose portals it may be part of.
func (gs *Graphs) outdate(c grid.Cell) {
	for i := range gs.byWidth {
		g := &gs.byWidth[i]
		if g.sectors == nil {
			continue
		}
		g.current = false
		for _, step := range grid.Steps[:4] {
			g.outdated[g.Index(c.Add(step).Clamp(grid.Cell{}, gs.size.Sub(grid.Cell{X: 1, Y: 1})))] = true
		}
	}
}

// A Graph is the sectors for one width of agent.
type Graph struct {
	// Built counts the times that a sector was labelled or surveyed.
	Built int

	count    grid.Cell
	sectors  []Sector
	outdated []bool
	current  bool
	// components has, for each region, the least region that it is connected with.
	components []int32
}

// Index returns that of the sector with a cell of the map.
func (g *Graph) Index(c grid.Cell) int32 { return c.Y/Side*g.count.X + c.X/Side }

// Sector returns one whose ways may not be known yet.
func (g *Graph) Sector(i int32) *Sector { return &g.sectors[i] }

// Surveyed returns a sector with its ways.
func (g *Graph) Surveyed(v *grid.View, i int32) *Sector {
	s := &g.sectors[i]
	if !s.surveyed {
		s.survey(v, g.corner(i))
		g.Built++
	}
	return s
}

func (g *Graph) corner(i int32) grid.Cell {
	return grid.Cell{X: i % g.count.X * Side, Y: i / g.count.X * Side}
}

// Sides returns the two sectors that a portal joins, or did once.
func (g *Graph) Sides(id int32) [2]int32 {
	if id%Slots < Slots/2 {
		return [2]int32{id / Slots, id/Slots + 1}
	}
	return [2]int32{id / Slots, id/Slots + g.count.X}
}

// Near returns a cell within one of a portal's.
func (g *Graph) Near(id int32) grid.Cell {
	if slot := id % Slots; slot >= Slots/2 {
		return g.corner(id / Slots).Add(grid.Cell{X: 2*slot - Side, Y: Side})
	}
	return g.corner(id / Slots).Add(grid.Cell{X: Side, Y: id % Slots * 2})
}

func (g *Graph) update(v *grid.View) {
	if g.sectors == nil {
		g.count = Count(v.Size)
		n := int(g.count.X * g.count.Y)
		g.sectors, g.outdated, g.components = make([]Sector, n), slices.Repeat([]bool{true}, n), make([]int32, 0, 2*n+64)
	}
	var t tile
	for i := range int32(len(g.sectors)) {
		if !g.outdated[i] {
			continue
		}
		s, corner := &g.sectors[i], g.corner(i)
		t.read(v, corner)
		s.label(&t)
		s.Portals = s.Portals[:0]
		s.addPortals(v, corner.Add(grid.Cell{X: Side - 1}), grid.Cell{X: 1}, i*Slots)
		s.addPortals(v, corner.Add(grid.Cell{Y: Side - 1}), grid.Cell{Y: 1}, i*Slots+Slots/2)
		s.addPortals(v, corner, grid.Cell{X: -1}, (i-1)*Slots)
		s.addPortals(v, corner, grid.Cell{Y: -1}, (i-g.count.X)*Slots+Slots/2)
		s.reserve()
		g.outdated[i] = false
		g.Built++
	}
	g.connect()
	g.current = true
}

// connect finds the components by union-find.
func (g *Graph) connect() {
	parents := g.components[:0]
	root := func(i int32) int32 {
		for ; parents[i] != i; i = parents[i] {
			parents[i] = parents[parents[i]]
		}
		return i
	}
	for i := range int32(len(g.sectors)) {
		s := &g.sectors[i]
		s.first = int32(len(parents))
		for r := range int32(s.regions) {
			parents = append(parents, s.first+r)
		}
		for _, p := range s.Portals {
			if p.ID/Slots < i {
				a, b := root(g.region(p.At)), root(g.region(p.Across))
				parents[max(a, b)] = min(a, b)
			}
		}
	}
	for i, parent := range parents {
		parents[i] = parents[parent]
	}
	g.components = parents
}

func (g *Graph) region(c grid.Cell) int32 {
	s := &g.sectors[g.Index(c)]
	return s.first + int32(s.Region(c)) - 1
}

// Any stands for every component.
const Any = -1

// Component returns a number that two open cells share if a path joins them.
func (g *Graph) Component(c grid.Cell) int32 { return g.components[g.region(c)] }

// Nearest returns the open cell of a component whose centre is nearest to the box from lo to hi, and the steps that finding it took.
func (g *Graph) Nearest(lo, hi grid.Point, component int32) (cell grid.Cell, steps int, found bool) {
	const sectorsPerStep, stepsPerScan = 4, 12
	last := g.count.Sub(grid.Cell{X: 1, Y: 1})
	p := grid.Point{X: (lo.X + hi.X) / 2, Y: (lo.Y + hi.Y) / 2}
	middle, least, tried := p.Cell().FloorDiv(Side).Clamp(grid.Cell{}, last), int64(math.MaxInt64), 0
	wanted := func(c int32) bool { return component == Any || c == component }
	// try reports whether a sector is near enough to matter.
	try := func(at grid.Cell) bool {
		cells := Around(at.Scale(Side))
		if !at.In(g.count) || p.Into(cells).Outside(lo, hi) >= least {
			return false
		}
		tried++
		s := &g.sectors[at.Y*g.count.X+at.X]
		components := g.components[s.first:][:s.regions]
		if !slices.ContainsFunc(components, wanted) {
			return true
		}
		steps += stepsPerScan
		for i, region := range &s.labels {
			c := cells.Min.Add(grid.Cell{X: int32(i % Side), Y: int32(i / Side)})
			if distance := grid.Centre(c).Outside(lo, hi); distance < least && region != 0 && wanted(components[region-1]) {
				cell, least, found = c, distance, true
			}
		}
		return true
	}
	for ring, near := int32(1), try(middle); near; ring++ {
		near = false
		for i := -ring; i < ring; i++ {
			for _, offset := range [4]grid.Cell{{X: i, Y: -ring}, {X: ring, Y: i}, {X: -i, Y: ring}, {X: -ring, Y: -i}} {
				near = try(middle.Add(offset)) || near
			}
		}
	}
	return cell, steps + tried/sectorsPerStep, found
}

package view

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// This file and flow.go draw the module navigation. schema/modules/navigation.yaml describes what they read.

// A ground is the module's grid.
type ground struct {
	lattice
	// second is the axis of space that is Y in the ground plane.
	second int
	cells  func(i int) loose
}

func (w *World) ground() ground {
	grid := w.singleton("navigation.Grid")
	g, size := ground{second: 1}, grid.get("CellSize").float()
	if grid.get("Up").is("Y") {
		g.second = 2
	}
	g.origin = g.inSpace(grid.get("Origin"), vec{})
	g.u[0], g.v[g.second] = size, size
	cells, n := w.listReader("navigation.Cells")
	if columns, rows := grid.get("Size").get("X").index(), grid.get("Size").get("Y").index(); int64(columns)*int64(rows) == int64(n) {
		g.columns, g.rows = columns, rows
	}
	g.cells = cells
	return g
}

// inSpace returns a place of the ground plane, as high as level.
func (g ground) inSpace(place loose, level vec) vec {
	level[0], level[g.second] = place.get("X").float(), place.get("Y").float()
	return level
}

// cost returns that of a cell, or 0 if agents of a width cannot be in it.
func (g ground) cost(c cell, width int) int {
	if c.x < 0 || c.y < 0 || c.x >= g.columns || c.y >= g.rows {
		return 0
	}
	if v := g.cells(c.y*g.columns + c.x); v.get("Clearance").index() >= width {
		return min(v.get("Cost").index(), 255)
	}
	return 0
}

// drawGrid leaves ground of cost 1 nearly clear, and gives walls and obstacles the full shade.
func (s *sketch) drawGrid() {
	g := s.ground()
	s.raster("grid", g.lattice, func(column, row int) byte {
		cost := g.cost(cell{column, row}, 1)
		if cost == 0 {
			return 255
		}
		return shadeOf(math.Log2(float64(cost)) / 9)
	})
}

// agents returns those that the search matches.
func (s *sketch) agents() (agents []ecs.Entity) {
	for i := range s.tables {
		if s.has(i, "core.Transform") && s.has(i, "navigation.Route") {
			agents = append(agents, s.matches(s.query, i)...)
		}
	}
	return agents
}

// drawPaths draws all that the state has of a path: the line to the next waypoint, and where the walk ends.
func (s *sketch) drawPaths() {
	g := s.ground()
	transform, agent, routes := s.fragmentReader("core.Transform"), s.fragmentReader("navigation.Agent"), s.fragmentReader("navigation.Route")
	path := func(e ecs.Entity, leg, rest string) {
		at, route := transform(e).get("Position").vec(), routes(e)
		if !route.get("Status").is("Moving") {
			return
		}
		waypoint, end := s.project(g.inSpace(route.get("Waypoint"), at)), s.project(g.inSpace(route.get("End"), at))
		s.shape(leg, 0, s.project(at), waypoint)
		if end != waypoint && rest != "" {
			s.shape(rest, 0, waypoint, end)
		}
		s.shape("goal", 0, end)
	}
	path(s.selected, "chosenLeg", "chosenRest")
	for _, e := range s.agents() {
		s.shape("agent", agent(e).get("Radius").float(), s.project(transform(e).get("Position").vec()))
		path(e, "leg", "")
	}
}

// chosenField returns the flow field that the selected agent follows, or else that which most of the search's agents do, or -1.
func (s *sketch) chosenField() int {
	routes := s.fragmentReader("navigation.Route")
	fieldOf := func(e ecs.Entity) int {
		if route := routes(e); route.get("Status").is("Moving") && route.get("Left").bits() != 0 {
			return route.get("Field").index()
		}
		return -1
	}
	if routes(s.selected).exists() {
		return fieldOf(s.selected)
	}
	followers, chosen := map[int]int{}, -1
	for _, e := range s.agents() {
		if field := fieldOf(e); field >= 0 {
			if followers[field]++; followers[field] > followers[chosen] {
				chosen = field
			}
		}
	}
	return chosen
}

func (s *sketch) drawFlow() {
	f := s.flowOf(s.chosenField())
	if f == nil {
		return
	}
	// An agent that is wider than a cell counts as being in the one at its low corner.
	l := f.lattice
	l.origin = l.origin.plus(l.u.plus(l.v).times(float64(f.width-1) / 2))
	var arrows []byte
	r := s.raster("flow", l, func(column, row int) byte {
		cost, arrow := f.at(cell{column, row})
		arrows = append(arrows, arrow)
		if cost == unreached {
			return 0
		}
		return shadeOf(float64(cost) / float64(f.greatest))
	})
	if r != nil {
		r.Arrows = arrows
	}
}

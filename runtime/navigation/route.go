package navigation

import (
	"math"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/views"
)

// These are distances in cells.
const (
	// farSight is how near a goal is looked for at each waypoint. A farther one is looked for when the order or the grid is new.
	farSight = 96
	// nearSight is how far an agent that walks straight to its goal checks its way.
	nearSight = 16
	// approach is how far around the goal's sector an agent searches the cells themselves.
	approach = sectors.Side / 2
)

// plan gives an agent its next waypoint, or leaves it the last one and notes that it needs a field.
func (p *planner) plan(r views.PlanRow, maySearch bool) {
	p.spend(stepsPerAgent)
	route, agent, position := r.Route(), r.Agent(), r.TransformPosition()
	place, known := nd.OnPlane(p.view.Up, position), route.Unreachable
	route.Need, route.Wait = nd.NeedNothing, math.MaxFloat32
	if p.view.Size.X > 0 && (route.Buried || route.Status == nd.StatusMoving || route.Status == nd.StatusStranded) {
		p.view = grid.NewView(p.view.Grid, p.view.Cells, agent.Radius)
		if !p.onCourse(&route, place) {
			p.guide(&route, place, maySearch)
			route.Turn = float32(route.Waypoint.Distance(place) / 3)
		}
		// It asks again just after the turn, or in about a second. Agents differ, so that an army does not ask all at once.
		route.Wait = 0.75 + float32(float32(r.Entity().Index()%16)/32)
		if due := (route.Waypoint.Distance(place) - float32(route.Turn*0.75)) / nd.Usable(agent.Speed); due < route.Wait && !route.Direct {
			route.Wait = due
		}
	}
	if route.Unreachable && !known {
		p.s.EmitUnreachable(nd.Unreachable{Agent: r.Entity(), Nearest: nd.InSpace(p.view.Up, route.End, position)})
	}
	r.SetRoute(route)
}

// onCourse reports whether an agent's waypoint is still some way ahead, and in sight.
func (p *planner) onCourse(route *nd.Route, place detmath.Vec2) bool {
	v := &p.view
	if route.Version == 0 || route.Direct || route.Buried || route.Waypoint.Distance(place) <= max(route.Turn, v.CellSize) {
		return false
	}
	at := v.Point(place)
	return p.sight(at, at.Toward(v.Point(route.Waypoint), nearSight), math.MaxInt32)
}

// guide tries the cheapest means first: a straight line, a search near the goal, and then the goal's field.
func (p *planner) guide(route *nd.Route, place detmath.Vec2, maySearch bool) {
	v := &p.view
	at, to := v.Point(place), v.Point(route.To)
	if route.Buried || !v.Open(at.Cell()) {
		p.escape(route, place)
		return
	}
	at, end := v.Clear(at), to
	checked := route.Version == v.Version
	route.Planned, route.Version = route.To, v.Version
	open := v.Open(to.Cell())
	if open {
		end = v.Clear(to)
		if p.straight(at, end, checked && route.Direct && !route.Unreachable, !checked) {
			p.setEnd(route, end, to, false)
			route.Direct, route.Left = true, 0
			return
		}
	}

	p.graph = p.graphs.For(v)
	component := p.graph.Component(at.Cell())
	cutOff := !open || p.graph.Component(to.Cell()) != component
	if cutOff {
		cell, _ := p.nearest(to, to, component)
		end = v.Clear(to.Into(grid.Only(cell)))
	}
	left := route.End.Distance(route.To)
	p.setEnd(route, end, to, cutOff)
	if side, found := p.openSide(route, component); found {
		end, route.End, route.Exact, route.Unreachable = side, v.Place(side), false, false
	}
	switch {
	case route.Status == nd.StatusStranded: // it sets out again once this is false
		route.Unreachable = route.Unreachable && route.End.Distance(route.To) > left-float32(v.CellSize/2)
	case cutOff && p.straight(at, end, false, !checked):
		route.Direct, route.Left = true, 0
	case p.nearby(route, at, end):
	case !p.byField(route, at, end.Cell(), maySearch):
		route.Need, route.Version = nd.NeedField, 0 // meanwhile it walks on as it did
	}
}

// openSide returns a place within reach of the obstacle that an agent chases, if it cannot get to the side that faces it.
func (p *planner) openSide(route *nd.Route, component int32) (side grid.Point, found bool) {
	if !route.Unreachable || route.Given.Order != nd.OrderChase {
		return side, false
	}
	half, solid := p.s.ObstacleHalfSize(route.Given.Target)
	if !solid || !(half.X > 0 && half.Y > 0) {
		return side, false
	}
	v, lo, hi := &p.view, route.Seen.Sub(half), route.Seen.Add(half)
	cell, _ := p.nearest(v.Point(lo), v.Point(hi), component)
	place := v.Place(grid.Centre(cell))
	edge := detmath.Vec2{X: min(max(place.X, lo.X), hi.X), Y: min(max(place.Y, lo.Y), hi.Y)}
	return grid.Centre(cell), place.Distance(edge) < route.Reach
}

func (p *planner) nearest(lo, hi grid.Point, component int32) (grid.Cell, bool) {
	cell, steps, found := p.graphs.For(&p.view).Nearest(lo, hi, component)
	p.spend(steps)
	return cell, found
}

// setEnd counts a goal as reachable if only the agent's own width keeps it from there, or it can come within its reach.
func (p *planner) setEnd(route *nd.Route, end, to grid.Point, cutOff bool) {
	v := &p.view
	route.End, route.Exact, route.Unreachable = route.To, end == to, false
	if !route.Exact {
		route.End = v.Place(end)
	}
	if cutOff {
		reach := route.Reach
		if i := nd.CellIndex(v.Grid, nd.CellAt(v.Grid, route.To)); i >= 0 && v.Cells[i].Clearance != 0 && !v.Open(to.Cell()) {
			reach += float32(float32(v.Width) * 0.75 * v.CellSize)
		}
		route.Unreachable = route.End.Distance(route.To) > reach
	}
}

// straight reports whether to walk straight to the end. No way is cheaper than a line over cells of cost 1.
func (p *planner) straight(at, end grid.Point, wasClear, isNew bool) bool {
	if wasClear {
		return p.sight(at, at.Toward(end, nearSight), grid.Cheapest)
	}
	return (isNew || at.Toward(end, farSight) == end) && p.sight(at, end, grid.Cheapest)
}

// slim returns the view with the square that fits inside an agent's disc. What that misses, the disc slides past.
func (p *planner) slim() grid.View {
	v := p.view
	v.Margin = max(v.Margin*2/3, 2)
	return v
}

func (p *planner) sight(a, b grid.Point, mean int64) bool {
	v := p.slim()
	clear, steps := v.Sight(a, b, mean)
	p.spend(steps)
	return clear
}

// shortcut returns the cell of the scratch trail to walk straight to.
func (p *planner) shortcut(at grid.Point) int {
	v, t := p.slim(), &p.scratch.Trail
	i, steps := t.Shortcut(&v, at, 0, len(t.Cells)-1)
	p.spend(steps)
	return i
}

// nearby searches the cells around the end, and reports whether it found a way. It does from anywhere in the end's region.
func (p *planner) nearby(route *nd.Route, at, end grid.Point) bool {
	v, search, t := &p.view, &p.scratch.Search, &p.scratch.Trail
	window := sectors.Around(end.Cell()).Grown(approach, approach, v.Size)
	if !window.Has(at.Cell()) {
		return false
	}
	found := search.Run(v, window, at.Cell(), end.Cell(), math.MaxInt32)
	p.spend(search.Steps)
	if found {
		search.Trace(v, t)
		i := p.shortcut(at)
		route.Waypoint, route.Direct, route.Left = v.Place(grid.Centre(t.Cells[i])), i == len(t.Cells)-1, 0
	}
	return found
}

// byField takes a waypoint from the goal's field. It reports whether that field needs no more work for this agent.
func (p *planner) byField(route *nd.Route, at grid.Point, goal grid.Cell, maySearch bool) bool {
	field, found := p.fieldFor(goal, route.Field)
	// A stale field serves for a second from its start, so that a grid which keeps changing does not keep it empty.
	expired := found && p.fields[field].Stale && p.tick-p.fields[field].Started >= uint64(p.s.TickRate())
	if maySearch && (expired || !found) {
		if found {
			p.release(field)
		} else {
			field = p.newField()
		}
		p.start(field, goal)
		found, expired, route.Left = true, false, 0
	}
	if !found {
		return false
	}
	if f := p.fields[field]; f.Used != p.tick {
		f.Used = p.tick
		p.s.SetFieldsCell(int(field), f)
	}
	if route.Field != field {
		route.Field, route.Left = field, 0
	}
	if maySearch && !p.reaches(field, at.Cell()) {
		p.work.Searching, p.work.Field, p.work.From = true, field, at.Cell()
		p.extend()
	}
	if !p.reaches(field, at.Cell()) {
		return false
	}
	p.descend(route, at, goal, field)
	return !expired
}

// descend takes the next waypoint from a field that reaches the agent.
func (p *planner) descend(route *nd.Route, at grid.Point, goal grid.Cell, field uint16) {
	v, t := &p.view, &p.scratch.Trail
	total := p.follow(field, at.Cell(), goal)
	i := p.shortcut(at)
	left := uint32(max(int64(total)-t.Costs[i]/sectors.Quarter, 1))
	// Costs through portals are only near the true ones, so two places could each lead to the other. Keeping
	// a better waypoint until it is reached or hidden rules that out.
	if old := v.Point(route.Waypoint); route.Left != 0 && route.Left < left && old.Cell().Chebyshev(at.Cell()) > 1 && p.sight(at, old, math.MaxInt32) {
		return
	}
	route.Waypoint, route.Direct, route.Left = v.Place(grid.Centre(t.Cells[i])), false, left
}

package navigation

import (
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
)

// wayOut is how many cells away an agent in a passage that is too narrow for it looks for room.
const wayOut = 32

// escape leads an agent to where it fits: out of a wall by the shortest line, and out of a narrow place as a small agent would walk.
func (p *planner) escape(route *nd.Route, place detmath.Vec2) {
	find := p.squeezeOut
	if route.Buried {
		find = p.digOut
	}
	waypoint, found := find(place)
	if !found {
		route.Waypoint, route.End, route.Exact, route.Unreachable = place, place, false, route.Status != nd.StatusIdle
		return
	}
	route.Waypoint, route.Direct, route.Version, route.Left = waypoint, false, 0, 0
	route.Unreachable = route.Unreachable && (route.Buried || route.Status != nd.StatusStranded)
}

func (p *planner) digOut(place detmath.Vec2) (waypoint detmath.Vec2, found bool) {
	at := p.view.Point(place)
	cell, found := p.nearest(at, at, sectors.Any)
	return p.view.Place(grid.Centre(cell)), found
}

func (p *planner) squeezeOut(place detmath.Vec2) (waypoint detmath.Vec2, found bool) {
	v, narrow, search, t := &p.view, p.view.Narrowed(), &p.scratch.Search, &p.scratch.Trail
	at, corner := narrow.Point(place), grid.Cell{X: 1, Y: 1}.Scale(int32(v.Width-1)/2)
	from := at.Into(grid.Rect{Max: v.Size}).Cell()
	found = search.Flood(&narrow, grid.Only(from).Grown(wayOut, wayOut, v.Size), from, func(c grid.Cell) bool { return v.Open(c.Sub(corner)) })
	p.spend(search.Steps)
	if !found {
		return place, false
	}
	search.Trace(&narrow, t)
	i, steps := t.Shortcut(&narrow, at, 0, len(t.Cells)-1)
	p.spend(steps)
	if i < len(t.Cells)-1 {
		return narrow.Place(grid.Centre(t.Cells[i])), true
	}
	return v.Place(grid.Centre(search.End.Sub(corner))), true
}

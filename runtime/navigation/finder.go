package navigation

import (
	"math"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
)

// A Query asks for a path.
type Query struct {
	From, To detmath.Vec3
	Radius   float32
	// Steps is the most cells to expand. 0 means no limit.
	Steps int
}

// A Path is the answer to a [Query]. Its slices are valid until the Finder's next search.
type Path struct {
	// Reached says that it ends at the goal. Otherwise it ends at the nearest cell to that which the search reached.
	Reached bool
	// OutOfSteps says that the search stopped at the query's limit, so the goal may yet be reachable.
	OutOfSteps bool
	// Cells is the path as it was found. For an agent that is wider than a cell, each is that of its low corner.
	Cells []detmath.IVec2
	// Cost is that of Cells. A step costs its length in cells times the mean cost of its two cells.
	Cost float64
	// Points is the path smoothed, from start to end, at the height of the start.
	Points []detmath.Vec3
	// Steps is how many cells the search expanded.
	Steps int
}

// A Finder finds shortest paths. Its zero value is ready, and it can be a game's resource.
// It allocates nothing once it has grown, and no result depends on what it found before.
type Finder struct {
	search grid.Search
	trail  grid.Trail
	points []detmath.Vec3
}

// Reset makes it a resource.
func (*Finder) Reset() {}

// Find searches a world's Grid and Cells, which are loaded by its first step. From a start in a wall or off the map, the
// path first leads to the nearest open cell. It is empty if there is none, or if a position is not finite.
func (f *Finder) Find(g nd.Grid, cells ecs.ReadOnly[nd.Cell], q Query) Path {
	if g.Version == 0 {
		panic("navigation: the map is not loaded yet: step the world once before finding a path")
	}
	if !q.From.IsFinite() || !q.To.IsFinite() {
		return Path{}
	}
	f.points = append(f.points[:0], q.From)
	goal := nd.OnPlane(g.Up, q.To)
	if g.Size.X == 0 {
		f.points = append(f.points, nd.InSpace(g.Up, goal, q.From))
		return Path{Reached: true, Points: f.points, Cost: float64(goal.Distance(nd.OnPlane(g.Up, q.From)) / g.CellSize)}
	}
	v := grid.NewView(g, cells, q.Radius)
	from, to := v.Point(nd.OnPlane(g.Up, q.From)), v.Point(goal)
	start, found := nearestOpen(&v, from)
	if !found {
		return Path{}
	}
	if q.Steps <= 0 {
		q.Steps = math.MaxInt32
	}
	reached := f.search.Run(&v, grid.Rect{Max: g.Size}, start, to.Cell(), q.Steps)
	f.search.Trace(&v, &f.trail)

	add := func(p grid.Point) { f.points = append(f.points, nd.InSpace(g.Up, v.Place(p), q.From)) }
	at := v.Clear(from.Into(grid.Only(start)))
	if at != from {
		add(at)
	}
	at = f.smooth(&v, at, add)
	end := v.Clear(to.Into(grid.Only(f.search.End)))
	if centre := grid.Centre(f.search.End); len(f.trail.Cells) > 1 {
		if clear, _ := v.Sight(at, end, math.MaxInt32); !clear {
			add(centre)
		}
	}
	add(end)
	if end == to {
		f.points[len(f.points)-1] = nd.InSpace(g.Up, goal, q.From)
	}
	return Path{Reached: reached, OutOfSteps: f.search.Cut, Cells: f.trail.Cells, Cost: f.search.Cost(), Points: f.points, Steps: f.search.Steps}
}

// smooth adds the corners of the trail, and returns the last.
func (f *Finder) smooth(v *grid.View, at grid.Point, add func(grid.Point)) grid.Point {
	t, last := &f.trail, len(f.trail.Cells)-1
	for i := 0; i < last; {
		// Looking twice as far each time keeps the work near the length of the line that is found.
		next := i
		for most := 8; next == min(i+most/2, last-1) || next == i; most *= 2 {
			if next, _ = t.Shortcut(v, at, i, min(i+most, last)); i+most >= last {
				break
			}
		}
		if clear, _ := v.Sight(at, grid.Centre(t.Cells[next]), math.MaxInt32); !clear {
			at = grid.Centre(t.Cells[i]) // only the start is off centre
			add(at)
		}
		if i = next; i < last {
			at = grid.Centre(t.Cells[i])
			add(at)
		}
	}
	return at
}

// nearestOpen searches squares around a point until none can hold a nearer cell.
func nearestOpen(v *grid.View, p grid.Point) (nearest grid.Cell, found bool) {
	middle, least := p.Cell(), int64(math.MaxInt64)
	if v.Open(middle) {
		return middle, true
	}
	for ring := int32(1); ring <= max(v.Size.X, v.Size.Y)+grid.MaxSize; ring++ {
		if found && grid.Centre(grid.Cell{X: ring - 1}).DistanceSquared(grid.Centre(grid.Cell{})) > least {
			break
		}
		for i := -ring; i < ring; i++ {
			for _, offset := range [4]grid.Cell{{X: i, Y: -ring}, {X: ring, Y: i}, {X: -i, Y: ring}, {X: -ring, Y: -i}} {
				if c := middle.Add(offset); v.Open(c) && grid.Centre(c).DistanceSquared(p) < least {
					nearest, least, found = c, grid.Centre(c).DistanceSquared(p), true
				}
			}
		}
	}
	return nearest, found
}

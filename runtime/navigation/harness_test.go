package navigation_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

var seeds = flag.Int("seeds", 1, "how many times as many seeds the property tests try")

type (
	vec3 = detmath.Vec3
	cell = detmath.IVec2
)

func at(x, y float32) vec3 { return vec3{X: x, Y: y} }

func centre(c cell) vec3 { return at(float32(c.X)+0.5, float32(c.Y)+0.5) }

// A scene is a world, by default at 30 ticks a second, which has had its first step.
type scene struct {
	*nd.World
	*ecs.Schedule
}

func newScene(m navigation.Map, options ...ecs.Option) scene {
	w := nd.NewWorld(append([]ecs.Option{navigation.WithMap(m), ecs.WithTickRate(30)}, options...)...)
	s := scene{w, nd.NewSchedule(w, navigation.NewSystems())}
	s.Step()
	return s
}

func (s scene) spawn(position vec3, radius float32, goal nd.Goal) ecs.Entity {
	walker := nd.DefaultWalker()
	walker.Transform.Position, walker.Agent.Radius, walker.Goal = position, radius, goal
	return s.SpawnWalker(walker)
}

func (s scene) build(position vec3, halfX, halfY float32) ecs.Entity {
	building := nd.DefaultBuilding()
	building.Transform.Position, building.Obstacle.HalfSize = position, detmath.Vec2{X: halfX, Y: halfY}
	return s.SpawnBuilding(building)
}

func (s scene) position(e ecs.Entity) vec3 {
	position, _ := s.Core.TransformPosition(e)
	return position
}

func (s scene) status(e ecs.Entity) nd.Status {
	status, _ := s.RouteStatus(e)
	return status
}

func (s scene) run(ticks int) {
	for range ticks {
		s.Step()
	}
}

// settle steps until none of the agents is Moving, and returns how far the first has walked.
func (s scene) settle(t *testing.T, ticks int, agents ...ecs.Entity) (walked float32) {
	t.Helper()
	moving := ecs.Entity{}
	for range ticks {
		before := s.position(agents[0])
		s.Step()
		walked += s.position(agents[0]).Distance(before)
		moving = ecs.Entity{}
		for _, e := range agents {
			if s.status(e) == nd.StatusMoving {
				moving = e
			}
		}
		if moving == (ecs.Entity{}) {
			return walked
		}
	}
	route, _ := s.Route(moving)
	t.Fatalf("after %d ticks an agent is still moving, at %v: %+v", ticks, s.position(moving), route)
	return 0
}

func (s scene) find(f *navigation.Finder, from, to vec3, radius float32) navigation.Path {
	return f.Find(*s.Grid(), s.ReadCells(), navigation.Query{From: from, To: to, Radius: radius})
}

// drawn returns a map of rows in which . costs 1, a digit that much, and all else is a wall.
func drawn(rows string) navigation.Map {
	var m navigation.Map
	for row := range strings.FieldsSeq(rows) {
		m.Width, m.Height = len(row), m.Height+1
		for _, symbol := range strings.ReplaceAll(row, ".", "1") {
			m.Costs = append(m.Costs, uint8(strings.IndexRune("123456789", symbol)+1))
		}
	}
	return m
}

func open(width, height int) navigation.Map {
	return drawn(strings.Repeat(strings.Repeat(".", width)+" ", height))
}

func fill(m navigation.Map, x, y, width, height int, cost uint8) {
	for row := y; row < min(y+height, m.Height); row++ {
		for column := x; column < min(x+width, m.Width); column++ {
			m.Costs[row*m.Width+column] = cost
		}
	}
}

// scattered returns a map with blocks, thin walls and pillars, and if rough, with costly ground.
func scattered(r *rand.Rand, width, height int, rough bool) navigation.Map {
	m := open(width, height)
	for i := range width * height / 120 {
		x, y := r.IntN(width), r.IntN(height)
		switch {
		case i%5 == 0:
			fill(m, x, y, 1+r.IntN(6), 1+r.IntN(6), 0)
		case i%10 == 1:
			fill(m, x, y, 1, r.IntN(24), 0)
		case i%10 == 2:
			fill(m, x, y, r.IntN(24), 1, 0)
		case i%5 == 3 && rough:
			fill(m, x, y, r.IntN(10), r.IntN(10), uint8(2+r.IntN(6)))
		default:
			fill(m, x, y, 1, 1, 0)
		}
	}
	return m
}

// fits is the model of clearance: whether a square of cells with its low corner at c is open.
func fits(m navigation.Map, c cell, width int32) bool {
	for y := c.Y; y < c.Y+width; y++ {
		for x := c.X; x < c.X+width; x++ {
			if !(cell{X: x, Y: y}).In(cell{X: int32(m.Width), Y: int32(m.Height)}) || m.Costs[int(y)*m.Width+int(x)] == 0 {
				return false
			}
		}
	}
	return true
}

// room returns a random cell where an agent fits, and the position of one that is in it.
func room(r *rand.Rand, m navigation.Map, width int32) (cell, vec3) {
	for {
		if c := (cell{X: r.Int32N(int32(m.Width)), Y: r.Int32N(int32(m.Height))}); fits(m, c, width) {
			return c, at(float32(c.X)+float32(width)/2, float32(c.Y)+float32(width)/2)
		}
	}
}

// wallDistance returns that from a position to the nearest wall or edge, or 3 if that is less.
func wallDistance(m navigation.Map, p vec3) float64 {
	least, x, y := 3.0, float64(p.X), float64(p.Y)
	for row := int32(y) - 3; row <= int32(y)+3; row++ {
		for column := int32(x) - 3; column <= int32(x)+3; column++ {
			if !fits(m, cell{X: column, Y: row}, 1) {
				least = min(least, math.Hypot(max(float64(column)-x, x-float64(column+1), 0), max(float64(row)-y, y-float64(row+1), 0)))
			}
		}
	}
	return least
}

func length(points []vec3) (sum float32) {
	for i := 1; i < len(points); i++ {
		sum += points[i].Distance(points[i-1])
	}
	return sum
}

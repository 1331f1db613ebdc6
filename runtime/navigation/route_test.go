package navigation_test

import (
	"math"
	"math/rand/v2"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

func TestAgentsWalkNearlyTheShortestWayAndTouchNoWall(t *testing.T) {
	var finder navigation.Finder
	var sum, least, worst float64
	stranded := 0
	for seed := range uint64(12 * *seeds) {
		r := rand.New(rand.NewPCG(seed, 3))
		width := int32(1 + seed%3)
		m := scattered(r, 70+r.IntN(60), 70+r.IntN(60), seed%2 == 0)
		if seed%4 == 3 { // nearly so much rubble that it falls apart
			for range len(m.Costs) * 3 / 10 / int(width*width) {
				m.Costs[r.IntN(len(m.Costs))] = 0
			}
		}
		s, radius := newScene(m), float32(width)/2-0.1
		for range 3 {
			_, from := room(r, m, width)
			_, to := room(r, m, width)
			path, e := s.find(&finder, from, to, radius), s.spawn(from, radius, nd.MoveTo(to))
			s.SetAgentSpeed(e, 6)
			cost := 0.0
			for tick := 0; tick == 0 || s.status(e) == nd.StatusMoving; tick++ {
				before := s.position(e)
				s.Step()
				now := s.position(e)
				if tick > 200+int(path.Cost*15) || tick%4 == 0 && wallDistance(m, now) < float64(radius)-0.02 {
					route, _ := s.Route(e)
					t.Fatalf("seed %d: on tick %d from %v to %v, it is at %v, %.2f from a wall: %+v", seed, tick, from, to, now, wallDistance(m, now), route)
				}
				corner := now.Sub(at(float32(width-1)/2, float32(width-1)/2))
				cost += float64(now.Distance(before)) * float64(m.Costs[int(corner.Y)*m.Width+int(corner.X)])
			}
			end := path.Points[len(path.Points)-1]
			switch left := s.position(e).Distance(to); {
			case path.Reached && (s.status(e) != nd.StatusArrived || left > 0.3), left > end.Distance(to)+1:
				t.Fatalf("seed %d: from %v to %v it is %v at %v, want %v", seed, from, to, s.status(e), s.position(e), end)
			case path.Reached:
				sum, least, worst = sum+cost, least+path.Cost, max(worst, (cost-8)/path.Cost)
			default:
				stranded++
			}
			s.Despawn(e)
		}
	}
	t.Logf("walks cost %.3f of the shortest grid paths, and at worst 8 more than %.2f; %d goals were cut off", sum/least, worst, stranded)
	if sum > least*1.06 || worst > 1.5 {
		t.Error("that is too much")
	}
}

// gated returns a map with a wall across it, at x = 40, which has a gap of one cell at y = 5, and one of two at y = 50.
func gated() navigation.Map {
	m := open(80, 60)
	fill(m, 40, 0, 1, 60, 0)
	fill(m, 40, 5, 1, 1, 1)
	fill(m, 40, 50, 1, 2, 1)
	return m
}

func TestAgentsTakeTheGapThatFitsThem(t *testing.T) {
	for radius, want := range map[float32][2]float32{0: {59, 61}, 0.5: {59, 61}, 0.51: {108, 118}, 1: {108, 118}, 1.01: {28, 30}} {
		s := newScene(gated())
		e := s.spawn(at(10, 5.5), radius, nd.MoveTo(at(70, 5.5)))
		if got := s.settle(t, 1500, e); got < want[0] || got > want[1] || (s.status(e) == nd.StatusStranded) != (radius > 1) {
			t.Errorf("with radius %v it walks %v, want %v, and is %v", radius, got, want, s.status(e))
		}
	}
}

func TestAnUnreachableGoalIsReportedAndTakenUpWhenAWayOpens(t *testing.T) {
	s := newScene(gated())
	gate := s.build(at(40.5, 51), 0.5, 1)
	s.EmitPaint(nd.Paint{Min: cell{X: 40, Y: 5}, Max: cell{X: 40, Y: 5}})
	e := s.spawn(at(10, 10), 0.5, nd.MoveTo(at(70, 20.5)))
	var reports []nd.Unreachable
	for range 500 {
		s.Step()
		reports = append(reports, s.UnreachableEvents()...)
		if len(s.ArrivedEvents()) > 0 {
			t.Fatal("it arrives")
		}
	}
	want := nd.Unreachable{Agent: e, Nearest: at(39.5, 20.5)}
	if len(reports) != 1 || reports[0] != want || s.status(e) != nd.StatusStranded || s.position(e).Distance(want.Nearest) > 0.3 || s.AwakeOn(e) {
		t.Fatalf("reports %v; it is %v at %v", reports, s.status(e), s.position(e))
	}
	s.Despawn(gate)
	s.run(3)
	if s.settle(t, 1000, e); s.status(e) != nd.StatusArrived || len(s.ArrivedEvents()) != 1 {
		t.Errorf("with the gate open it is %v at %v", s.status(e), s.position(e))
	}
}

func TestAgentsGoAroundWhatIsBuiltInTheirWay(t *testing.T) {
	s := newScene(gated())
	e := s.spawn(at(5, 30), 0.4, nd.MoveTo(at(75, 5)))
	s.run(200)
	s.build(at(40.5, 5.5), 0.5, 0.5)
	if s.settle(t, 1400, e); s.status(e) != nd.StatusArrived {
		t.Errorf("it is %v at %v", s.status(e), s.position(e))
	}
}

func TestAllWithOneGoalShareAField(t *testing.T) {
	s := newScene(gated())
	var all []ecs.Entity
	for n := range 20 {
		i := float32(n)
		all = append(all, s.spawn(at(3+i, 15+i), 0.4, nd.MoveTo(at(66+i/2, 20))))
	}
	if s.settle(t, 1500, all...); s.Work().Started != 1 {
		t.Errorf("%d fields were started", s.Work().Started)
	}
}

func TestWorkStaysWithinTheBudget(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 4))
	m := scattered(r, 160, 160, true)
	s := newScene(m)
	*s.Budget() = nd.Budget{Steps: 3000}
	for range 200 {
		_, from := room(r, m, 1)
		_, to := room(r, m, 1)
		s.spawn(from, 0.4, nd.MoveTo(to))
	}
	full := 0
	for range 100 {
		s.Step()
		if steps := s.Work().Steps; steps > 3000+5000 {
			t.Fatalf("a tick took %d steps", steps)
		} else if steps >= 3000 {
			full++
		}
	}
	if full < 10 || full == 100 {
		t.Errorf("%d ticks used the whole budget", full)
	}
}

// The pool holds one field, the budget is nothing, the grid changes on every tick, and one agent never keeps to a goal.
func TestNobodyWaitsForEver(t *testing.T) {
	m := gated()
	m.Memory = 1
	s := newScene(m)
	*s.Budget() = nd.Budget{}
	r := rand.New(rand.NewPCG(1, 5))
	fickle := s.spawn(at(2, 30), 0.4, nd.Goal{})
	s.SetAgentSpeed(fickle, 0)
	var all []ecs.Entity
	for n := range 8 {
		i := float32(n)
		all = append(all, s.spawn(at(3+4*i, 15+3*i), 0.4, nd.MoveTo(at(77-4*i, 3+7*i))))
	}
	for tick := range 2000 {
		s.SetGoal(fickle, nd.MoveTo(at(45+30*r.Float32(), 60*r.Float32())))
		s.EmitPaint(nd.Paint{Min: cell{X: 33, Y: 33}, Max: cell{X: 33, Y: 33}, Cost: uint8(1 + tick%2)})
		s.Step()
	}
	for _, e := range all {
		if s.status(e) != nd.StatusArrived {
			t.Errorf("one is %v at %v", s.status(e), s.position(e))
		}
	}
}

func TestAChaserFollowsItsTargetAndStopsWhenThatDies(t *testing.T) {
	s := newScene(gated())
	prey := s.spawn(at(45, 20), 0.4, nd.MoveTo(at(75, 55)))
	s.SetAgentSpeed(prey, 1)
	hunter := s.spawn(at(20, 20), 0.4, nd.Goal{})
	for range 1500 {
		s.SetGoal(hunter, nd.Chase(prey, 2))
		s.Step()
	}
	if gap := s.position(hunter).Distance(s.position(prey)); s.status(hunter) != nd.StatusArrived || gap > 3 || gap < 2 || s.Work().Started > 4 {
		t.Fatalf("it is %v, %v away, after %d fields", s.status(hunter), gap, s.Work().Started)
	}
	s.run(90)
	s.SetGoal(prey, nd.MoveTo(at(70, 50)))
	if s.run(330); s.position(hunter).Distance(s.position(prey)) > 3 {
		t.Errorf("after a rest it stays at %v", s.position(hunter))
	}
	s.Despawn(prey)
	if s.Step(); s.status(hunter) != nd.StatusIdle {
		t.Errorf("without a target it is %v", s.status(hunter))
	}
}

func TestAChaserStopsAtTheNearSideOfABuilding(t *testing.T) {
	s := newScene(open(40, 40))
	keep := s.build(at(20, 20), 4.2, 4.2)
	west, east := s.spawn(at(2, 20), 0.4, nd.Chase(keep, 0)), s.spawn(at(38, 21), 0.4, nd.Chase(keep, 0))
	s.settle(t, 300, west, east)
	for e, want := range map[ecs.Entity]vec3{west: at(14.2, 20), east: at(25.8, 21)} {
		if s.status(e) != nd.StatusArrived || s.position(e).Distance(want) > 0.6 {
			t.Errorf("it is %v at %v, want %v", s.status(e), s.position(e), want)
		}
	}
}

func TestYUpOnAShiftedGridWalksAsZUpDoes(t *testing.T) {
	m := gated()
	m.Up, m.CellSize, m.Origin = nd.UpY, 0.5, detmath.Vec2{X: -20, Y: 100}
	s := newScene(m)
	e := s.spawn(vec3{X: -15, Y: 7, Z: 102.75}, 0.5, nd.MoveTo(vec3{X: 15, Y: -3, Z: 102.75}))
	walked := s.settle(t, 800, e)
	if got := s.position(e); got.Distance(vec3{X: 15, Y: 7, Z: 102.75}) > 0.3 || got.Y != 7 || walked < 54 || walked > 59 {
		t.Errorf("it walks %v to %v", walked, got)
	}
}

func TestBadAgentsAndGoalsEndAsStated(t *testing.T) {
	nan := float32(math.NaN())
	for name, c := range map[string]struct {
		from   vec3
		radius float32
		goal   nd.Goal
		want   nd.Status
		end    vec3
	}{
		"in a wall":             {at(5.2, 5.5), 0.5, nd.MoveTo(at(12.5, 1.5)), nd.StatusArrived, at(12.5, 1.5)},
		"idle in a wall":        {at(5.2, 5.5), 0.5, nd.Goal{}, nd.StatusIdle, at(3.5, 5.5)},
		"off the map":           {at(-4, 1.5), 0.5, nd.MoveTo(at(2.5, 1.5)), nd.StatusArrived, at(2.5, 1.5)},
		"to a wall":             {at(1.5, 1.5), 0.5, nd.MoveTo(at(7.5, 5.5)), nd.StatusStranded, at(9.5, 5.5)},
		"to far off the map":    {at(1.5, 1.5), 0.5, nd.MoveTo(at(1e12, 1.5)), nd.StatusStranded, at(13.5, 1.5)},
		"to the edge of a wall": {at(1.5, 1.5), 1, nd.MoveTo(at(3.9, 5.5)), nd.StatusArrived, at(3, 5.5)},
		"to NaN":                {at(1.5, 1.5), 0.5, nd.MoveTo(at(nan, 1)), nd.StatusIdle, at(1.5, 1.5)},
		"after nobody":          {at(1.5, 1.5), 0.5, nd.Chase(ecs.Entity{}, 1), nd.StatusIdle, at(1.5, 1.5)},
		"with radius 0":         {at(1.5, 5.5), 0, nd.MoveTo(at(12.5, 5.5)), nd.StatusArrived, at(12.5, 5.5)},
		"with radius NaN":       {at(1.5, 5.5), nan, nd.MoveTo(at(12.5, 5.5)), nd.StatusArrived, at(12.5, 5.5)},
		"with radius -1":        {at(1.5, 5.5), -1, nd.MoveTo(at(12.5, 5.5)), nd.StatusArrived, at(12.5, 5.5)},
	} {
		m := open(14, 12)
		fill(m, 4, 3, 5, 6, 0)
		s := newScene(m)
		e := s.spawn(c.from, c.radius, c.goal)
		if s.run(300); s.status(e) != c.want || !(s.position(e).Distance(c.end) < 0.3) || s.AwakeOn(e) {
			t.Errorf("%s: it is %v at %v, want %v at %v; awake: %v", name, s.status(e), s.position(e), c.want, c.end, s.AwakeOn(e))
		}
	}
}

func TestAnAgentThatIsMovedAwayWalksBackToItsGoal(t *testing.T) {
	s := newScene(navigation.Map{Width: 20, Height: 20})
	e := s.spawn(at(2, 2), 0.4, nd.MoveTo(at(5, 5)))
	s.run(100)
	s.Core.SetTransformPosition(e, at(12, 5))
	s.run(120)
	if s.status(e) != nd.StatusArrived || s.position(e).Sub(at(5, 5)).Length() > 0.3 {
		t.Errorf("it is %v at %v", s.status(e), s.position(e))
	}
}

func TestARestingAgentLeavesWhatIsBuiltOnIt(t *testing.T) {
	s := newScene(open(20, 20))
	e := s.spawn(at(11, 10.5), 0.4, nd.Goal{})
	s.run(60)
	s.build(at(10, 10), 3, 3)
	if s.run(90); s.position(e).Distance(at(13.5, 10.5)) > 0.3 || s.AwakeOn(e) {
		t.Errorf("it is at %v; awake: %v", s.position(e), s.AwakeOn(e))
	}
}

func TestAMapThatIsAllWallLeavesAgentsWhereTheyAre(t *testing.T) {
	s := newScene(drawn("## ##"))
	e := s.spawn(at(1, 1), 0.4, nd.MoveTo(at(5, 5)))
	s.run(60)
	if route, _ := s.Route(e); s.position(e) != at(1, 1) || !route.Unreachable {
		t.Errorf("it is at %v: %+v", s.position(e), route)
	}
}

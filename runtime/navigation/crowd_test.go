package navigation_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// block spawns rows of agents, 1.5 m apart, from a corner.
func (s scene) block(corner vec3, columns, rows int, goal func(from vec3) nd.Goal) (agents []ecs.Entity) {
	for i := range columns * rows {
		from := corner.Add(at(float32(i%columns), float32(i/columns)).Scale(1.5))
		agents = append(agents, s.spawn(from, 0.4, goal(from)))
	}
	return agents
}

func toward(place vec3) func(vec3) nd.Goal { return func(vec3) nd.Goal { return nd.MoveTo(place) } }

func onward(x float32) func(vec3) nd.Goal {
	return func(from vec3) nd.Goal { return nd.MoveTo(from.Add(at(x, 0))) }
}

// twoBlocks has fronts 10 m apart, and each agent walks the depth of a block and 10 m more.
func twoBlocks(depth, breadth int, options ...ecs.Option) (scene, []ecs.Entity) {
	s, way := newScene(navigation.Map{}, options...), float32(depth)*1.5+10
	return s, slices.Concat(s.block(at(-5-float32(depth-1)*1.5, 0), depth, breadth, onward(way)), s.block(at(5, 0), depth, breadth, onward(-way)))
}

// crowded returns the share of the agents who have another's centre within a distance.
func (s scene) crowded(agents []ecs.Entity, distance float32) float64 {
	var places []vec3
	for _, e := range agents {
		places = append(places, s.position(e))
	}
	slices.SortFunc(places, func(a, b vec3) int { return cmp.Compare(a.X, b.X) })
	near := map[int]bool{}
	for i, a := range places {
		for k := i + 1; k < len(places) && places[k].X-a.X < distance; k++ {
			if a.Distance(places[k]) < distance {
				near[i], near[k] = true, true
			}
		}
	}
	return float64(len(near)) / float64(len(agents))
}

// within returns the share of the agents who are that near to their goals.
func (s scene) within(agents []ecs.Entity, distance float32) float64 {
	n := 0
	for _, e := range agents {
		if goal, _ := s.GoalPlace(e); goal.Distance(s.position(e)) <= distance {
			n++
		}
	}
	return float64(n) / float64(len(agents))
}

// rest steps until all the agents are at rest.
func (s scene) rest(t *testing.T, ticks int, agents []ecs.Entity) {
	t.Helper()
	for range ticks {
		if s.Step(); !slices.ContainsFunc(agents, s.AwakeOn) {
			return
		}
	}
	awake := slices.DeleteFunc(slices.Clone(agents), func(e ecs.Entity) bool { return !s.AwakeOn(e) })
	route, _ := s.Route(awake[0])
	motion, _ := s.Motion(awake[0])
	t.Fatalf("after %d ticks %d agents are awake, such as %+v %+v", ticks, len(awake), route, motion)
}

func TestTwoBlocksPassThroughEachOtherSmoothly(t *testing.T) {
	for _, rate := range []int{20, 30, 60} {
		s, agents := twoBlocks(10, 20, ecs.WithTickRate(rate))
		places, steps, reversals := make([]vec3, len(agents)), make([]vec3, len(agents)), 0
		for i, e := range agents {
			places[i] = s.position(e)
		}
		for tick := range 20 * rate {
			if s.Step(); tick%10 == 0 && s.crowded(agents, 0.7) >= 0.01 {
				t.Fatalf("at %d ticks a second, on tick %d, %.3f of them overlap", rate, tick, s.crowded(agents, 0.7))
			}
			for i, e := range agents {
				velocity := s.position(e).Sub(places[i]).Scale(float32(rate))
				if velocity.Length() > 3.001 {
					t.Fatalf("at %d ticks a second, one moves at %v", rate, velocity.Length())
				}
				if velocity.Dot(steps[i]) < 0 && min(velocity.Length(), steps[i].Length()) > 0.15 {
					reversals++
				}
				places[i], steps[i] = s.position(e), velocity
			}
		}
		if got := s.within(agents, 2); got < 0.95 || reversals > len(agents)/10 {
			t.Errorf("at %d ticks a second, %.3f have arrived, after %d reversals in all", rate, got, reversals)
		}
	}
}

// The walls keep the blocks from spreading, as the rest of a broad front would.
func TestDeepBlocksDoNotLockInAHall(t *testing.T) {
	s := newScene(open(120, 9))
	agents := slices.Concat(s.block(at(11.5, 0.75), 30, 6, onward(55)), s.block(at(65, 0.75), 30, 6, onward(-55)))
	if s.rest(t, 1800, agents); s.within(agents, 2) < 0.9 {
		t.Errorf("%.3f have arrived", s.within(agents, 2))
	}
}

func TestAgentsOfMixedSizesKeepApart(t *testing.T) {
	s := newScene(navigation.Map{})
	agents := append(s.block(at(0, -6), 8, 9, onward(-30)), s.spawn(at(-15, 0), 3, nd.MoveTo(at(25, 0))))
	radius := func(i int) float32 { return []float32{0.2, 0.4, 0.7, 3}[i%3+i/72*3] }
	for i, e := range agents {
		s.SetAgentRadius(e, radius(i))
	}
	for range 150 {
		s.run(5)
		for i, e := range agents {
			for k, other := range agents[:i] {
				if d := s.position(e).Distance(s.position(other)); d < 0.85*(radius(i)+radius(k)) {
					t.Fatalf("on tick %d, radii of %v and %v are %v apart", s.Tick(), radius(i), radius(k), d)
				}
			}
		}
	}
	if s.within(agents, 3) < 1 {
		t.Errorf("%.2f have arrived", s.within(agents, 3))
	}
	s.Despawn(agents[72])
	if s.run(64); s.Crowd().Widest != 0.7 {
		t.Errorf("they still look out for a radius of %v", s.Crowd().Widest)
	}
}

func TestAWalkerGoesRoundAgentsThatCannotMove(t *testing.T) {
	s := newScene(navigation.Map{})
	var posts []ecs.Entity
	for i := range 7 {
		posts = append(posts, s.spawn(at(0, float32(i-3)*0.8), 0.4, nd.Goal{}))
		s.SetAgentSpeed(posts[i], 0)
	}
	walkers := []ecs.Entity{s.spawn(at(-8, 0), 0.4, nd.MoveTo(at(8, 0))), s.spawn(at(-8, 5), 0.4, nd.MoveTo(at(0, 2.4)))}
	s.rest(t, 600, slices.Concat(posts, walkers))
	if s.within(walkers, 1.3) < 1 || s.position(posts[3]) != at(0, 0) {
		t.Errorf("the walkers end at %v and %v, and the middle post at %v", s.position(walkers[0]), s.position(walkers[1]), s.position(posts[3]))
	}
}

func TestChasersDoNotDriveTheirTargetAway(t *testing.T) {
	s := newScene(navigation.Map{})
	target := s.spawn(at(0, 0), 0.4, nd.Goal{})
	chasers := s.block(at(10, 0), 2, 2, func(vec3) nd.Goal { return nd.Chase(target, 0) })
	if s.rest(t, 600, append(chasers, target)); s.position(target).Length() > 0.5 {
		t.Errorf("it ends at %v", s.position(target))
	}
}

func TestNoAgentOfACrowdEntersAWall(t *testing.T) {
	for seed := range uint64(4 * *seeds) {
		r := rand.New(rand.NewPCG(seed, 15))
		m := scattered(r, 40, 40, false)
		s := newScene(m)
		_, goal := room(r, m, 2)
		var agents []ecs.Entity
		for i := range 80 {
			_, from := room(r, m, 2)
			agents = append(agents, s.spawn(from, []float32{0, 0.2, 0.4, 0.9}[i%4], nd.MoveTo(goal)))
			s.SetAgentSpeed(agents[i], []float32{3, 8, 90}[i%3])
		}
		for range 200 {
			s.Step()
			for _, e := range agents {
				if p := s.position(e); !(min(p.X, p.Y) >= 0) || !fits(m, cell{X: int32(p.X), Y: int32(p.Y)}, 1) {
					t.Fatalf("seed %d: on tick %d one is at %v", seed, s.Tick(), p)
				}
			}
		}
	}
}

func TestAGroupPassesAGapArrivesAndRests(t *testing.T) {
	m := gated()
	s := newScene(m)
	agents := s.block(at(15, 35), 10, 10, toward(at(60, 40)))
	s.rest(t, 3000, agents)
	if s.within(agents, 8) < 1 || s.crowded(agents, 0.7) > 0 {
		t.Errorf("%.2f are near the goal, and %.2f overlap", s.within(agents, 8), s.crowded(agents, 0.7))
	}
	if slices.ContainsFunc(agents, func(e ecs.Entity) bool { return s.status(e) != nd.StatusArrived }) {
		t.Error("not all have arrived")
	}
}

// A disc that holds them has a radius of about 10 m.
func TestALargeGroupFormsAroundItsGoal(t *testing.T) {
	s := newScene(navigation.Map{})
	agents := s.block(at(-50, -14), 20, 20, toward(at(0, 0)))
	if s.rest(t, 3000, agents); s.within(agents, 13) < 1 || s.crowded(agents, 0.7) > 0 {
		t.Errorf("%.2f are near the goal, and %.2f overlap", s.within(agents, 13), s.crowded(agents, 0.7))
	}
}

func TestAQueueKeepsMovingThroughAGap(t *testing.T) {
	m := open(140, 100)
	fill(m, 50, 0, 2, 100, 0)
	fill(m, 50, 24, 2, 3, 1)
	s := newScene(m)
	agents := s.block(at(15, 11), 20, 20, toward(at(100, 80)))
	s.run(40 * 30)
	waiting := slices.DeleteFunc(slices.Clone(agents), func(e ecs.Entity) bool { return s.position(e).X > 52 })
	if len(waiting) > 210 || s.crowded(agents, 0.7) > 0.02 {
		t.Errorf("after 40 s, %d of 400 still wait, and %.3f overlap", len(waiting), s.crowded(agents, 0.7))
	}
}

func TestTwoGroupsCrossInAGap(t *testing.T) {
	m := gated()
	s := newScene(m)
	agents := slices.Concat(s.block(at(25, 45), 4, 5, toward(at(60, 50))), s.block(at(50, 45), 4, 5, toward(at(20, 50))))
	for range 1500 {
		s.Step()
		if e := agents[s.Tick()%40]; wallDistance(m, s.position(e)) < 0.35 {
			t.Fatalf("one is pushed into a wall at %v", s.position(e))
		}
	}
	if s.rest(t, 1500, agents); s.within(agents, 5) < 1 {
		t.Errorf("%.2f are near their goals", s.within(agents, 5))
	}
}

func TestNobodyIsBlockedForEverInANarrowPlace(t *testing.T) {
	m := open(30, 9)
	fill(m, 10, 0, 10, 9, 0)
	fill(m, 10, 4, 10, 1, 1)
	for name, block := range map[string]func(s scene){
		"one that is too wide for the passage": func(s scene) { s.spawn(at(9.4, 4.5), 0.8, nd.Goal{}) },
		"one that cannot move":                 func(s scene) { s.SetAgentSpeed(s.spawn(at(15, 4.5), 0.45, nd.Goal{}), 0) },
		"one that comes the other way":         func(s scene) { s.spawn(at(27, 4.5), 0.45, nd.MoveTo(at(2, 7))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(m)
			block(s)
			e := s.spawn(at(3, 4.5), 0.45, nd.MoveTo(at(28, 2)))
			if s.settle(t, 900, e); s.within([]ecs.Entity{e}, 0.5) < 1 {
				t.Errorf("it ends at %v", s.position(e))
			}
		})
	}
}

func TestAnAgentThatWasJammedFindsAGapOnceItIsAlone(t *testing.T) {
	s := newScene(gated())
	e := s.spawn(at(39.5, 4.5), 0.4, nd.MoveTo(at(42, 2)))
	s.SetMotionJammed(e, 5)
	s.settle(t, 90, e)
}

func TestRestingAgentsMakeWay(t *testing.T) {
	s := newScene(open(30, 3))
	var agents []ecs.Entity
	for _, y := range []float32{0.6, 1.5, 2.4} {
		agents = append(agents, s.spawn(at(15, y), 0.4, nd.Goal{}))
	}
	s.rest(t, 100, agents)
	walker := s.spawn(at(2, 1.5), 0.4, nd.MoveTo(at(28, 1.5)))
	agents = append(agents, walker)
	for range 450 {
		if s.Step(); s.crowded(agents, 0.65) > 0 {
			t.Fatalf("it walks through them, at %v", s.position(walker))
		}
	}
	if s.rest(t, 100, agents); s.within(agents[3:], 0.3) < 1 {
		t.Errorf("it ends at %v", s.position(walker))
	}
}

func TestAThousandAgentsOnOneSpotSpreadOut(t *testing.T) {
	s := newScene(open(100, 100))
	var agents []ecs.Entity
	for range 1000 {
		agents = append(agents, s.spawn(at(50, 50), 0.4, nd.Goal{}))
	}
	s.rest(t, 2000, agents)
	far := slices.ContainsFunc(agents, func(e ecs.Entity) bool { return !(s.position(e).Distance(at(50, 50)) < 25) })
	if far || s.crowded(agents, 0.7) > 0.01 {
		t.Errorf("%.3f overlap; some are far away: %v", s.crowded(agents, 0.7), far)
	}
}

func TestPointsOnOneSpotComeToRest(t *testing.T) {
	s := newScene(navigation.Map{})
	var agents []ecs.Entity
	for range 400 {
		agents = append(agents, s.spawn(at(50, 50), 0, nd.Goal{}))
	}
	if s.rest(t, 1000, agents); s.crowded(agents, 0.015) > 0 {
		t.Errorf("%.3f are still together", s.crowded(agents, 0.015))
	}
}

// BenchmarkTwoBlocks times the 3,000 ticks in which two blocks of 50 by 100 agents walk 85 m through each other.
func BenchmarkTwoBlocks(b *testing.B) {
	const ticks = 3000
	for b.Loop() {
		b.StopTimer()
		s, agents := twoBlocks(50, 100)
		worst := 0.0
		for range ticks / 100 {
			b.StartTimer()
			s.run(100)
			b.StopTimer()
			worst = max(worst, s.crowded(agents, 0.7))
		}
		b.ReportMetric(100*worst, "%close")
		b.ReportMetric(100*s.within(agents, 2), "%arrived")
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/ticks/10000, "ns/agent-tick")
}

// BenchmarkResting times a tick in which one agent walks and 20,000 rest.
func BenchmarkResting(b *testing.B) {
	s := newScene(navigation.Map{})
	s.block(at(0, 10), 200, 100, func(vec3) nd.Goal { return nd.Goal{} })
	s.spawn(at(0, 0), 0.4, nd.MoveTo(at(1e5, 0)))
	s.run(60)
	for b.Loop() {
		s.Step()
	}
}

package navigation_test

import (
	"math"
	"math/rand/v2"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

func TestAChaserGoesRoundToTheOpenSideOfABuilding(t *testing.T) {
	for name, opening := range map[string]cell{"behind": {X: 26, Y: 19}, "at one end": {X: 19, Y: 28}} {
		m := open(40, 40)
		fill(m, 12, 8, 16, 24, 0)
		fill(m, int(opening.X)-2, int(opening.Y), 4, 4, 1)
		s := newScene(m)
		keep := s.build(at(20, 20), 4, 8)
		e := s.spawn(at(2, 20), 0.4, nd.Chase(keep, 0))
		s.Step()
		reported := len(s.UnreachableEvents()) > 0
		if s.settle(t, 900, e); reported || s.status(e) != nd.StatusArrived || s.position(e).Distance(centre(opening)) > 4 {
			t.Errorf("open %s: it is %v at %v; reported as unreachable: %v", name, s.status(e), s.position(e), reported)
		}
	}
}

func TestAStrandedAgentComesNearerWhenItCan(t *testing.T) {
	s := newScene(open(60, 10))
	outer := s.build(at(10.5, 5), 0.5, 5)
	s.build(at(50.5, 5), 0.5, 5)
	e := s.spawn(at(2, 5.5), 0.5, nd.MoveTo(at(58, 5.5)))
	s.run(150)
	s.Despawn(outer)
	if s.run(500); s.status(e) != nd.StatusStranded || s.position(e).Distance(at(49.5, 5.5)) > 0.3 || s.AwakeOn(e) {
		t.Errorf("it is %v at %v; awake: %v", s.status(e), s.position(e), s.AwakeOn(e))
	}
}

func TestAStrandedAgentThatShrinksTakesTheGap(t *testing.T) {
	s := newScene(gated())
	e := s.spawn(at(35, 50), 1.2, nd.MoveTo(at(45, 50)))
	s.run(150)
	s.SetAgentRadius(e, 0.4)
	if s.run(150); s.status(e) != nd.StatusArrived {
		t.Errorf("it is %v at %v", s.status(e), s.position(e))
	}
}

func TestAGoalWithNaNIsTakenUpOnce(t *testing.T) {
	nan := float32(math.NaN())
	for want, goal := range map[nd.Status]nd.Goal{
		nd.StatusArrived: {Order: nd.OrderMove, Place: at(5, 5), Within: nan},
		nd.StatusIdle:    nd.MoveTo(vec3{X: 5, Y: 5, Z: nan}),
	} {
		s := newScene(open(10, 10))
		e := s.spawn(at(2, 2), 0.4, goal)
		s.run(150)
		for range 30 {
			if s.Step(); s.status(e) != want || s.AwakeOn(e) || len(s.ArrivedEvents()) > 0 {
				t.Fatalf("with %v it is %v; awake: %v", goal, s.status(e), s.AwakeOn(e))
			}
		}
	}
}

func TestAnAgentDoesNotStopAgainstThoseWhoKeepTheirDistance(t *testing.T) {
	s := newScene(open(60, 3))
	far := nd.MoveTo(at(55, 1.5))
	far.Within = 25
	agents := s.block(at(10, 0.75), 8, 2, func(vec3) nd.Goal { return far })
	e := s.spawn(at(2, 1.5), 0.4, nd.MoveTo(far.Place))
	if s.rest(t, 1500, append(agents, e)); s.within([]ecs.Entity{e}, 0.5) < 1 {
		t.Errorf("it is %v at %v", s.status(e), s.position(e))
	}
}

// Each wall has gaps of one cell that lead into closed rooms, and a door of two.
func TestACrowdPushesNobodyThroughAGapThatIsTooNarrow(t *testing.T) {
	for seed := range uint64(3 * *seeds) {
		r := rand.New(rand.NewPCG(seed, 16))
		m := open(40, 20)
		fill(m, 20, 0, 5, 20, 0)
		fill(m, 20, 9, 5, 2, 1)
		for _, y := range []int{4, 12} {
			fill(m, 21, y, 3, 4, 1)
		}
		fill(m, 20, 7, 1, 1, 1)
		fill(m, 20, 12, 1, 1, 1)
		s := newScene(m)
		agents := s.block(at(5, 3), 7, 10, toward(at(33, 10)))
		for _, e := range agents {
			s.SetAgentRadius(e, []float32{0.52, 0.6, 0.7}[r.IntN(3)])
		}
		s.rest(t, 4000, agents)
		for _, e := range agents {
			if s.status(e) != nd.StatusArrived || s.position(e).X < 24 {
				t.Errorf("seed %d: one is %v at %v", seed, s.status(e), s.position(e))
			}
		}
	}
}

// The nearest cell that it fits in is behind a wall.
func TestAnAgentLeavesAPassageThatHasBecomeTooNarrow(t *testing.T) {
	for _, radius := range []float32{0.55, 0.9} {
		m := open(30, 12)
		fill(m, 5, 0, 16, 12, 0)
		fill(m, 5, 5, 9, 1, 1)
		fill(m, 10, 7, 4, 3, 1)
		s := newScene(m)
		e := s.spawn(at(12.5, 5.5), radius, nd.MoveTo(at(2, 9)))
		if s.run(600); s.status(e) != nd.StatusArrived || s.within([]ecs.Entity{e}, 0.5) < 1 {
			t.Errorf("with radius %v it is %v at %v", radius, s.status(e), s.position(e))
		}
	}
}

func TestASaveOpensInAWorldWithAnotherMap(t *testing.T) {
	for name, other := range map[string]navigation.Map{"none": {}, "smaller": open(75, 8), "larger": open(200, 100)} {
		// A save has its own grid, unless it is from before the first step.
		for _, ticks := range []int{0, 20} {
			w := nd.NewWorld(navigation.WithMap(gated()), ecs.WithTickRate(30))
			saved := scene{w, nd.NewSchedule(w, navigation.NewSystems())}
			e := saved.spawn(at(30, 2), 0.4, nd.MoveTo(at(50, 2)))
			saved.run(ticks)
			loaded := newScene(other)
			if err := loaded.Load(saved.AppendSnapshot(nil)); err != nil {
				t.Fatal(err)
			}
			if ticks == 0 {
				w = nd.NewWorld(navigation.WithMap(other), ecs.WithTickRate(30))
				saved = scene{w, nd.NewSchedule(w, navigation.NewSystems())}
				saved.spawn(at(30, 2), 0.4, nd.MoveTo(at(50, 2)))
			}
			saved.run(300)
			if loaded.run(300); loaded.Checksum() != saved.Checksum() || loaded.status(e) != nd.StatusArrived {
				t.Errorf("%s, after %d ticks: it is %v: %v", name, ticks, loaded.status(e), ecs.Diff(saved.World.World, loaded.World.World))
			}
		}
	}
}

func TestAgentsWhoAreTooWideForAGapDoNotPlugIt(t *testing.T) {
	s := newScene(gated())
	var wide []ecs.Entity
	for i := range 8 {
		wide = append(wide, s.spawn(at(25+float32(i%4)*3, 49+float32(i/4)*3), 1.3, nd.MoveTo(at(60, 51))))
	}
	s.rest(t, 900, wide)
	agents := s.block(at(15, 47), 5, 6, toward(at(60, 51)))
	if s.run(1200); s.within(agents, 6) < 1 {
		t.Errorf("%.2f have passed", s.within(agents, 6))
	}
}

func TestChasersOfWhatTheyCannotReachComeToRest(t *testing.T) {
	m := open(40, 30)
	fill(m, 25, 0, 1, 30, 0)
	s := newScene(m)
	target := s.spawn(at(35, 15), 0.4, nd.Goal{})
	s.rest(t, 1200, s.block(at(5, 10), 7, 7, func(vec3) nd.Goal { return nd.Chase(target, 0) }))
}

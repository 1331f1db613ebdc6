package navigation_test

import (
	"math/rand/v2"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// A battle has squads that get orders, and buildings that come and go. What happens depends on the tick alone.
type battle struct {
	scene
	m      navigation.Map
	squads [][]ecs.Entity
	// every is the ticks between two orders to a squad, and building those between two changes of the grid.
	every, building uint64
	random          *rand.Rand
	source          *rand.PCG
}

func newBattle(side, squads, strength, memory int, options ...ecs.Option) *battle {
	b := &battle{source: rand.NewPCG(1, 6), every: 60, building: 7}
	b.random = rand.New(b.source)
	b.m = scattered(b.random, side, side, true)
	b.m.Memory = memory
	b.scene = newScene(b.m, options...)
	for i := range squads {
		_, home := room(b.random, b.m, 3)
		var squad []ecs.Entity
		for k := range strength {
			squad = append(squad, b.spawn(home.Add(at(float32(k%8), float32(k/8))), []float32{0.4, 0.4, 0.4, 0.7}[i%4], nd.Goal{}))
		}
		b.squads = append(b.squads, squad)
	}
	return b
}

func (b *battle) step() {
	b.source.Seed(b.Tick(), 7)
	for i, squad := range b.squads {
		if (b.Tick()+uint64(i)*13)%b.every != 0 {
			continue
		}
		goal := nd.MoveTo(at(b.random.Float32(), b.random.Float32()).Scale(float32(b.m.Width)))
		if i%5 == 4 {
			goal = nd.Chase(b.squads[i-1][0], 3)
		}
		for _, e := range squad {
			b.SetGoal(e, goal)
		}
	}
	if b.Tick()%b.building == 0 {
		c, _ := room(b.random, b.m, 1)
		b.EmitPaint(nd.Paint{Min: c, Max: c.Add(cell{X: 3, Y: 3}), Cost: uint8(b.random.IntN(2))})
	}
	b.Step()
}

// skirmish is a battle whose searches last several ticks, and whose fields do not all fit.
func skirmish(options ...ecs.Option) *battle {
	b := newBattle(80, 10, 4, 2, options...)
	*b.Budget() = nd.Budget{Steps: 250}
	b.build(at(40, 40), 2, 3)
	return b
}

func TestARestoreOnEveryTickChangesNothing(t *testing.T) {
	plain, restored := skirmish(), skirmish(ecs.WithWorkers(2))
	var snapshot []byte
	searching := 0
	for tick := range 150 {
		// A new world has no cache at all, as after a late join.
		snapshot = restored.AppendSnapshot(snapshot[:0])
		restored.World = nd.NewWorld(navigation.WithMap(restored.m))
		if err := restored.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		restored.Schedule = nd.NewSchedule(restored.World, navigation.NewSystems())
		plain.step()
		restored.step()
		if plain.Checksum() != restored.Checksum() {
			t.Fatalf("tick %d: %v", tick, ecs.Diff(plain.World.World, restored.World.World))
		}
		if plain.Work().Searching {
			searching++
		}
	}
	if work := plain.Work(); searching < 5 || work.Started <= work.Fields {
		t.Errorf("searches went on over %d ticks, and %d fields were started in %d places", searching, work.Started, work.Fields)
	}
}

func TestARollbackOfOtherWallsChangesNothing(t *testing.T) {
	plain, rolled := skirmish(), skirmish()
	history := ecs.NewHistory(rolled.World.World)
	for tick := range int32(150) {
		now := rolled.Tick()
		rolled.EmitPaint(nd.Paint{Min: cell{X: tick % 80}, Max: cell{X: tick % 80, Y: 70}})
		for range 2 {
			rolled.step()
			history.Save()
		}
		history.Restore(now)
		rolled.step()
		history.Save()
		history.Forget(now)
		if plain.step(); plain.Checksum() != rolled.Checksum() {
			t.Fatalf("tick %d: %v", tick, ecs.Diff(plain.World.World, rolled.World.World))
		}
	}
}

// Building on a wall writes no cell. After a rollback of that, the grid has the same version with other cells.
func TestARollbackOfAChangeThatWroteNoCellLeavesNoStaleCache(t *testing.T) {
	s := newScene(gated())
	history, start := ecs.NewHistory(s.World.World), s.Tick()
	s.build(at(40.5, 30.5), 0.5, 0.5)
	s.spawn(at(5, 30), 0.4, nd.MoveTo(at(75, 30)))
	s.Step()
	history.Save()
	history.Restore(start)

	s.EmitPaint(nd.Paint{Min: cell{X: 40}, Max: cell{X: 40, Y: 59}})
	s.spawn(at(5, 30), 0.4, nd.MoveTo(at(75, 30)))
	if s.Step(); len(s.UnreachableEvents()) != 1 {
		t.Error("the gaps still count as open")
	}
}

func TestARollbackRebuildsNoField(t *testing.T) {
	s := newScene(gated())
	e := s.spawn(at(5, 30), 0.4, nd.MoveTo(at(75, 30)))
	s.run(5)
	history := ecs.NewHistory(s.World.World)
	for range 100 {
		now := s.Tick()
		s.Step()
		history.Save()
		history.Restore(now)
		s.Step()
		history.Save()
		if work := s.Work(); work.Started != 1 || work.Steps > 200 {
			t.Fatalf("after a rollback: %+v", *work)
		}
	}
	if s.position(e).Distance(at(5, 30)) < 9 {
		t.Errorf("it is still at %v", s.position(e))
	}
}

func TestRestingAgentsAddNothingToAHistory(t *testing.T) {
	grown := func(idle int) int64 {
		s := newScene(open(200, 200))
		s.spawn(at(1, 190), 0.4, nd.MoveTo(at(199, 190)))
		for i := range idle {
			s.spawn(at(float32(1+i%64*3), float32(1+i/64*3)), 0.4, nd.Goal{})
		}
		s.run(40)
		history := ecs.NewHistory(s.World.World)
		before := history.Bytes()
		for range 50 {
			s.Step()
			history.Save()
		}
		return history.Bytes() - before
	}
	if few, many := grown(63), grown(3000); many > 2*few {
		t.Errorf("a history grows by %d bytes with 63 of them, and by %d with 3,000", few, many)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	b := skirmish()
	start := nd.Bind(b.Clone())
	again := func() {
		for range 300 {
			b.step()
		}
		b.CopyFrom(start)
	}
	again()
	if n := alloctest.Steady(again); n != 0 {
		t.Errorf("%d allocations", n)
	}
}

// BenchmarkBattle has squads of 64 that cross a map of walls and marshes. Each gets an order every 20 s, and cells change every second.
func BenchmarkBattle(b *testing.B) {
	for name, size := range map[string][2]int{"2048": {324, 32}, "20480": {1024, 320}} {
		b.Run(name, func(b *testing.B) {
			battle := newBattle(size[0], size[1], 64, 0)
			battle.every, battle.building = 600, 30
			for range 600 {
				battle.step()
			}
			steps := 0.0
			for b.Loop() {
				battle.step()
				steps += float64(battle.Work().Steps)
			}
			b.ReportMetric(steps/float64(b.N), "steps/op")
		})
	}
}

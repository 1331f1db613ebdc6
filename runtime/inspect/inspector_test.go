package inspect

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/reef"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

func play(t *testing.T, g *reef.Game, in *Inspector) {
	loop(t, func() {
		if in.MayStep() {
			g.Schedule.Step()
		}
	})
}

func TestParallelReadersSeeWholeTicksAndChangeNoChecksum(t *testing.T) {
	advance := func(g *reef.Game) {
		g.Schedule.Step()
		if e := g.SpawnFish(reef.DefaultFish()); g.Tick()%3 != 0 {
			g.AddRooted(e)
			g.Despawn(e)
		}
	}
	g := reef.New(200)
	in := patient(New(g.Schedule))
	stop := loop(t, func() { in.Poll(); advance(g) })
	var seen sync.Map
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for range 10 {
				s := get[status](t, in, "status")
				seen.Store(s.World.Tick, s.World.Checksum)
				get[view.Results](t, in, "entities", "search", "Points<50")
				get[view.Plot](t, in, "map", "x", "Body.Position.X", "y", "Body.Position.Y")
				get[view.Values](t, in, "values", "name", "reef.Bitten")
			}
		})
	}
	readers.Wait()
	stop()

	alone, compared := reef.New(200), 0
	for ; alone.Tick() < g.Tick(); advance(alone) {
		if sum, ok := seen.Load(alone.Tick()); ok {
			if compared++; sum != fmt.Sprintf("%016x", alone.Checksum()) {
				t.Fatalf("tick %d was shown with checksum %s, which no such tick has", alone.Tick(), sum)
			}
		}
	}
	if compared < 10 || alone.Checksum() != g.Checksum() {
		t.Errorf("compared %d ticks; the checksum is %x when inspected, and %x when not", compared, g.Checksum(), alone.Checksum())
	}
}

func TestPauseHoldsAndEachStepIsOneTick(t *testing.T) {
	g := reef.New(0)
	in := New(g.Schedule)
	turns := func(n int) {
		for range n {
			if in.MayStep() {
				g.Schedule.Step()
			}
		}
	}
	turns(2)
	for _, c := range []struct {
		actions string
		tick    uint64
	}{{"pause", 2}, {"step", 3}, {"step step pause step", 6}, {"resume", 16}, {"step", 17}, {"step step resume pause", 17}} {
		for action := range strings.FieldsSeq(c.actions) {
			expect(t, call(in, "POST", "/?do="+action), http.StatusNoContent, "")
		}
		if turns(10); g.Tick() != c.tick {
			t.Fatalf("after %s the tick is %d, want %d", c.actions, g.Tick(), c.tick)
		}
	}
	expect(t, call(in, "POST", "/?do=rewind"), http.StatusBadRequest, "pause, resume or step")
	play(t, g, patient(in))
	if s := get[status](t, in, "status"); !s.Game.Paused || !s.Game.Pausable || s.Game.Stalled || s.World.Tick != 17 {
		t.Errorf("a paused game is shown as %+v at tick %d", s.Game, s.World.Tick)
	}
}

func TestALoopThatOnlyPollsIsReadOnly(t *testing.T) {
	in := patient(New(reef.New(0).Schedule))
	loop(t, in.Poll)
	if s := get[status](t, in, "status"); s.Game.Pausable || s.Game.Network != nil {
		t.Errorf("got %+v", s.Game)
	}
	expect(t, call(in, "POST", "/?do=pause"), http.StatusForbidden, "read-only")
}

func TestAStuckOrEndedLoopLeavesItsLastState(t *testing.T) {
	g := reef.New(0)
	in := New(g.Schedule)
	in.patience = time.Millisecond
	expect(t, call(in, "GET", "/"), http.StatusOK, "<canvas")
	expect(t, call(in, "GET", "/?get=status"), http.StatusServiceUnavailable, "has not answered")
	expect(t, call(in, "GET", "/?get=entities"), http.StatusServiceUnavailable, "has not answered")

	g.Schedule.Step()
	in.Poll() // a slow loop still gets the request
	g.Schedule.Step()
	if s := get[status](t, in, "status"); !s.Game.Stalled || s.World.Tick != 1 {
		t.Errorf("got %+v at tick %d", s.Game, s.World.Tick)
	}
	if found := get[view.Results](t, in, "entities", "search", "Hunter"); found.Total != 2 {
		t.Errorf("the last state has %d hunters", found.Total)
	}

	loop(t, patient(in).Poll)
	if s := get[status](t, in, "status"); s.Game.Stalled || s.World.Tick != 2 {
		t.Errorf("once the loop runs again, got %+v at tick %d", s.Game, s.World.Tick)
	}
}

func TestTheGameNeverWaitsForAReader(t *testing.T) {
	g := reef.New(0)
	in := New(g.Schedule)
	in.patience = 0
	call(in, "GET", "/?get=status")
	in.Poll()
	call(in, "GET", "/?get=status")
	err := in.read(t.Context(), place{}, func(w *view.World) error {
		g.Schedule.Step()
		in.Poll()
		if tick := w.Summary().Tick; tick != 0 {
			return fmt.Errorf("the state moved to tick %d under its reader", tick)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// slowRules take a known least time, which no other system or gap between ticks may be given.
type slowRules struct{ clock *time.Duration }

func (r slowRules) Hunt(reef.HuntSystem) {
	start := time.Now()
	time.Sleep(time.Millisecond)
	*r.clock += time.Since(start)
}

func TestStagesAreTimedBesideAnObserver(t *testing.T) {
	var inHunt, inSteps time.Duration
	schedule, observed := reef.NewSchedule(reef.NewWorld(), slowRules{&inHunt}), 0
	schedule.Observe(func(*desc.System) { observed++ })
	in := New(schedule)
	in.patience, in.linger = 0, time.Hour
	look := func() {
		call(in, "GET", "/?get=status")
		in.Poll()
	}
	look()
	for range 6 {
		time.Sleep(time.Millisecond)
		start := time.Now()
		schedule.Step()
		inSteps += time.Since(start)
	}
	look()
	got := get[timing](t, in, "timing")
	kernels, hunt := got.Stages[0], got.Stages[1]
	if fmt.Sprint(got.Ticks) != "[0 1 2 3 4 5]" || kernels.RunsAs != "fused" || kernels.Systems[1].Name != "reef.Swim" || hunt.Name != "reef.Hunt" || observed != 15 {
		t.Errorf("got %+v, and %d observations", got, observed)
	}
	var hunting, all time.Duration
	for i := range got.Ticks {
		circle, swim := kernels.Systems[0].Times[i], kernels.Systems[1].Times[i]
		if circle == 0 || swim == 0 || kernels.Times[i] != circle+swim || (hunt.Times[i] == 0) != (i%2 == 1) {
			t.Errorf("tick %d of %+v is wrong", i, got)
		}
		hunting, all = hunting+hunt.Times[i], all+hunt.Times[i]+kernels.Times[i]
	}
	if hunting < inHunt || all > inSteps {
		t.Errorf("got %+v for %v in Hunt and %v in all", got, inHunt, inSteps)
	}
}

func TestNothingIsSpentBeforeOrAfterSomebodyLooks(t *testing.T) {
	g := reef.New(100)
	in := New(g.Schedule)
	idle := func(when string) {
		t.Helper()
		allocations := alloctest.Steady(func() {
			for range 1000 {
				if in.MayStep() {
					g.Schedule.Step()
				}
			}
		})
		// Without a profile, neither Poll nor a step reaches a clock.
		if allocations != 0 || in.profile != nil || in.schedule.Profile() != nil || in.copy != nil || in.view != nil {
			t.Errorf("%s: %d allocations, or a clock or a copy is in use", when, allocations)
		}
	}
	idle("before")
	in.patience, in.linger = 0, time.Millisecond
	call(in, "GET", "/?get=status")
	if in.Poll(); in.schedule.Profile() == nil {
		t.Fatal("looking started no timing")
	}
	eventually(t, "the inspector rests", func() bool { in.Poll(); return in.profile == nil })
	idle("after")

	play(t, g, patient(in))
	if s := get[status](t, in, "status"); s.World.Entities != 144 {
		t.Errorf("a second look shows %d entities", s.World.Entities)
	}
}

func TestMemoryIsThatOfTheGameAndNotOfTheCopy(t *testing.T) {
	w := reef.NewWorld()
	fish := append([]ecs.Entity(nil), w.SpawnFishBatch(reef.DefaultFish(), 1000)...)
	for _, e := range fish {
		w.Despawn(e)
	}
	w.SpawnCoral(reef.DefaultCoral())
	in := patient(New(reef.NewSchedule(w, reef.Rules{})))
	loop(t, in.Poll)
	const fishRow, coralRow = 8 + 12 + 16 + 4 + 2, 8 + 16
	m := get[status](t, in, "status").World.Memory
	if m[0].Used != coralRow || m[0].Reserved < 1000*fishRow || m[1].Used != 1000*12 || m[2].Used != 8+120*2 {
		t.Errorf("got %+v", m)
	}
}

func TestANilInspectorLetsTheGameRun(t *testing.T) {
	var in *Inspector
	if in.Poll(); !in.MayStep() {
		t.Error("it held the game")
	}
}

func TestPollInsideALoopPanicsThoughNobodyLooks(t *testing.T) {
	g := reef.New(0)
	in := New(g.Schedule)
	defer func() {
		if said := fmt.Sprint(recover()); !strings.Contains(said, "Poll inside a loop") {
			t.Errorf("got %s", said)
		}
	}()
	for range g.Entities(nil) {
		in.Poll()
	}
}

func BenchmarkIdleMayStep(b *testing.B) {
	in := New(reef.New(0).Schedule)
	b.ReportAllocs()
	for b.Loop() {
		in.MayStep()
	}
}

// BenchmarkMillion measures the copy, which the game pays for, and the answers, which it does not.
func BenchmarkMillion(b *testing.B) {
	g := reef.New(1_000_000)
	in := New(g.Schedule)
	capture := func() {
		in.fresh = make(chan struct{})
		in.capture(time.Now())
	}
	capture()
	b.Run("copy", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			g.Schedule.Step() // a copy skips what has not been written
			b.StartTimer()
			capture()
		}
	})
	for _, c := range [][2]string{
		{"page", "entities&offset=999000"}, {"search", "entities&search=Points<50"}, {"map", "map&x=Body.Position.X&y=Body.Position.Y"},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if w := call(in, "GET", "/?get="+c[1]); w.Code != http.StatusOK {
					b.Fatal(w.Body)
				}
			}
		})
	}
}

package strategy

import (
	"bytes"
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/synctest"
)

var units = flag.Int("units", 0, "the size of the battle in TestBattleEndsOnOneChecksum and BenchmarkBattle")

func newBattle(t testing.TB, units int, options ...ecs.Option) *Battle {
	t.Helper()
	b, err := NewBattle(units, options...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// .ci/platforms compares the checksum that this logs across CPUs.
func TestBattleEndsOnOneChecksum(t *testing.T) {
	const ticks = WarmUp
	b := newBattle(t, max(*units, 400))
	if deaths := b.Run(ticks); deaths < 20 {
		t.Errorf("only %d deaths: the run shows little", deaths)
	}
	if got, want := b.World.Checksum(), b.World.Clone().Checksum(); got != want {
		t.Errorf("the checksum is %x, and a copy's %x", got, want)
	}
	t.Logf("checksum %016x", b.World.Checksum())
}

func TestRunSaveRestoreRunEqualsAnUnbrokenRun(t *testing.T) {
	unbroken, resumed := newBattle(t, 200), newBattle(t, 200, ecs.WithSeed(99))
	deaths := unbroken.Run(orderPeriod)
	for range 20 {
		resumed.Run(5)
		if err := resumed.World.Restore(unbroken.World.AppendSnapshot(nil)); err != nil {
			t.Fatal(err)
		}
		deaths += unbroken.Run(37)
		resumed.Run(37)
		if !bytes.Equal(resumed.World.AppendSnapshot(nil), unbroken.World.AppendSnapshot(nil)) {
			t.Fatalf("the runs differ at tick %d", unbroken.World.Tick())
		}
	}
	if deaths < 20 {
		t.Errorf("only %d deaths: the run shows little", deaths)
	}
}

func TestABattlePassesTheSyncTest(t *testing.T) {
	b := newBattle(t, 200)
	b.Run(WarmUp)
	err := synctest.Run(b.Schedule, 11, func(_ uint64, frame *ecs.Frame) {
		for seat := range b.bots {
			b.bots[seat].Play(b.World, frame)
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestWorkersChangeNoResult(t *testing.T) {
	var sums []uint64
	for _, workers := range []int{1, 3} {
		b := newBattle(t, 1200, ecs.WithWorkers(workers), ecs.WithConcurrentSystems())
		if b.Run(orderPeriod) == 0 {
			t.Fatal("nobody died")
		}
		sums = append(sums, b.World.Checksum())
	}
	if len(slices.Compact(slices.Clone(sums))) != 1 {
		t.Errorf("1 and 3 workers give the checksums %x", sums)
	}
}

func TestSteadyTicksDoNotAllocate(t *testing.T) {
	b, past := newBattle(t, 200), newBattle(t, 200)
	view, history := NewView(b.World, 0), ecs.NewHistory(b.World.World)
	b.Run(WarmUp)
	history.Save()
	start, snapshot, deaths := b.World.Tick(), make([]byte, 0, 1<<20), 0
	// The same ticks each time, since a battle keeps coming to peaks that it has not had.
	thousand := func() {
		history.Restore(start)
		deaths = 0
		for tick := range 1000 {
			deaths += b.Run(1)
			view.Update()
			past.World.CopyFrom(b.World)
			b.World.Checksum()
			if tick%50 == 0 {
				snapshot = b.World.AppendSnapshot(snapshot[:0])
			}
		}
	}
	thousand() // so that the warm-up, too, begins by going back
	if mallocs := alloctest.Steady(thousand); mallocs != 0 || deaths < 50 {
		t.Errorf("%v mallocs in 1,000 ticks with %d deaths", mallocs, deaths)
	}
}

// BenchmarkBattle reports each system's share of a step, and that of all the kernels. A system's time includes
// its grid of neighbours and its deferred changes.
func BenchmarkBattle(b *testing.B) {
	battle := newBattle(b, max(*units, 2000))
	battle.Run(WarmUp)
	spent, last := map[string]time.Duration{}, time.Now()
	battle.Schedule.Observe(func(system *desc.System) {
		took := time.Since(last)
		spent[system.Name] += took
		if system.Kernel != "" {
			spent["kernels"] += took
		}
		last = time.Now()
	})
	alive, shots := 0, 0
	for b.Loop() {
		last = time.Now()
		battle.Run(1)
		alive += battle.World.Units().Count()
		shots += len(battle.World.FiredEvents())
	}
	for name, took := range spent {
		if share := 100 * float64(took) / float64(b.Elapsed()); share >= 1 {
			b.ReportMetric(share, "%"+name)
		}
	}
	b.ReportMetric(float64(alive)/float64(b.N), "alive")
	b.ReportMetric(float64(shots)/float64(b.N), "shots/op")
}

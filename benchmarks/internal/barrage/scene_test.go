package barrage

import (
	"fmt"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The scene has enough colliders for the workers to share the index's build.
func TestWorkersGiveTheSameBattleAndAllocateNothing(t *testing.T) {
	const ticks = 100
	scene := Scene{Shells: 25_000, Mixed: true}
	single, alone := New(scene)
	shared, together := New(scene, ecs.WithWorkers(2))
	hits := 0
	mallocs := alloctest.Steady(func() {
		for range ticks {
			alone.Step()
			together.Step()
			hits += len(shared.Projectile.HitEvents())
		}
	})
	if mallocs != 0 || hits == 0 || shared.Checksum() != single.Checksum() {
		t.Errorf("%v mallocs, %d hits, and these differences: %v", mallocs, hits, ecs.Diff(shared.World, single.World))
	}
}

func TestConcurrentSystemsOnWorkersGiveTheSameBattle(t *testing.T) {
	want, inTurn := New(Scene{Shells: 25_000, Mixed: true})
	got := NewWorld(ecs.WithWorkers(3), ecs.WithConcurrentSystems())
	got.CopyFrom(want)
	concurrent := NewSchedule(got, systems{})
	for range 10 {
		inTurn.Step()
		concurrent.Step()
	}
	if got.Checksum() != want.Checksum() {
		t.Error(ecs.Diff(got.World, want.World))
	}
}

// BenchmarkFusion shows what fused stages gain: an observer has their systems run in turn.
func BenchmarkFusion(b *testing.B) {
	for _, workers := range []int{1, 2} {
		for _, side := range []string{"inTurn", "fused"} {
			b.Run(fmt.Sprintf("workers=%d/side=%s", workers, side), func(b *testing.B) {
				scene, _ := New(Scene{Shells: 1_000_000})
				w := NewWorld(ecs.WithWorkers(workers))
				w.CopyFrom(scene)
				schedule := NewSchedule(w, systems{})
				if side == "inTurn" {
					schedule.Observe(func(*desc.System) {})
				}
				for range 20 {
					schedule.Step()
				}
				for b.Loop() {
					schedule.Step()
				}
			})
		}
	}
}

// An observer has each of the movers finish before the next begins.
func TestMoversThatRunTogetherGiveTheSameBattle(t *testing.T) {
	together, chained := New(Scene{Shells: 25_000, Mixed: true})
	inTurn := Bind(together.Clone())
	observed := NewSchedule(inTurn, systems{})
	observed.Observe(func(*desc.System) {})
	for range 20 {
		chained.Step()
		observed.Step()
	}
	if together.Checksum() != inTurn.Checksum() {
		t.Error(ecs.Diff(together.World, inTurn.World))
	}
}

package barrage

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The scene has enough colliders for the workers to share the index's build.
func TestWorkersGiveTheSameBattleAndAllocateNothing(t *testing.T) {
	const ticks = 100
	scene := Scene{Shells: 25_000}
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

package workload

import (
	"errors"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A change is a workload of structural changes, made one entity at a time or all at once.
type change struct {
	name, title          string
	grows                bool
	plain, single, batch func(int) trial.Side
}

func structural() []change {
	return []change{
		{"Create", "create, 2 fragments", false, createInMap[bench.Mover], small.create, small.createBatch},
		{"CreateGrow", "create in a new world", true, growMap, small.grow, small.growBatch},
		{"CreateLarge", "create, 10 fragments", false, createInMap[bench.Wide], large.create, large.createBatch},
		{"Delete", "delete, 2 fragments", false, deleteFromMap[bench.Mover], small.delete, small.deleteBatch},
		{"DeleteLarge", "delete, 10 fragments", false, deleteFromMap[bench.Wide], large.delete, large.deleteBatch},
		{"AddRemove", "add and remove, beside 1 fragment", false, churnMap, addAndRemove(bench.MarkerTemplate), addAndRemoveBatch(bench.MarkerTemplate)},
		{"AddRemoveLarge", "add and remove, beside 11", false, churnMap, addAndRemove(bench.WideMarkerTemplate), addAndRemoveBatch(bench.WideMarkerTemplate)},
	}
}

// A kind is an archetype that is created and deleted.
type kind struct {
	spawnEach  func(*bench.World, []ecs.Entity)
	spawnBatch func(w *bench.World, handles []ecs.Entity, n int)
	all        func(*bench.World) ecs.Selection
}

var (
	small = kind{
		spawnEach: func(w *bench.World, handles []ecs.Entity) {
			for i := range handles {
				handles[i] = w.SpawnMover(bench.Mover{})
			}
		},
		spawnBatch: func(w *bench.World, handles []ecs.Entity, n int) { w.SpawnMoverBatchInto(handles, bench.Mover{}, n) },
		all:        func(w *bench.World) ecs.Selection { return w.Movers() },
	}
	large = kind{
		spawnEach: func(w *bench.World, handles []ecs.Entity) {
			for i := range handles {
				handles[i] = w.SpawnWide(bench.Wide{})
			}
		},
		spawnBatch: func(w *bench.World, handles []ecs.Entity, n int) { w.SpawnWideBatchInto(handles, bench.Wide{}, n) },
		all:        func(w *bench.World) ecs.Selection { return w.Wides() },
	}
)

func (k kind) holds(w *bench.World, n int) error {
	return errors.Join(expect("entities", w.Len(), n), expect("rows", ecs.QueryOf(k.all(w)).Count(), n))
}

// cycle times run, and has before undo it.
func (k kind) cycle(w *bench.World, left int, before, run func()) trial.Side {
	return trial.Side{Before: before, Run: run, Check: func(int) error { return k.holds(w, left) }}
}

func (k kind) create(n int) trial.Side {
	w, handles := bench.NewWorld(), make([]ecs.Entity, n)
	return k.cycle(w, n, func() { w.DespawnBatch(k.all(w)) }, func() { k.spawnEach(w, handles) })
}

func (k kind) createBatch(n int) trial.Side {
	w := bench.NewWorld()
	return k.cycle(w, n, func() { w.DespawnBatch(k.all(w)) }, func() { k.spawnBatch(w, nil, n) })
}

func (k kind) delete(n int) trial.Side {
	w, handles := bench.NewWorld(), make([]ecs.Entity, n)
	return k.cycle(w, 0, func() { k.spawnBatch(w, handles, n) }, func() { despawnEach(w, handles) })
}

func (k kind) deleteBatch(n int) trial.Side {
	w := bench.NewWorld()
	return k.cycle(w, 0, func() { k.spawnBatch(w, nil, n) }, func() { w.DespawnBatch(k.all(w)) })
}

// growing runs fill in a new world that has room for 1,024 entities.
func (k kind) growing(n int, fill func(*bench.World)) trial.Side {
	var w *bench.World
	return trial.Side{
		Before: func() {
			w = bench.NewWorld()
			w.Reserve(bench.MoverTemplate, 1024)
		},
		Run:   func() { fill(w) },
		Check: func(int) error { return k.holds(w, n) },
	}
}

func (k kind) grow(n int) trial.Side {
	handles := make([]ecs.Entity, n)
	return k.growing(n, func(w *bench.World) { k.spawnEach(w, handles) })
}

func (k kind) growBatch(n int) trial.Side {
	return k.growing(n, func(w *bench.World) { k.spawnBatch(w, nil, n) })
}

//go:noinline
func despawnEach(w *bench.World, handles []ecs.Entity) {
	for _, e := range handles {
		w.Despawn(e)
	}
}

//go:noinline
func addEach(w *bench.World, handles []ecs.Entity) (added int) {
	for _, e := range handles {
		if w.AddVelocity(e, bench.Velocity{}) {
			added++
		}
	}
	return added
}

//go:noinline
func removeEach(w *bench.World, handles []ecs.Entity) (removed int) {
	for _, e := range handles {
		if w.RemoveVelocity(e) {
			removed++
		}
	}
	return removed
}

// changing is a side whose run makes two changes to each of n entities, and counts them.
func changing(id ecs.TemplateID, n int, run func(*bench.World, []ecs.Entity) int) trial.Side {
	w, changes := bench.NewWorld(), 0
	handles := w.SpawnBatch(id, n)
	movers := w.Movers().Count()
	return trial.Side{Run: func() { changes = run(w, handles) }, Check: func(int) error {
		return errors.Join(expect("changes", changes, 2*n), expect("movers", w.Movers().Count(), movers), expect("entities", w.Placed().Count(), n))
	}}
}

func addAndRemove(id ecs.TemplateID) func(int) trial.Side {
	return func(n int) trial.Side {
		return changing(id, n, func(w *bench.World, handles []ecs.Entity) int { return addEach(w, handles) + removeEach(w, handles) })
	}
}

func addAndRemoveBatch(id ecs.TemplateID) func(int) trial.Side {
	return func(n int) trial.Side {
		return changing(id, n, func(w *bench.World, _ []ecs.Entity) int {
			return w.AddVelocityBatch(w.Placed(), bench.Velocity{}) + w.RemoveVelocityBatch(w.Movers())
		})
	}
}

func removeAndAdd(n int) trial.Side {
	return changing(bench.MoverTemplate, n, func(w *bench.World, handles []ecs.Entity) int { return removeEach(w, handles) + addEach(w, handles) })
}

func despawnAndSpawn(n int) trial.Side {
	w, handles := bench.NewWorld(), make([]ecs.Entity, n)
	small.spawnEach(w, handles)
	return small.cycle(w, n, nil, func() {
		despawnEach(w, handles)
		small.spawnEach(w, handles)
	})
}

func newWorld(int) trial.Side {
	var w *bench.World
	return trial.Side{Run: func() { w = bench.NewWorld() }, Check: func(int) error { return small.holds(w, 0) }}
}

package sample

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A batch or a save of many megabytes is written by other code than a small one.
func TestLargeBatchesAndSavesAreExact(t *testing.T) {
	const n = 600_001
	batch, single := NewWorld(), NewWorld()
	mover := Mover{Position{X: 1.1, Y: -2.2}, Velocity{X: 3.3, Y: 4.4}}
	for _, w := range []*World{batch, single} {
		w.SpawnMover(Mover{}) // so that the batch starts inside a cache line
	}
	last := batch.SpawnMoverBatch(mover, n)[n-1]
	for range n {
		single.SpawnMover(mover)
	}
	if batch.Checksum() != single.Checksum() {
		t.Error("the batch differs from single spawns")
	}
	save := NewWorld()
	save.CopyFrom(single)
	if got, _ := save.Velocity(last); got != mover.Velocity || save.Checksum() != single.Checksum() {
		t.Errorf("the save differs from its source: its last velocity is %v", got)
	}
}

// Many deferred changes are applied a table or a column at a time, and shared among workers.
func TestLargeDeferredChangesOnWorkersEqualImmediateOnes(t *testing.T) {
	const n = 12_000
	run := func(w *World, deferred bool) *World {
		change := func(f func()) {
			if !deferred {
				f()
				return
			}
			for range w.Planners().Chunks() {
				f()
			}
		}
		w.Spawn(VeteranTemplate) // the one row that change loops over
		for round := range 3 {   // the movers' table is empty in the first two
			var victims []ecs.Entity
			change(func() {
				for i := range n >> round {
					victims = append(victims, w.SpawnMover(Mover{Position: Position{X: float64(i)}}))
				}
			})
			if round == 0 {
				w.AddOrders(victims[0], Orders{}) // so that the batch cannot just trade columns
				w.AddOrdersBatch(w.Movers(), someOrders(1, ecs.Entity{}))
				for i, e := range victims {
					w.SetOrders(e, someOrders(i, e))
				}
			}
			w.AddShield(victims[1], Shield{}) // so that a victim is in another table
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(victims), func(i, k int) { victims[i], victims[k] = victims[k], victims[i] })
			change(func() {
				for _, e := range victims[:len(victims)*9/10] {
					w.Despawn(e)
				}
			})
		}
		return w
	}
	want := run(NewWorld(), false)
	for _, workers := range []int{1, 3} {
		got := run(NewWorld(ecs.WithWorkers(workers)), true)
		if err := got.Dynamic().Verify(); err != nil || got.Len() != 1+n*7/40 || got.Checksum() != want.Checksum() {
			t.Error(workers, err, got.Len(), ecs.Diff(got.World, want.World))
		}
	}
}

// An observer has each kernel finish before the next begins.
func TestKernelsThatRunTogetherOnWorkersEqualThoseThatRunInTurn(t *testing.T) {
	run := func(observe bool, workers int) *World {
		w := NewWorld(ecs.WithWorkers(workers))
		for i := range 60_001 {
			e := w.SpawnMover(Mover{Velocity: Velocity{X: float64(i), Y: 1}})
			if i%3 == 0 {
				w.AddShield(e, Shield{Power: 100})
				w.SetShieldOn(e, i%2 == 0)
			}
			if i%7 == 0 {
				w.AddFrozen(e)
			}
		}
		s := NewSchedule(w, logic{})
		if observe {
			s.Observe(func(*desc.System) {})
		}
		for tick := range 4 {
			w.Rules().Paused, w.Rules().Drag = tick == 2, 3
			s.Step()
		}
		return w
	}
	want := run(true, 1)
	for r := range want.Movers().Rows() { // their table is large enough for kernels to read ahead
		if p, v := r.Position(), r.Velocity(); p != (Position{X: 3 * v.X, Y: 3}) {
			t.Fatalf("three moves by %v led to %v", v, p)
		}
	}
	for _, workers := range []int{1, 2} {
		if got := run(false, workers); got.Checksum() != want.Checksum() {
			t.Error(workers, ecs.Diff(got.World, want.World))
		}
	}
}

func TestABatchRemovalInALoopEqualsSingleOnes(t *testing.T) {
	sequels := map[string]func(w *World, e ecs.Entity) bool{
		"nothing":   func(*World, ecs.Entity) bool { return true },
		"a spawn":   func(w *World, _ ecs.Entity) bool { return w.Alive(w.SpawnMover(Mover{})) },
		"a despawn": func(w *World, e ecs.Entity) bool { return w.Despawn(e) && w.RemovePositionBatch(w.Movers()) == 0 },
		"an add and two removals": func(w *World, e ecs.Entity) bool {
			return w.AddPosition(e, Position{}) && w.RemovePosition(e) && !w.RemovePosition(e)
		},
	}
	for name, sequel := range sequels {
		var worlds [2]*World
		for batch := range worlds {
			w := NewWorld()
			w.Spawn(VeteranTemplate) // the one row to loop over
			for i := range 600 {
				if e := w.SpawnMover(Mover{Velocity: Velocity{X: float64(i)}}); i%5 == 0 {
					w.AddShield(e, Shield{})
				}
			}
			movers := slices.Collect(w.Entities(w.Movers()))
			for range w.Planners().Chunks() {
				if batch == 0 {
					for _, e := range movers {
						w.RemovePosition(e)
					}
				} else if n := w.RemovePositionBatch(w.Movers()); n != len(movers) {
					t.Errorf("removed %d", n)
				}
				if !sequel(w, movers[7]) {
					t.Errorf("batch %d, then %s: a call gave the wrong answer", batch, name)
				}
			}
			worlds[batch] = w
		}
		if err := worlds[1].Dynamic().Verify(); err != nil || worlds[0].Checksum() != worlds[1].Checksum() {
			t.Errorf("then %s: %v, %v", name, err, ecs.Diff(worlds[0].World, worlds[1].World))
		}
	}
}

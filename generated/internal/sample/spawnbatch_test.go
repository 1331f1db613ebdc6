package sample

import (
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type batchSpawn func(n int) []ecs.Entity

// wantSquadsApart spawns two squads, and despawns the first through its own handles.
func wantSquadsApart(t *testing.T, w *World, spawn batchSpawn) {
	t.Helper()
	for _, n := range []int{1, 16, 17, 300, 5000} {
		before := w.Len()
		red := spawn(n)
		want := slices.Clone(red)
		blue := spawn(n)
		_ = append(red, ecs.Entity{})
		for _, e := range red {
			w.Despawn(e)
		}
		spawn(n)
		dead := func(e ecs.Entity) bool { return !w.Alive(e) }
		if len(red) != n || !slices.Equal(red, want) || slices.ContainsFunc(red, w.Alive) || slices.ContainsFunc(blue, dead) || w.Len() != before+2*n {
			t.Errorf("squads of %d were mixed up", n)
		}
	}
}

func TestKeptHandlesOfTheWorldsBatchesStayRight(t *testing.T) {
	w := NewWorld()
	w.Reserve(MoverTemplate, 100)
	for _, spawn := range []batchSpawn{
		func(n int) []ecs.Entity { return w.SpawnMoverBatch(Mover{}, n) },
		func(n int) []ecs.Entity { return w.SpawnBatch(MoverTemplate, n) },
		func(n int) []ecs.Entity { return w.SpawnFromBatch(w.Template(MoverTemplate), n) },
		func(n int) []ecs.Entity {
			handles := make([]ecs.Entity, n)
			w.SpawnMoverBatchInto(handles, Mover{}, n)
			return handles
		},
	} {
		wantSquadsApart(t, w, spawn)
		var kept, want []ecs.Entity
		for range w.Movers().Rows() {
			kept = spawn(300)
			want = slices.Clone(kept)
			wantSquadsApart(t, w, spawn)
			break
		}
		for range w.Movers().Rows() {
			spawn(300)
			break
		}
		if !slices.Equal(kept, want) {
			t.Error("a later loop changed the handles")
		}
	}
}

func TestHandlesOfASystemsBatchesLastTheStep(t *testing.T) {
	w := NewWorld()
	var kept, want []ecs.Entity
	NewSchedule(w, logic{
		early: func(s EarlySystem) {
			kept = s.SpawnMoverBatch(Mover{}, 10)
			want = slices.Clone(kept)
			wantSquadsApart(t, w, func(n int) []ecs.Entity { return s.SpawnMoverBatch(Mover{}, n) })
			wantSquadsApart(t, w, func(n int) []ecs.Entity { return s.SpawnBatch(MoverTemplate, n) })
			wantSquadsApart(t, w, func(n int) []ecs.Entity { return s.SpawnFromBatch(w.Template(MoverTemplate), n) })
			if s.SpawnBatch(1, 5) != nil {
				t.Error("an unknown template gave handles")
			}
		},
		late: func(s LateSystem) { s.Despawn(kept[0]) },
	}).Step()
	w.SpawnMoverBatch(Mover{}, 10)
	if !slices.Equal(kept, want) {
		t.Errorf("got %v, want %v", kept, want)
	}
}

func TestABatchThatDoesNotFitItsSliceSpawnsNothing(t *testing.T) {
	w := NewWorld()
	wantPanic(t, "pass a longer one", func() { w.SpawnMoverBatchInto(make([]ecs.Entity, 2), Mover{}, 3) })
	if w.SpawnBatch(1, 3) != nil || w.SpawnBatchInto(nil, 1, 3) || w.Len() != 0 {
		t.Errorf("%d entities were spawned", w.Len())
	}
}

func TestBatchesOfASteadyTickAllocateNothing(t *testing.T) {
	w, buffer := NewWorld(), make([]ecs.Entity, 5000)
	template := w.Template(MoverTemplate)
	var kept []ecs.Entity
	schedule := NewSchedule(w, logic{early: func(s EarlySystem) { kept = s.SpawnMoverBatch(Mover{}, 5000) }})
	sizes, tick := []int{1, 100, 4096}, 0
	wantNoAllocations(t, func() {
		n := sizes[tick%len(sizes)]
		tick++
		if tick%1000 < 5 {
			schedule.Step()
			w.Despawn(kept[0])
			w.SpawnMoverBatchInto(buffer, Mover{}, len(buffer))
			w.SpawnBatchInto(nil, MoverTemplate, len(buffer))
		}
		w.SpawnMoverBatch(Mover{}, n)
		w.Despawn(w.SpawnBatch(MoverTemplate, n)[0])
		for _, e := range w.SpawnFromBatch(template, n)[:1] {
			w.SetPositionX(e, 1)
		}
		for range w.Movers().Chunks() {
			w.SpawnMoverBatch(Mover{}, 100)
			w.SpawnBatch(MoverTemplate, 100)
		}
		w.DespawnBatch(w.Movers())
	})
}

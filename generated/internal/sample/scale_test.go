package sample

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

func TestAChecksumTellsApartFreeListsOfManyDead(t *testing.T) {
	battle := func(swap bool) *World {
		w := NewWorld()
		shells := w.SpawnMoverBatch(Mover{}, 5000)
		w.Checksum()
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(shells), func(i, j int) { shells[i], shells[j] = shells[j], shells[i] })
		if swap {
			shells[2000], shells[2001] = shells[2001], shells[2000]
		}
		for i, e := range shells {
			if w.Despawn(e); i%700 == 0 {
				w.Checksum()
			}
		}
		return w
	}
	w, restored := battle(false), NewWorld()
	if err := restored.Restore(w.AppendSnapshot(nil)); err != nil || restored.Checksum() != w.Checksum() || battle(true).Checksum() == w.Checksum() {
		t.Errorf("a restored world has another checksum, or one with other next handles the same: %v", err)
	}
}

// Each of 64 tables is used once, and then a few of them again and again.
func TestTablesThatWereEmptyForAWhileAreVisitedInOrder(t *testing.T) {
	w, r := NewWorld(), rand.New(rand.NewPCG(3, 4))
	spawn := func(w *World, kind int) ecs.Entity {
		e := w.SpawnMover(Mover{})
		for i, add := range [...]func() bool{
			func() bool { return w.AddHealth(e, Health{}) }, func() bool { return w.AddRoute(e, Route{}) },
			func() bool { return w.AddOrders(e, Orders{}) }, func() bool { return w.AddStunned(e) },
			func() bool { return w.AddShield(e, Shield{}) }, func() bool { return w.AddTarget(e, Target{}) },
		} {
			if kind>>i&1 != 0 {
				add()
			}
		}
		return e
	}
	visited := func(w *World) []ecs.Entity { return slices.Collect(w.Entities(w.Movers())) }
	for round := range 30 {
		for kind := range 64 {
			if round%10 == 0 || r.IntN(16) == 0 {
				spawn(w, kind)
			}
		}
		fresh := NewWorld()
		if err := fresh.Restore(w.AppendSnapshot(nil)); err != nil || len(visited(w)) != w.Len() || !slices.Equal(visited(w), visited(fresh)) {
			t.Fatalf("round %d: %d entities, and it visits %v: %v", round, w.Len(), visited(w), err)
		}
		w.DespawnBatch(w.Movers())
		w.Movers().Count()
	}
	churn := func() {
		for kind := range 64 {
			w.Despawn(spawn(w, kind))
		}
		w.Movers().Count()
	}
	if n := alloctest.Steady(churn); n != 0 && !support.Debug {
		t.Errorf("tables that fill and empty make %d allocations", n)
	}
}

func TestACycleIsRefusedExactlyWhereAWalkUpFindsOne(t *testing.T) {
	w, r := NewWorld(), rand.New(rand.NewPCG(5, 6))
	limbs, parents := w.SpawnLimbBatch(Limb{}, 40), map[ecs.Entity]ecs.Entity{}
	for range 5000 {
		child, parent := limbs[r.IntN(len(limbs))], limbs[r.IntN(len(limbs))]
		above := parent
		for above != child && !above.IsZero() {
			above = parents[above]
		}
		if took := w.Core.SetParent(child, core.Parent{Entity: parent}); took != above.IsZero() {
			t.Fatalf("%v under %v: got %v", child, parent, took)
		} else if took {
			parents[child] = parent
		}
	}
}

func TestAWriteThroughAKeptSliceReachesTheChecksum(t *testing.T) {
	if support.Debug {
		t.Skip("a debug build ends the slice")
	}
	w := NewWorld(WithTilesLength(20_000))
	schedule, history, tiles := NewSchedule(w, logic{}), ecs.NewHistory(w.World), w.Tiles()
	for i := range 3 {
		w.Checksum()
		if tiles[i*9000]++; w.Checksum() != w.Clone().Checksum() {
			t.Fatal("the checksum missed a write")
		}
	}
	schedule.Step()
	history.Save()
	tiles[19_999]++ // against the rules, now that the slice has ended
	for range 5 {
		schedule.Step()
		history.Save()
	}
	if !bytes.Equal(Bind(history.At(w.Tick())).ReadTiles(), tiles) || w.Checksum() != w.Clone().Checksum() {
		t.Error("a write through an expired slice was never noticed")
	}
}

package sample

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestStaleAndForeignHandlesAreDead(t *testing.T) {
	w := NewWorld()
	old := w.SpawnSoldier(DefaultSoldier())
	w.Despawn(old)
	next := w.SpawnSoldier(DefaultSoldier())
	freed := w.SpawnSoldier(DefaultSoldier())
	w.Despawn(freed)
	future, outOfRange := ecs.EntityFromBits(freed.Bits()+1<<32), ecs.EntityFromBits(1<<32|0xffffffff)
	for _, e := range []ecs.Entity{old, {}, future, outOfRange} {
		_, hasField := w.HealthCurrent(e)
		_, hasView := w.RouteStops(e)
		if hasField || hasView || w.Alive(e) || w.HasFrozen(e) || w.ShieldOn(e) || w.SetHealth(e, Health{}) || w.SetShieldOn(e, false) ||
			w.AddVelocity(e, Velocity{}) || w.RemoveHealth(e) || w.Despawn(e) || w.AddTarget(next, Target{Who: e}) != e.IsZero() {
			t.Errorf("%v still works", e)
		}
	}
	if h, _ := w.Health(next); next.Index() != old.Index() || h.Current != 50 || !w.ShieldOn(next) {
		t.Errorf("the slot's next owner %v is damaged: %v", next, h)
	}
}

func TestRecycledEntityInheritsNothing(t *testing.T) {
	w := NewWorld()
	parent, old := w.SpawnLimb(Limb{}), w.SpawnSoldier(DefaultSoldier())
	w.Core.AddParent(old, core.Parent{Entity: parent})
	w.AddTarget(parent, Target{Who: old})
	w.SetShieldOn(old, false)
	w.SetRoute(old, someRoute(3, old))
	w.Despawn(old)

	next := w.SpawnSoldier(DefaultSoldier())
	route, _ := w.Route(next)
	aim, _ := w.TargetWho(parent)
	if next.Index() != old.Index() || route != DefaultRoute() || !w.ShieldOn(next) || w.Core.HasParent(next) || !aim.IsZero() {
		t.Errorf("%v has route %v, and its parent aims at %v", next, route, aim)
	}
	if n := len(slices.Collect(w.TargetWhoSources(next))) + len(slices.Collect(w.Core.Children(parent))); n != 0 {
		t.Errorf("%d relations outlived their entity", n)
	}
}

func TestChangesInALoopVisitEachEntityOnce(t *testing.T) {
	w := NewWorld()
	w.SpawnMoverBatch(Mover{}, 100)
	visits := map[ecs.Entity]int{}
	for r := range w.Movers().Rows() {
		visits[r.Entity()]++
		w.AddHealth(r.Entity(), Health{})
		w.SpawnMoverBatch(Mover{}, 10) // makes the table grow, but not under the loop
		r.SetPositionX(7)
	}
	for e, n := range visits {
		if x, _ := w.PositionX(e); n != 1 || x != 7 || !w.HasHealth(e) {
			t.Fatalf("%v: %d visits, x = %v", e, n, x)
		}
	}
	if len(visits) != 100 || w.Movers().Count() != 1100 {
		t.Errorf("visited %d, and left %d", len(visits), w.Movers().Count())
	}
}

func TestChangesAfterAQueuedDespawnDoNothing(t *testing.T) {
	w := NewWorld()
	e := w.SpawnMover(Mover{})
	for range w.Movers().Rows() {
		born := w.SpawnMover(Mover{})
		if !w.AddHealth(e, Health{}) || !w.Despawn(e) || !w.Despawn(born) {
			t.Error("a first change was refused")
		}
		if w.Despawn(e) || w.AddFrozen(e) || w.RemoveVelocity(e) || w.SetPosition(born, Position{}) {
			t.Error("a change to a despawned entity was accepted")
		}
	}
	if err := w.Dynamic().Verify(); err != nil || w.Len() != 0 {
		t.Errorf("%d entities are left: %v", w.Len(), err)
	}
}

func TestNoMadeUpHandleReachesAnEntityWhoseDespawnIsQueued(t *testing.T) {
	w := NewWorld()
	e := w.SpawnMover(Mover{})
	for range w.Movers().Rows() {
		w.Despawn(e)
		if madeUp := ecs.EntityFromBits(0xffffffff<<32 | uint64(e.Index())); w.Alive(madeUp) || w.Despawn(madeUp) {
			t.Errorf("%v is alive", madeUp)
		}
	}
	if err := w.Dynamic().Verify(); err != nil || w.Len() != 0 {
		t.Errorf("%d entities are left: %v", w.Len(), err)
	}
}

// A large table that moves into an empty one takes another path than the property test's small ones.
func TestLargeBatchEqualsSingleChanges(t *testing.T) {
	batched, single := NewWorld(), NewWorld()
	for round, n := range []int{1000, 5000, 300} {
		for _, w := range []*World{batched, single} {
			for i := range n {
				w.SpawnMover(Mover{Position{float64(i), 1}, Velocity{2, float64(round)}})
			}
		}
		for _, add := range []bool{true, false, true} {
			if add {
				batched.AddOrdersBatch(batched.Movers(), someOrders(3, ecs.Entity{}))
			} else {
				batched.RemoveOrdersBatch(batched.Movers())
			}
			for _, e := range slices.Collect(single.Entities(single.Movers())) {
				if add {
					single.AddOrders(e, someOrders(3, ecs.Entity{}))
				} else {
					single.RemoveOrders(e)
				}
			}
			NewSchedule(batched, logic{}).Step()
			NewSchedule(single, logic{}).Step()
			if err := batched.Dynamic().Verify(); err != nil || batched.Checksum() != single.Checksum() {
				t.Fatalf("%d more: %v, %v", n, err, ecs.Diff(batched.World, single.World))
			}
		}
		single.CopyFrom(batched)
	}
	wantNoAllocations(t, func() {
		batched.RemoveOrdersBatch(batched.Movers())
		batched.AddOrdersBatch(batched.Movers(), Orders{})
		single.CopyFrom(batched)
	})
}

func TestDespawnsInALoopLeaveTheStateOfSingleOnes(t *testing.T) {
	deferred, single := NewWorld(), NewWorld()
	var victims []ecs.Entity
	for i := range 2000 {
		e := deferred.SpawnMover(Mover{Position: Position{X: float64(i)}})
		if i%700 != 0 {
			deferred.AddOrders(e, someOrders(i, e))
		}
		victims = append(victims, e)
	}
	single.CopyFrom(deferred)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(victims), func(i, k int) { victims[i], victims[k] = victims[k], victims[i] })
	for range deferred.Movers().Chunks() {
		for _, e := range victims[:1500] {
			deferred.Despawn(e)
			single.Despawn(e)
		}
	}
	if err := deferred.Dynamic().Verify(); err != nil || deferred.Checksum() != single.Checksum() {
		t.Error(err, ecs.Diff(deferred.World, single.World))
	}
}

func TestDeferredAddsCannotCloseACycle(t *testing.T) {
	w := NewWorld()
	a, b := w.SpawnMover(Mover{}), w.SpawnMover(Mover{})
	for range w.Movers().Chunks() {
		w.Core.AddParent(a, core.Parent{Entity: b})
		w.Core.AddParent(b, core.Parent{Entity: a})
	}
	if !w.Core.HasParent(a) || w.Core.HasParent(b) {
		t.Error("want the first add applied, and the second dropped")
	}
}

func TestALongChainOfChildrenDiesWithItsRoot(t *testing.T) {
	w := NewWorld()
	root := w.SpawnLimb(Limb{})
	for i, last := 0, root; i < 100_000; i++ {
		last = w.SpawnLimb(Limb{Parent: core.Parent{Entity: last}})
	}
	if w.Despawn(root); w.Len() != 0 {
		t.Errorf("%d are left", w.Len())
	}
}

// scene has padding, list tails, a free list, shadows, a relation and pending events.
func scene(dirt byte) *World {
	w := NewWorld(ecs.WithSeed(7))
	var way Waypoint
	for i := range unsafe.Sizeof(way) {
		*(*byte)(unsafe.Add(unsafe.Pointer(&way), i)) = dirt // the padding is reachable no other way
	}
	way.Wait, way.At.X, way.At.Y, way.Cost = 1, 2, 3, 4
	w.Beacons()[1] = way
	soldiers := w.SpawnSoldierBatch(DefaultSoldier(), 5)
	stops, _ := w.RouteStops(soldiers[1])
	stops.Append(way)
	stops.Append(Waypoint{Wait: dirt})
	stops.Delete(2)
	w.AddTarget(soldiers[2], Target{Who: soldiers[1]})
	w.SpawnMover(Mover{Velocity: Velocity{0.1, 0.2}})
	NewSchedule(w, logic{}).Step()
	w.Despawn(soldiers[3])
	w.Despawn(soldiers[0])
	w.EmitDied(Died{Who: soldiers[0], Side: TeamBlue})
	return w
}

func TestPaddingAndTailsNeverReachTheState(t *testing.T) {
	clean, dirty := scene(0), scene(0xab)
	if clean.Checksum() != dirty.Checksum() || !bytes.Equal(clean.AppendSnapshot(nil), dirty.AppendSnapshot(nil)) {
		t.Error("bytes that are no part of any value changed the state")
	}
}

// The descriptor is left out, so that the pin holds while the built-in modules gain systems.
func TestValuesHaveTheSameBytesOnEveryPlatform(t *testing.T) {
	w := scene(0)
	var b []byte
	for e := range w.Entities(nil) {
		for r := range w.Dynamic().Fragments(e) {
			b, _ = w.Dynamic().AppendFragment(binary.LittleEndian.AppendUint64(b, e.Bits()), e, r)
		}
	}
	b = w.Dynamic().AppendValue(b, "sample.Beacons", 1)
	if got, want := xxh3.Hash(b), uint64(0x3f7ed6817fd7f600); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestBadSnapshotLeavesTheWorldAsItWas(t *testing.T) {
	w, good := NewWorld(), scene(0).AppendSnapshot(nil)
	w.SpawnMover(Mover{})
	before := w.Checksum()
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		if w.Restore(flipped) == nil || w.Restore(good[:i]) == nil {
			t.Fatalf("damage at byte %d was accepted", i)
		}
	}
	for want, data := range map[error][]byte{
		ecs.ErrNotSnapshot: []byte("fragments: {}"),
		ecs.ErrSchema:      core.NewWorld().AppendSnapshot(nil),
		ecs.ErrDamaged:     good[:len(good)-1],
	} {
		if err := w.Restore(data); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	if w.Checksum() != before {
		t.Error("the world changed")
	}
}

func TestRestoreAndCopyReplaceAllState(t *testing.T) {
	source := NewWorld(ecs.WithSeed(9), ecs.WithTickRate(30), WithTilesLength(100), WithTerrain([]float32{1, 2}))
	source.Tiles()[99], source.Rules().Paused = 5, true
	for name, replace := range map[string]func(*World){
		"CopyFrom": func(w *World) { w.CopyFrom(source) },
		"Restore":  func(w *World) { _ = w.Restore(source.AppendSnapshot(nil)) },
	} {
		w := scene(0)
		w.Cache().Filled = true
		replace(w)
		if w.Len() != 0 || w.Seed() != 9 || w.TickRate() != 30 || len(w.Tiles()) != 100 || w.Tiles()[99] != 5 || !w.Rules().Paused || w.Cache().Filled {
			t.Errorf("%s left something behind", name)
		}
		if shared := len(w.Terrain()) == 2; shared != (name == "CopyFrom") {
			t.Errorf("%s: terrain is %v", name, w.Terrain())
		}
	}
}

func TestResetRecoversFromAPanicInALoop(t *testing.T) {
	w := scene(0)
	schedule := NewSchedule(w, logic{})
	wantPanic(t, "inside a loop", func() {
		for range w.Movers().Rows() {
			w.Despawn(w.SpawnMover(Mover{}))
			w.Checksum()
		}
	})
	wantPanic(t, "call Reset", schedule.Step)
	w.Reset()
	if fresh := NewWorld(ecs.WithSeed(7)); w.Checksum() != fresh.Checksum() || w.SpawnMover(Mover{}) != fresh.SpawnMover(Mover{}) {
		t.Error("it is not as new")
	}
	if schedule.Step(); w.Tick() != 1 {
		t.Error("it does not run again")
	}
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	w := NewWorld()
	wantPanic(t, "implements Systems", func() { NewSchedule(w, nil) })
	wantPanic(t, "this world's", func() { w.DespawnBatch(NewWorld().Movers()) })
	wantPanic(t, "this world's", func() { w.AddFrozenBatch(nil) })
	wantPanic(t, "import it in the schema", func() { Bind(core.NewWorld().World) })
	wantPanic(t, "use AppendSnapshot and Load", func() { w.World.CopyFrom(core.NewWorld().World) })
	wantPanic(t, "give one from 0", func() { NewWorld(WithTilesLength(-1)) })
	wantPanic(t, "count of 0 or more", func() { w.SpawnMoverBatch(Mover{}, -1) })
}

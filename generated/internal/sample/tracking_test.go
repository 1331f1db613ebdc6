package sample

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// A trackedRun writes to a world at random. What relies on tracking must always agree with a
// snapshot, which reads everything, and with a world that was just restored from it.
type trackedRun struct {
	t *testing.T
	poker
	seed     uint64
	schedule *ecs.Schedule
	// often is copied after every write, and seldom now and then, in either direction.
	often, seldom, restored *World
	history                 *ecs.History
	saved                   map[uint64][]byte
}

func newTrackedRun(t *testing.T, seed uint64, called map[string]int) *trackedRun {
	w := NewWorld(WithTilesLength(9000), WithBeaconsLength(200))
	r := &trackedRun{
		t: t, poker: poker{Rand: rand.New(rand.NewPCG(seed, 0)), w: w, relate: seed%2 == 0, called: called}, seed: seed,
		often: NewWorld(), seldom: NewWorld(), restored: NewWorld(), saved: map[uint64][]byte{},
	}
	r.schedule = r.scheduleOf(w, called)
	r.populate()
	r.history = ecs.NewHistory(w.World)
	r.saved[0] = w.AppendSnapshot(nil)
	return r
}

func (r *trackedRun) populate() {
	w := r.w
	if w.Len() > 3000 {
		w.Reset()
		r.replaced()
	}
	if w.Movers().Count() < 100 || w.Planners().Count() < 100 {
		w.SpawnMoverBatch(Mover{Velocity: Velocity{X: 1}}, 300)
		for i, e := range w.SpawnBatch(VeteranTemplate, 300) {
			if i < 150 {
				w.AddTarget(e, Target{})
			}
		}
		w.SpawnLimbBatch(Limb{}, 100)
		r.kept = reflect.Value{}
	}
	r.handles = slices.AppendSeq(r.handles[:0], w.Entities(nil))
}

// scheduleOf has one system a tick write at random, alike in any world. The watchers tell what they see in events.
func (r *trackedRun) scheduleOf(w *World, called map[string]int) *ecs.Schedule {
	act := func(system uint64, s any) {
		if w.Tick()%6 == system {
			p := r.poker
			p.Rand, p.w, p.called = rand.New(rand.NewPCG(r.seed, w.Tick())), w, called
			for range 3 {
				p.poke(reflect.ValueOf(s))
			}
			r.moved = r.moved || p.moved
		}
	}
	return NewSchedule(w, logic{
		early: func(s EarlySystem) { act(0, s) },
		watch: func(s WatchSystem) {
			for row := range s.Rows() {
				s.EmitDied(Died{Who: row.Entity()})
			}
		},
		greet: func(s GreetSystem) {
			for c := range s.Chunks() {
				w.EmitDied(Died{Who: c.Entities()[c.Len()-1]})
			}
		},
		work: func(s WorkSystem) { act(1, s); act(4, s) },
		late: func(s LateSystem) { act(2, s); act(3, s) },
	})
}

func (r *trackedRun) replaced() {
	r.kept = reflect.Value{}
	if r.history != nil {
		r.history.Reset()
		clear(r.saved)
		r.saved[r.w.Tick()] = r.w.AppendSnapshot(nil)
	}
}

func (r *trackedRun) same(what string, w *ecs.World, want []byte) {
	r.t.Helper()
	if err := w.Dynamic().Verify(); err != nil {
		r.t.Fatalf("%s: %v", what, err)
	}
	if !bytes.Equal(w.AppendSnapshot(nil), want) {
		_ = r.restored.Restore(want)
		r.t.Fatalf("%s differs:\n%v", what, ecs.Diff(w, r.restored.World, ecs.WithMaxEntries(5)))
	}
}

func (r *trackedRun) check() {
	want := r.w.AppendSnapshot(nil)
	r.often.CopyFrom(r.w)
	r.same("the copy", r.often.World, want)
	if err := r.restored.Restore(want); err != nil {
		r.t.Fatal(err)
	}
	if full := r.restored.Clone().Checksum(); r.w.Checksum() != full || r.often.Checksum() != full || r.restored.Checksum() != full {
		r.t.Fatalf("the checksums of the world, its copy and a restored one are %x, %x and %x, and that of a new one %x",
			r.w.Checksum(), r.often.Checksum(), r.restored.Checksum(), full)
	}
}

func (r *trackedRun) step() {
	r.w.Rules().Paused = r.IntN(4) == 0
	control := Bind(r.w.Clone()) // which has watched nothing yet, and so looks at every row
	r.scheduleOf(control, maps.Clone(r.called)).Step()
	r.schedule.Step()
	r.same("the stepped world", r.w.World, control.AppendSnapshot(nil))
	if r.IntN(4) > 0 {
		r.history.Save()
		r.saved[r.w.Tick()], r.kept = r.w.AppendSnapshot(nil), reflect.Value{}
	}
}

func (r *trackedRun) useHistory() {
	oldest, latest := r.history.Ticks()
	tick := oldest + r.Uint64N(latest-oldest+1)
	want, held := r.saved[tick]
	switch past := r.history.At(tick); {
	case held != (past != nil):
		r.t.Fatalf("the history holds tick %d: %v", tick, !held)
	case held:
		r.same("the history", past, want)
		if past.Checksum() != past.Clone().Checksum() {
			r.t.Fatal("the history's checksum is out of date")
		}
	}
	switch tick = oldest + r.Uint64N(latest-oldest+1); {
	case r.IntN(4) == 0:
		r.history.Forget(tick)
	case r.history.Restore(tick):
		r.same("the world after a rollback", r.w.World, r.saved[tick])
		r.kept = reflect.Value{}
		for later := tick + 1; later <= latest; later++ {
			delete(r.saved, later)
		}
	}
}

// writeByName writes as tools do.
func (r *trackedRun) writeByName() {
	d, e := r.w.Dynamic(), r.entity()
	switch shield := r.w.Schema().Fragment("sample.Shield"); r.IntN(3) {
	case 0:
		d.SetOn(e, shield, !d.On(e, shield))
	case 1:
		_, _ = d.SetFragment(e, shield, Shield{Power: r.Float32()}.AppendBlit(nil))
		r.moved = true
	default:
		_ = d.SetValue("sample.Tiles", r.IntN(9000), []byte{byte(r.Uint32())})
	}
}

// deferChanges makes them in a loop, where despawns in a row are applied by column.
func (r *trackedRun) deferChanges() {
	r.moved = true
	for range r.w.Movers().Chunks() {
		first := r.IntN(len(r.handles))
		for _, e := range r.handles[first:min(first+r.IntN(2)*150, len(r.handles))] {
			if e.Index()%4 == 0 {
				r.w.Despawn(e)
			}
		}
		r.poke(reflect.ValueOf(r.w))
		r.kept = reflect.Value{}
		break
	}
}

func (r *trackedRun) act() {
	r.moved = false
	switch n := r.IntN(100); {
	case n < 52:
		r.poke(reflect.ValueOf(r.w))
	case n < 62:
		r.use(reflect.ValueOf([]ecs.Selection{r.w.Movers(), r.w.Shielded(), r.w.Living(), r.w.Planners()}[r.IntN(4)]))
	case n < 70 && r.kept.IsValid():
		r.use(r.kept)
	case n < 72:
		r.w.Despawn(r.entity())
		r.moved = true
	case n < 75:
		r.writeByName()
	case n < 78:
		r.deferChanges()
	case n < 93:
		r.step()
	case n < 97:
		r.useHistory()
	case n < 99 || r.seldom.Len() == 0:
		r.seldom.CopyFrom(r.w)
		r.same("the seldom copy", r.seldom.World, r.w.AppendSnapshot(nil))
		r.seldom.Despawn(r.entity())
	default:
		want := r.seldom.AppendSnapshot(nil)
		if r.IntN(2) == 0 {
			r.w.CopyFrom(r.seldom)
		} else if err := r.w.Restore(want); err != nil {
			r.t.Fatal(err)
		}
		r.same("the world after a copy back", r.w.World, want)
		r.replaced()
	}
	if r.moved {
		r.kept = reflect.Value{}
	}
}

func TestEveryWayToWriteIsTracked(t *testing.T) {
	called, seeds, acts := map[string]int{}, uint64(4), 1000
	if support.Debug {
		seeds, acts = 2, 300
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := newTrackedRun(t, seed, called)
			for range acts {
				r.act()
				r.check()
				r.populate()
			}
		})
	}
	for name, n := range called {
		if n == 0 && !support.Debug && !t.Failed() {
			t.Errorf("%s was never called: give the test more acts", name)
		}
	}
}

func TestAHistoryHoldsWhatWasWrittenAndAllocatesNothing(t *testing.T) {
	w := NewWorld(WithTilesLength(1 << 20))
	idle := w.SpawnBatch(VeteranTemplate, 50_000)
	schedule := NewSchedule(w, logic{
		early: func(s EarlySystem) { s.Tiles()[s.Tick()%8*100_000]++ },
		late:  func(s LateSystem) { s.SetOrdersNext(idle[s.Tick()%8*5000], Waypoint{Cost: float64(s.Tick())}) },
	})
	for _, e := range idle {
		w.RemoveShield(e) // which a kernel writes
	}
	steps(schedule, 4)
	h := ecs.NewHistory(w.World)
	tick := func() {
		start := w.Tick()
		for range 2 {
			h.Restore(start)
			for range 4 {
				schedule.Step()
				h.Save()
			}
		}
		h.At(start + 1).Checksum()
		h.Forget(start)
	}
	tick()
	if state := len(w.AppendSnapshot(nil)); h.Bytes() > 4*4096 || state < 4<<20 {
		t.Errorf("4 ticks that write a row and a cell each take %d bytes, of a state of %d", h.Bytes(), state)
	}
	if n := alloctest.Steady(tick); n != 0 && !support.Debug {
		t.Errorf("%d allocations", n)
	}
}

// These writes come seldom, or with others that would hide a missing stamp.
func TestRareWritesAreTracked(t *testing.T) {
	adopt := func(w *World, child, parent ecs.Entity) { w.Core.SetParentEntity(child, parent) }
	for name, write := range map[string]func(w *World, h *ecs.History, save func(), limbs []ecs.Entity){
		"the first slice of a buffer": func(w *World, _ *ecs.History, _ func(), _ []ecs.Entity) { w.Tiles()[3]++ },
		"a batch despawn":             func(w *World, _ *ecs.History, _ func(), _ []ecs.Entity) { w.DespawnBatch(w.Movers()) },
		"a rollback to a relation": func(w *World, h *ecs.History, save func(), limbs []ecs.Entity) {
			adopt(w, limbs[0], limbs[1])
			save()
			first := w.Tick()
			adopt(w, limbs[200], limbs[201])
			save()
			h.Forget(first)
			h.Restore(first)
			adopt(w, limbs[200], limbs[299])
			save()
			h.Restore(w.Tick())
		},
		"relations that start anew": func(w *World, _ *ecs.History, save func(), limbs []ecs.Entity) {
			unrelated := w.AppendSnapshot(nil)
			adopt(w, limbs[200], limbs[201])
			save()
			if err := w.Restore(unrelated); err != nil {
				t.Fatal(err)
			}
			adopt(w, limbs[0], limbs[1])
			NewSchedule(w, logic{}).Step()
		},
	} {
		w, copied := NewWorld(), NewWorld()
		w.SpawnMoverBatch(Mover{}, 300)
		limbs, h := w.SpawnLimbBatch(Limb{}, 300), ecs.NewHistory(w.World)
		save := func() {
			NewSchedule(w, logic{}).Step()
			h.Save()
			copied.CopyFrom(w)
		}
		save()
		write(w, h, save, limbs)
		save()
		for _, other := range []*World{copied, Bind(h.At(w.Tick()))} {
			children := func(w *World) []ecs.Entity { return slices.Collect(w.Core.Children(limbs[201])) }
			if err := other.Dynamic().Verify(); err != nil || !ecs.Diff(w.World, other.World).Empty() || !slices.Equal(children(w), children(other)) {
				t.Errorf("%s is missed: %v", name, err)
			}
		}
	}
}

func TestASidecarThatIsMadeMidMatchSurvivesRollbacks(t *testing.T) {
	w := NewWorld()
	e, schedule, h := w.SpawnMover(Mover{}), NewSchedule(w, logic{}), ecs.NewHistory(w.World)
	labels := ecs.NewSidecar(w.World, nil, func(ecs.Entity) int { return 0 }, nil)
	labels.Sync()
	for range 2 {
		schedule.Step()
		h.Save()
	}
	if h.Restore(1); labels.Get(e) == nil {
		t.Error("the entity lost its value")
	}
}

// A slice's writes are found by comparison, which cannot see one that was undone. A copy may have seen it.
func TestACopyForgetsAWriteToABufferThatWasUndone(t *testing.T) {
	for _, back := range []bool{false, true} {
		w := NewWorld()
		w.Tiles()[3] = 1
		w.Checksum()
		w.Tiles()[3] = 2
		copied := Bind(w.Clone())
		w.Tiles()[3] = 1
		to, from := copied, w
		if back {
			to, from = w, copied
		}
		to.CopyFrom(from)
		if got, want := to.ReadTiles()[3], from.ReadTiles()[3]; got != want {
			t.Errorf("a copy of %d is %d", want, got)
		}
	}
}

func TestACopyOfAWorldToItselfKeepsItsWrites(t *testing.T) {
	w := NewWorld()
	w.Checksum()
	w.Tiles()[3]++
	w.CopyFrom(w)
	if w.Checksum() != w.Clone().Checksum() {
		t.Error("the checksum missed a write")
	}
}

// A batch that moves into an empty table writes no slot, and neither does a rollback of it.
func TestASlotScanFindsTheEntitiesOfATableThatMovedWhole(t *testing.T) {
	w := NewWorld()
	movers, h := w.SpawnMoverBatch(Mover{}, 300), ecs.NewHistory(w.World)
	var scan delta.SlotScan
	found := func() int {
		all := map[ecs.Entity]bool{}
		scan.Changes(w.World, func(_ uint32, e ecs.Entity) { all[e] = true })
		return len(all)
	}
	found()
	w.RemoveVelocityBatch(w.Movers())
	removed, idle := found(), found()
	h.Restore(0)
	if restored := found(); removed != len(movers) || idle != 0 || restored != len(movers) {
		t.Errorf("of %d entities it found %d after the batch, %d after nothing and %d after the rollback", len(movers), removed, idle, restored)
	}
}

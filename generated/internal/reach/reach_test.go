package reach

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var (
	prices = []int64{-3, 5 << 40, 7, 11, 13}
	each   = []Kernels{KernelsTotal, KernelsDraw, KernelsFind, KernelsIndex, KernelsFlock, KernelsSense, KernelsWatch, KernelsAct}
)

const all = ^Kernels(0)

// newWorld has one table of several pieces, and some small ones. A few units sleep, are nowhere, or point at no living entity.
func newWorld(units int, options ...ecs.Option) *World {
	w, r := NewWorld(append(options, WithPrices(prices))...), detmath.NewRand(1)
	*w.Totals() = Totals{Least: math.MaxFloat32, Most: math.MinInt16}
	side := float32(math.Sqrt(float64(units)))
	var handles []ecs.Entity
	for i := range units {
		u := Unit{Dice: Dice{Key: uint32(r.Uint64())}, Spot: Spot{At: detmath.Vec2{X: r.Range(0, side), Y: r.Range(0, side)}}, AwakeOff: r.IntN(9) == 0}
		u.Body = Body{At: detmath.Vec3{X: r.Range(0, 32), Y: r.Range(-4, 4), Z: r.Range(0, 8)}, Range: r.Range(0, 3)}
		switch odd := []float32{float32(math.Inf(1)), -1, 1e30, 40}; r.IntN(40) {
		case 0:
			u.Body.Range = odd[r.IntN(4)]
		case 1:
			u.Body.At.X = odd[r.IntN(4)]
		}
		if i%500 == 9 {
			u.Spot.At.Y = 1e30
		}
		u.Route.Stops[i%len(u.Route.Stops)] = int16(i)
		e := w.SpawnUnit(u)
		if r.IntN(8) == 0 {
			bag := Bag{Open: i%2 == 0, Weight: r.Float64(), At: u.Body.At.Add(detmath.Vec3{Y: 1})}
			bag.Items.Assign([]uint16{1, uint16(i), 3, 4, 5}[:r.IntN(6)]...)
			w.AddBag(e, bag)
		}
		if r.IntN(6) == 0 {
			w.AddShield(e, Shield{Power: int16(r.Uint64())})
			w.SetShieldOn(e, r.IntN(3) > 0)
		}
		handles = append(handles, e)
	}
	targets := append(slices.Clone(handles), ecs.Entity{}, ecs.EntityFromBits(math.MaxUint64), ecs.EntityFromBits(1<<32|1<<31), ecs.EntityFromBits(2<<32))
	for i, e := range handles {
		w.SetBodyOther(e, targets[(len(handles)+i*i)%len(targets)])
	}
	for i := 0; i < units; i += 37 {
		w.Despawn(handles[i])
	}
	return w
}

func stepper(w *World) func(Kernels) {
	s := NewSchedule(w, &model{})
	return func(k Kernels) {
		w.Run().Kernels = k
		s.Step()
	}
}

func mustAgree(t *testing.T, when any, got, want *World) {
	t.Helper()
	if got.Checksum() != want.Checksum() {
		t.Fatalf("%v, tick %d: %v", when, got.Tick(), ecs.Diff(got.World, want.World))
	}
}

func TestKernelsAgreeWithTheModel(t *testing.T) {
	for _, units := range []int{0, 3, 40, 1700, 1701} {
		got, m := newWorld(units), &model{w: newWorld(units)}
		for _, w := range []*World{got, m.w} {
			for e := range w.Entities(nil) {
				w.SetAwakeOn(e, w.AwakeOn(e) || units%100 == 1) // a kernel whose rows are exactly its neighbours takes short cuts
			}
		}
		step, modelled := stepper(got), NewSchedule(m.w, m)
		for _, k := range slices.Repeat(each, 4) {
			if m.work = models[k]; m.work == nil {
				continue
			}
			step(k)
			modelled.Step()
			totals := got.Totals()
			if math.Abs(float64(totals.Sum)-m.sum) > 1e-5*m.sum || math.Abs(totals.Pull-m.pull) > 1e-9 {
				t.Fatalf("%d units, %v: the sums are %v and %v, want about %v and %v", units, k, totals.Sum, totals.Pull, m.sum, m.pull)
			}
			m.w.Totals().Sum, m.w.Totals().Pull = totals.Sum, totals.Pull
			mustAgree(t, k, got, m.w)
			if !slices.Equal(got.HitEvents(), m.w.HitEvents()) {
				t.Fatalf("%d units, %v: the events differ from the model's", units, k)
			}
		}
	}
}

// play leaves one system out on odd ticks, which changes who runs at the same time.
func play(w *World, ticks int) {
	step := stepper(w)
	for range ticks {
		step(all &^ (KernelsFind * Kernels(w.Tick()%2)))
	}
}

func TestEveryCPUCapacityAndCountOfWorkersGivesOneState(t *testing.T) {
	want := newWorld(3500)
	start := want.AppendSnapshot(nil)
	play(want, 4)
	if got, pinned := want.Checksum(), uint64(0x16510ef577677755); got != pinned {
		t.Errorf("the checksum on the %s path is %#x, want %#x", ecs.KernelPath(), got, pinned)
	}
	for name, w := range map[string]*World{
		"three workers":      newWorld(0, ecs.WithWorkers(3)),
		"concurrent systems": newWorld(0, ecs.WithWorkers(4), ecs.WithConcurrentSystems()),
		"larger tables":      newWorld(9000),
	} {
		play(w, 1)
		if err := w.Restore(start); err != nil {
			t.Fatal(err)
		}
		play(w, 4)
		mustAgree(t, name, w, want)
	}
}

func TestEveryWriteOfAKernelIsTracked(t *testing.T) {
	w, follower, fresh := newWorld(1500), newWorld(0), newWorld(0)
	step := stepper(w)
	for _, k := range slices.Repeat(each, 2) {
		step(k)
		full := w.AppendSnapshot(nil)
		if follower.CopyFrom(w); !bytes.Equal(follower.AppendSnapshot(nil), full) {
			t.Fatalf("%v: a copy of the written blocks differs: %v", k, ecs.Diff(follower.World, w.World))
		}
		if err := fresh.Restore(full); err != nil {
			t.Fatal(err)
		}
		mustAgree(t, k, w, fresh)
	}
}

func TestARollbackRepeatsItsTicks(t *testing.T) {
	w := newWorld(1500)
	step, history, sums := stepper(w), ecs.NewHistory(w.World), []uint64(nil)
	for range 4 {
		step(all)
		history.Save()
		sums = append(sums, w.Checksum())
	}
	for _, tick := range []uint64{3, 1, 0} {
		history.Restore(tick)
		for _, want := range sums[tick:] {
			if step(all); w.Checksum() != want {
				t.Fatalf("tick %d differs after a rollback to %d", w.Tick(), tick)
			}
		}
	}
}

func TestAKernelThatWatchesRunsOnlyOnChangedRows(t *testing.T) {
	w := newWorld(1700)
	step, actors := stepper(w), slices.Collect(w.Entities(w.Actors()))
	step(KernelsWatch)
	mates := map[ecs.Entity]uint16{}
	for _, every := range []int{1, 2, 150, len(actors)} {
		changed := uint32(0)
		for i, e := range actors {
			if every == 1 {
				mates[e], _ = w.ResultCount(e)
			}
			w.SetResultCount(e, math.MaxUint16)
			if key, _ := w.DiceKey(e); i%every == 0 {
				w.SetDiceKey(e, key+1)
				changed++
			}
		}
		w.Totals().Changed = 0
		if step(KernelsWatch); w.Totals().Changed != changed {
			t.Errorf("it ran on %d rows, want %d", w.Totals().Changed, changed)
		}
		for i, e := range actors {
			if got, _ := w.ResultCount(e); got != mates[e]|bit(i%every != 0, math.MaxUint16) {
				t.Fatalf("with one row in %d changed, row %d has %d of its %d mates", every, i, got, mates[e])
			}
		}
	}
}

func TestRepeatedTicksDoNotAllocateOnAnyWorkers(t *testing.T) {
	for _, workers := range []int{1, 3} {
		start, w := newWorld(2500), newWorld(0, ecs.WithWorkers(workers))
		step := stepper(w)
		run := func() {
			w.CopyFrom(start)
			for range 3 {
				step(all)
			}
		}
		run()
		if n := alloctest.Steady(run); n != 0 {
			t.Errorf("%d workers: %d allocations", workers, n)
		}
	}
}

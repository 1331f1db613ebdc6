package lockstep

import (
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
)

// newCoder returns a coder for inputs of one size, or for those that need their length.
func newCoder(w *ecs.World, sized bool) *deltaCoder {
	d := new(deltaCoder)
	if d.reset(w); sized {
		d.size = -1
	}
	return d
}

func TestDeltasRebuildEachFrame(t *testing.T) {
	w, r := arena.NewWorld().World, rand.New(rand.NewPCG(1, 2))
	for _, sized := range []bool{false, true} {
		out, in := newCoder(w, sized), newCoder(w, sized)
		for i := range 500 {
			var f ecs.Frame
			for seat := range peer.EachSeat(r.Uint64() | r.Uint64()) {
				ecs.SetInput(&f, seat, arena.Input{Stamp: r.Uint32N(2)})
			}
			for range r.IntN(3) {
				ecs.AddCommand(&f, []ecs.Seat{0, 63, ecs.Host}[r.IntN(3)], arena.Say{Number: r.Uint32()})
			}
			if err := in.read(out.append(nil, &f), w); err != nil || !in.last.Equal(&f) {
				t.Fatalf("frame %d: %v", i, err)
			}
		}
	}
}

func FuzzADeltaGivesAValidFrameOrChangesNothing(f *testing.F) {
	w := arena.NewWorld().World
	var base ecs.Frame
	ecs.SetInput(&base, 1, arena.Input{Move: 1})
	ecs.AddCommand(&base, 1, arena.Say{})
	for _, sized := range []bool{false, true} {
		f.Add(newCoder(w, sized).append(nil, &base), sized)
	}
	f.Fuzz(func(t *testing.T, delta []byte, sized bool) {
		d := newCoder(w, sized)
		d.last.CopyFrom(&base)
		if err := d.read(delta, w); w.CheckFrame(&d.last) != nil || err != nil && !d.last.Equal(&base) {
			t.Errorf("%x gave %v", delta, err)
		}
	})
}

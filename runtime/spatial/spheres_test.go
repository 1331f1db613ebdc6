package spatial

import (
	"math"
	"slices"
	"testing"
)

func TestAddSpheresAddsWhatAddSphereDoesAndStopsAtABadRow(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	forEachWorld(t, func(t *testing.T, d *dice, world *Index) {
		var (
			moves  Paths
			ids    []uint64
			layers []uint32
		)
		for range 50 {
			moves.add(d.path(world))
			ids, layers = append(ids, d.Uint64()), append(layers, uint32(d.Uint64()))
		}
		columns := [][]float32{moves.FromX, moves.FromY, moves.FromZ, moves.ToX, moves.ToY, moves.ToZ, moves.Radius}
		for _, bad := range []float32{1, nan, inf, -2e18, -1} {
			spoiled := &columns[d.IntN(len(columns))][d.IntN(len(ids))]
			good := *spoiled
			*spoiled = bad
			var got, want Index
			got.AddBox(Box{})
			want.AddBox(Box{})
			m := 0
			for ; m < len(ids); m++ {
				if move := moves.At(m, 0); !want.AddSphere(Sphere{ids[m], move.From, move.To, move.Radius, Layers(layers[m])}) {
					break
				}
			}
			if n := got.AddSpheres(ids, &moves, layers); n != m || !slices.Equal(got.shapes, want.shapes) || !slices.Equal(got.bounds, want.bounds) {
				t.Fatalf("with %v: added %d, want %d, or they differ", bad, n, m)
			}
			*spoiled = good
		}
	})
}

func TestVectorAndPortableMarkingSetTheSameBits(t *testing.T) {
	forEachWorld(t, func(t *testing.T, _ *dice, ix *Index) {
		got, want := ix.occupancy, ix.occupancy
		if got.reach == 0 {
			return
		}
		got.bits, want.bits = make([]byte, len(got.bits)), make([]byte, len(got.bits))
		got.floor, want.floor, got.ceiling, want.ceiling = worldLimit, worldLimit, -worldLimit, -worldLimit
		for all := ix.bounds; len(all) > 0; {
			n, m := got.markSmall(all, ix.plane, got.reach), want.markSmallPortable(all, ix.plane, got.reach)
			if n != m || got.floor != want.floor || got.ceiling != want.ceiling {
				t.Fatalf("marked %d from %v to %v, want %d from %v to %v", n, got.floor, got.ceiling, m, want.floor, want.ceiling)
			}
			all = all[min(n+1, len(all)):]
		}
		if !slices.Equal(got.bits, want.bits) {
			t.Error("the bitmaps differ")
		}
	})
}

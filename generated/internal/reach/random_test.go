package reach

import (
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// draws returns the first and the second number of each entity on one tick.
func draws(w *World, entities []ecs.Entity) (first, second []float32) {
	stepper(w)(KernelsDraw)
	for _, e := range entities {
		luck, _ := w.Luck(e)
		first, second = append(first, luck.First), append(second, luck.Second)
	}
	return first, second
}

func crowd(n int, options ...ecs.Option) (*World, []ecs.Entity) {
	w := NewWorld(options...)
	return w, slices.Clone(w.SpawnUnitBatch(Unit{}, n))
}

func TestRandomNumbersDependOnNeitherRowNorTable(t *testing.T) {
	w, entities := crowd(2100)
	want, _ := draws(w, entities)
	w, _ = crowd(2200, ecs.WithWorkers(2))
	for i := 0; i < len(entities); i += 3 {
		w.AddMark(entities[i])
	}
	if got, _ := draws(w, entities); !slices.Equal(got, want) {
		t.Error("moving entities changed their numbers")
	}
}

func TestRandomNumbersAreUniformAndIndependent(t *testing.T) {
	const n, bins = 1 << 14, 32
	w, entities := crowd(n)
	first, second := draws(w, entities)
	nextTick, _ := draws(w, entities)
	otherSeed, _ := draws(crowd(n, ecs.WithSeed(1)))

	w, _ = crowd(n)
	for i, e := range entities {
		w.Despawn(e)
		entities[i] = w.SpawnUnit(Unit{})
	}
	nextOwner, _ := draws(w, entities)

	for name, other := range map[string][]float32{
		"draw": second, "tick": nextTick, "seed": otherSeed, "generation": nextOwner,
		"entity": slices.Concat(first[1:], first[:1]), "1,024 entities": slices.Concat(first[1024:], first[:1024]),
	} {
		for _, scale := range []float32{bins, 1 << 24} { // the highest bits, and the lowest
			var counts [bins][bins]float64
			for i, x := range first {
				if x < 0 || x >= 1 {
					t.Fatalf("%v is out of range", x)
				}
				counts[int(x*scale)%bins][int(other[i]*scale)%bins]++
			}
			const expected, freedom = n / (bins * bins), bins*bins - 1
			chiSquare := 0.0
			for _, line := range counts {
				for _, count := range line {
					chiSquare += (count - expected) * (count - expected) / expected
				}
			}
			if deviations := (chiSquare - freedom) / math.Sqrt(2*freedom); math.Abs(deviations) > 4 {
				t.Errorf("pairs with the next %s, times %v, are %.1f standard deviations from uniform", name, scale, deviations)
			}
		}
	}
}

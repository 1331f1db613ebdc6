package detmath

import (
	"math"
	"testing"
)

func TestRandGivesThePublishedSplitmix64Values(t *testing.T) {
	r := NewRand(1234567)
	for i, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821} {
		r = NewRand(r.State())
		if got := r.Uint64(); got != want {
			t.Errorf("value %d = %d, want %d", i, got, want)
		}
	}
}

func TestDrawsAreUniform(t *testing.T) {
	r, n := NewRand(4), uint64(0)
	first := func(r Rand) int { n++; return r.IntN(10) }
	for name, draw := range map[string]func() int{
		"IntN":    func() int { return r.IntN(10) },
		"Float32": func() int { return int(float64(r.Float32()) * 10) },
		"Float64": func() int { return int(r.Float64() * 10) },
		"Range":   func() int { return int(math.Floor(float64(r.Range(-3, 7))) + 3) },
		"seeds":   func() int { return first(Stream(n, 1, 1)) },
		"ticks":   func() int { return first(Stream(1, n, 1)) },
		"keys":    func() int { return first(Stream(1, 1, n)) },
	} {
		r, n = NewRand(4), 0
		var pairs [100]float64
		for range 20000 {
			pairs[draw()*10+draw()]++
		}
		chiSquare := 0.0
		for _, count := range pairs {
			chiSquare += (count - 200) * (count - 200) / 200
		}
		if chiSquare > 148.2 { // 99 degrees of freedom, p = 0.001
			t.Errorf("%s: chi-square of successive pairs is %.0f", name, chiSquare)
		}
	}
}

func TestIntNRedrawsTheBiasedValues(t *testing.T) {
	// This seed draws 0 first, the one value that a range of three must refuse.
	seed := ^uint64(goldenGamma) + 1
	r, after := NewRand(seed), NewRand(0)
	if got, want := r.IntN(3), after.IntN(3); got != want || r != after {
		t.Errorf("got %d, want the second draw, %d", got, want)
	}
}

func TestIntNRefusesAnEmptyRange(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	new(Rand).IntN(0)
}

func TestRangeExcludesItsEnd(t *testing.T) {
	r := NewRand(5)
	for range 1000 {
		narrow, empty, wide := r.Range(1, math.Nextafter32(1, 2)), r.Range(2, 2), r.Range(-math.MaxFloat32, math.MaxFloat32)
		if narrow != 1 || empty != 2 || !IsFinite(wide) {
			t.Fatalf("got %v, %v and %v", narrow, empty, wide)
		}
	}
}

func TestNeighbouringStreamsShareNoValues(t *testing.T) {
	seen := map[uint64]bool{}
	for i := range uint64(16 * 16 * 16) {
		r := Stream(i%16, i/16%16, i/256)
		for range 8 {
			seen[r.Uint64()] = true
		}
	}
	if want := 16 * 16 * 16 * 8; len(seen) != want {
		t.Errorf("%d distinct values, want %d", len(seen), want)
	}
}

package trial

import (
	"math"
	"testing"
)

func TestRatioIsTheMedianOfPairs(t *testing.T) {
	r := Result{Baseline: []float64{10, 100, 1000, 10}, Work: []float64{5, 70, 600, 900}}
	if got := r.Ratio(); math.Abs(got-0.65) > 1e-9 {
		t.Errorf("ratio %v, want 0.65", got)
	}
}

func TestEveryRunIsPreparedAndTheCostIsPerRun(t *testing.T) {
	prepared := false
	r := Case{
		Baseline: func(int) Side { return Side{Timed: func(runs int) float64 { return spin(runs) * 7 }} },
		Work: func(int) Side {
			return Side{Before: func() { prepared = true }, Run: func() {
				if !prepared {
					t.Fatal("a run was not prepared")
				}
				prepared = false
			}}
		},
	}.Measure(0)
	if len(r.Work) != samples || Median(r.Baseline) != 7 {
		t.Errorf("got %+v, want %d samples and a baseline of 7", r, samples)
	}
}

// spin counts to n.
func spin(n int) (count float64) {
	for range n {
		count++
	}
	return count
}

func TestMemoryCountsWhatARunKeeps(t *testing.T) {
	keep := func(times int) func(int) Side {
		return func(size int) Side {
			kept := new([]byte)
			return Side{Run: func() { *kept = make([]byte, times*size) }}
		}
	}
	c := Case{Size: 4 << 20, Memory: true, Baseline: keep(1), Work: keep(3)}
	if got := c.Measure(0).Ratio(); math.Abs(got-3) > 0.1 {
		t.Errorf("ratio %v, want 3", got)
	}
}

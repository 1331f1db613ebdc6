package workload

import (
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

// testSize is past every threshold at which storage changes its method, and leaves kernels a tail.
const testSize = 301

func eachWorkload(t *testing.T, test func(*testing.T, trial.Case)) {
	seen := map[string]bool{}
	for _, c := range All() {
		if !seen[c.Name] {
			seen[c.Name] = true
			t.Run(c.Name, func(t *testing.T) { test(t, c) })
		}
	}
}

func repeat(s trial.Side, runs int) {
	for range runs {
		s.Once()
	}
}

func TestBothSidesDoTheirWork(t *testing.T) {
	const runs = 20
	eachWorkload(t, func(t *testing.T, c trial.Case) {
		for name, side := range map[string]trial.Side{"baseline": c.Baseline(testSize), "work": c.Work(testSize)} {
			repeat(side, runs)
			if err := side.Check(runs); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestSteadyWorkAllocatesNothing(t *testing.T) {
	eachWorkload(t, func(t *testing.T, c trial.Case) {
		if c.Grows {
			return
		}
		work := c.Work(testSize)
		runs := 1000 / max(work.Ticks, 1)
		if n := alloctest.Steady(func() { repeat(work, runs) }); n != 0 {
			t.Errorf("%v mallocs in %d runs", n, runs)
		}
	})
}

func TestMemoryIsWithinItsLimit(t *testing.T) {
	for _, c := range Targets() {
		if !c.Memory {
			continue
		}
		if ratio := c.Measure(0).Ratio(); ratio < 1 || ratio > c.Limit {
			t.Errorf("%s takes %.2f times its fragments, want 1 to %.2f", c.ID(), ratio, c.Limit)
		}
	}
}

func TestEveryCaseHasItsOwnID(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range All() {
		if seen[c.ID()] {
			t.Errorf("%s is there twice", c.ID())
		}
		seen[c.ID()] = true
	}
}

package trial

import (
	"runtime"
	"slices"
	"time"
)

const (
	// samples is the fewest for which benchstat gives a confidence interval.
	samples = 6
	// turn is how long one side runs before the other does.
	turn = 2 * time.Millisecond
	// Runs longer than this gain nothing from a warm cache.
	longRun = 10 * time.Millisecond
)

// A Result holds samples of the cost of one run, or of one of its ticks, in nanoseconds or bytes. Samples
// with the same index were taken together.
type Result struct{ Baseline, Work []float64 }

// Ratio returns the median of work over baseline.
func (r Result) Ratio() float64 {
	ratios := make([]float64, len(r.Work))
	for i := range ratios {
		ratios[i] = r.Work[i] / r.Baseline[i]
	}
	return Median(ratios)
}

// Median returns the middle of at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Measure sets up both sides and runs them in turns for about the budget, or
// for one turn a sample if that is longer.
func (c Case) Measure(budget time.Duration) Result {
	baseline, work := c.Baseline(c.Size), c.Work(c.Size)
	if c.Memory {
		return Result{[]float64{baseline.bytes()}, []float64{work.bytes()}}
	}
	runtime.GC()
	var r Result
	baselineTurn, workTurn := baseline.turn(), work.turn()
	for range samples {
		var b, w []float64
		for start := time.Now(); len(b) == 0 || time.Since(start) < budget/samples; {
			b, w = append(b, baselineTurn()), append(w, workTurn())
		}
		r.Baseline = append(r.Baseline, Median(b)/float64(max(baseline.Ticks, 1)))
		r.Work = append(r.Work, Median(w)/float64(max(work.Ticks, 1)))
	}
	return r
}

// turn returns a function that warms the caches, and then gives the time of a run.
func (s Side) turn() func() float64 {
	s.Time(1)
	start := time.Now()
	s.Time(1)
	if time.Since(start) > longRun {
		return func() float64 { return s.Time(1) }
	}
	runs := 1
	for ; time.Since(start) < turn; runs *= 2 {
		start = time.Now()
		s.Time(runs)
	}
	return func() float64 {
		s.Time(1)
		return s.Time(runs) / float64(runs)
	}
}

// Time returns the nanoseconds that so many runs take.
func (s Side) Time(runs int) float64 {
	if s.Timed != nil {
		return s.Timed(runs)
	}
	if s.Before == nil {
		start := time.Now()
		for range runs {
			s.Run()
		}
		return float64(time.Since(start))
	}
	var total time.Duration
	for range runs {
		s.Before()
		start := time.Now()
		s.Run()
		total += time.Since(start)
	}
	return float64(total)
}

func (s Side) bytes() float64 {
	before := heapInUse()
	s.Once()
	after := heapInUse()
	runtime.KeepAlive(s)
	return after - before
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what sync.Pool held survives one collection
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

package benchmarks_test

import (
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/benchmarks/internal/workload"
)

// The portable cases measure portable kernels only with -tags purego.
func BenchmarkSuite(b *testing.B) {
	for _, c := range workload.All() {
		b.Run(c.ID()+"/side=baseline", benchmarkSide(c.Baseline, c.Size))
		b.Run(c.ID()+"/side=ecsgen", benchmarkSide(c.Work, c.Size))
	}
}

func benchmarkSide(setUp func(int) trial.Side, size int) func(*testing.B) {
	return func(b *testing.B) {
		s := setUp(size)
		s.Once()
		if s.Before == nil {
			b.ReportAllocs()
			for b.Loop() {
				s.Run()
			}
			return
		}
		// Stopping the benchmark's timer costs more than many runs take, so this keeps its own.
		total := 0.0
		for b.Loop() {
			total += s.Time(1)
		}
		b.ReportMetric(total/float64(b.N), "ns/op")
	}
}

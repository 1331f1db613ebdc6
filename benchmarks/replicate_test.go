package benchmarks_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/benchmarks/internal/crowd"
)

// BenchmarkReplicate times the host for one update to 64 clients, with the three ticks
// before it, on 20,000 entities and on 200,000 by turns.
func BenchmarkReplicate(b *testing.B) {
	const movers = 20_000
	matches := [...]*crowd.Match{crowd.NewMatch(movers, movers), crowd.NewMatch(movers, 10*movers)}
	debug.FreeOSMemory()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that no other thread's allocation is counted
	var spent [len(matches)]time.Duration
	var mallocs [len(matches)]uint64
	var before, after runtime.MemStats
	for b.Loop() {
		for i, m := range matches {
			runtime.ReadMemStats(&before)
			spent[i] += m.RunHost()
			runtime.ReadMemStats(&after)
			mallocs[i] += after.Mallocs - before.Mallocs
			m.RunClients()
		}
	}
	for i, size := range []string{"20k", "200k"} {
		b.ReportMetric(spent[i].Seconds()*1000/float64(b.N), "host-ms/update-"+size)
		b.ReportMetric(float64(mallocs[i]), "host-mallocs-"+size)
		b.ReportMetric(float64(matches[i].InView())/crowd.Clients, "in-view-"+size)
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "tenfold-ratio")
}

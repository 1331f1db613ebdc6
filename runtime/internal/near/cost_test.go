package near

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// square spreads n entities, one to a unit of area.
func square(n int) shape {
	return func(rng *rand.Rand) (float32, float32) { return rng.Float32() * float32(math.Sqrt(float64(n))), 2 }
}

func TestAGridIsSharedAndKeptUntilItsPositionsAreWritten(t *testing.T) {
	s, rng := newScene(newLayout(t), 1), rand.New(rand.NewPCG(1, 1))
	builtFor := func(system string) uint64 {
		s.run(system, func([]store.Span, []*Search) {})
		return s.searches[system][0].grid.built
	}
	all := s.spawn(rng, square(100), "A", 100)
	if builtFor("game.Same") != 0 {
		t.Error("a system without rows built a grid")
	}
	s.spawn(rng, square(100), "B", 10)
	first := builtFor("game.Flock")
	s.reload(rng, all[0])
	if builtFor("game.Same") != first || builtFor("game.Flock") != first {
		t.Error("the grid was built again")
	}
	s.move(rng, square(100), all[0])
	if builtFor("game.Same") == first {
		t.Error("the grid was kept")
	}
}

func TestCandidatesStayFewInAwkwardWorlds(t *testing.T) {
	const n = 8000
	layout := newLayout(t)
	for name, place := range map[string]func(i int, x, y float32) body{
		"even": func(_ int, x, y float32) body { return body{at: [2]float32{x, y}, within: 2} },
		"thin": func(_ int, x, y float32) body { return body{at: [2]float32{x * 50, y * 50}, within: 2} },
		"outlier": func(i int, x, y float32) body {
			return body{at: [2]float32{x, y + 1e17*float32(b2i(i == 0))}, within: 2}
		},
		"clumps":   func(i int, x, y float32) body { return body{at: [2]float32{x/2 + float32(i%4)*1e6, y / 2}, within: 2} },
		"diagonal": func(i int, _, _ float32) body { return body{at: [2]float32{float32(i), float32(i)}, within: 2} },
		"one wide": func(i int, x, y float32) body {
			return body{at: [2]float32{x, y}, within: 2 + 1e9*float32(b2i(i == 0))}
		},
		"wide ones around a clump of narrow": func(i int, x, y float32) body {
			if i%3 == 0 {
				return body{at: [2]float32{x, y}, within: 2}
			}
			return body{at: [2]float32{x*500 + 1000, y * 500}, within: 1000}
		},
	} {
		s, rng := newScene(layout, 1), rand.New(rand.NewPCG(1, 2))
		for i, e := range s.spawn(rng, square(n), "A", n) {
			x, _ := square(n)(rng)
			y, _ := square(n)(rng)
			s.Fragment("game.Body").Set(e, unsafe.Pointer(new(place(i, x, y))))
		}
		s.run("game.Mixed", func(_ []store.Span, searches []*Search) {
			if each := candidates(searches[0], new(Batch)) / (n / Group); each > 200 {
				t.Errorf("%s: a group has %d candidates", name, each)
			}
		})
	}
}

func TestWorkersChangeNoRank(t *testing.T) {
	layout := newLayout(t)
	var results [2][]uint64
	for i, workers := range []int{1, 3} {
		s := newScene(layout, workers)
		s.spawn(rand.New(rand.NewPCG(1, 3)), square(sharedPoints), "A", sharedPoints+5)
		s.run("game.Flock", func(_ []store.Span, searches []*Search) {
			results[i] = slices.Concat(searches[0].wanted[0].words, searches[0].wanted[len(searches[0].wanted)-1].words)
		})
	}
	if len(results[0]) == 0 || !slices.Equal(results[0], results[1]) {
		t.Error("the sorted copies differ")
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	s, rng := newScene(newLayout(t), 1), rand.New(rand.NewPCG(1, 4))
	all := slices.Concat(s.spawn(rng, square(200), "A", 100), s.spawn(rng, square(200), "C", 100))
	batch, ranks, value, spread := new(Batch), make([]uint32, 0, 200), new(body), float32(1)
	search := func(spans []store.Span, searches []*Search) {
		for _, search := range searches {
			candidates(search, batch)
			ranksByCursor(ranks, search, spans[0], spans[0].Lo)
		}
	}
	// The world spreads out, from a table to a sparse index, only in the counted run.
	allocations := alloctest.Steady(func() {
		for range 3 {
			for _, e := range all {
				*value = body{at: [2]float32{rng.Float32() * spread, rng.Float32() * spread}, within: 2}
				s.Fragment("game.Body").Set(e, unsafe.Pointer(value))
			}
			for _, d := range s.schema.Systems {
				s.run(d.Name, search)
			}
			spread *= 5
		}
	})
	if allocations != 0 {
		t.Errorf("%d allocations", allocations)
	}
}

// BenchmarkBuild times all that a kernel needs, after every position was written.
func BenchmarkBuild(b *testing.B) {
	for _, c := range []struct {
		name       string
		n, workers int
		area       int
		outlier    float32
	}{
		{"even", 1 << 14, 1, 1, 0}, {"thin", 1 << 14, 1, 400, 0}, {"outlier", 1 << 14, 1, 1, 1e9},
		{"tenfold", 10 << 14, 1, 1, 0}, {"tenfold on workers", 10 << 14, 2, 1, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			s, batch := newScene(newLayout(b), c.workers), new(Batch)
			e := s.spawn(rand.New(rand.NewPCG(1, 5)), square(c.n*c.area), "A", c.n)[0]
			search, value := s.searches["game.Flock"][0], &body{at: [2]float32{c.outlier, c.outlier}}
			search.wanted, search.addresses = search.wanted[1:5], nil
			for b.Loop() {
				s.Fragment("game.Body").Set(e, unsafe.Pointer(value))
				s.run("game.Flock", func([]store.Span, []*Search) {
					b.ReportMetric(float64(candidates(search, batch)*Group)/float64(c.n), "candidates/row")
				})
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.n), "ns/row")
		})
	}
}

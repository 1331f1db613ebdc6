package workload

import (
	"math/rand/v2"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 1)).Perm(n) }

// summing is a side whose run returns a total.
func summing(want float64, sum func() float64) trial.Side {
	got := 0.0
	return trial.Side{Run: func() { got = sum() }, Check: func(int) error { return expect("the sum", got, want) }}
}

// triangle returns 0 + 1 + ... + n-1.
func triangle(n int) float64 { return float64(n) * float64(n-1) / 2 }

func readMap(n int) trial.Side {
	m, keys := map[uint32]bench.Position{}, shuffled(n)
	for i := range uint32(n) {
		m[i] = bench.Position{X: float64(i)}
	}
	return summing(triangle(n), func() float64 { return sumMap(m, keys) })
}

func readByHandle(n int) trial.Side {
	w, handles := bench.NewWorld(), make([]ecs.Entity, n)
	for i, place := range shuffled(n) {
		handles[place] = w.SpawnMarker(bench.Marker{Position: bench.Position{X: float64(i)}})
	}
	return summing(triangle(n), func() float64 { return sumHandles(w, handles) })
}

//go:noinline
func sumMap(m map[uint32]bench.Position, keys []int) (sum float64) {
	for _, key := range keys {
		sum += m[uint32(key)].X
	}
	return sum
}

//go:noinline
func sumHandles(w *bench.World, handles []ecs.Entity) (sum float64) {
	for _, e := range handles {
		p, _ := w.Position(e)
		sum += p.X
	}
	return sum
}

const mapCells = 512 * 512

// markCells puts a 1 in n cells that are chosen at random, and returns them.
func markCells(tiles []uint8, n int) []int {
	cells := shuffled(len(tiles))[:n]
	for _, cell := range cells {
		tiles[cell] = 1
	}
	return cells
}

type plainLevel struct{ tiles []uint8 }

func readPlainCells(n int) trial.Side {
	level := &plainLevel{make([]uint8, mapCells)}
	cells := markCells(level.tiles, n)
	return summing(float64(n), func() float64 { return float64(sumPlainCells(level, cells)) })
}

func readCells(n int) trial.Side {
	w := bench.NewWorld(bench.WithTilesLength(mapCells))
	cells := markCells(w.Tiles(), n)
	return summing(float64(n), func() float64 { return float64(sumCells(w, cells)) })
}

//go:noinline
func sumPlainCells(level *plainLevel, cells []int) (sum int) {
	for _, cell := range cells {
		sum += int(level.tiles[cell])
	}
	return sum
}

// sumCells asks the world for the buffer at each read, as a helper function would.
//
//go:noinline
func sumCells(w *bench.World, cells []int) (sum int) {
	for _, cell := range cells {
		sum += int(w.Tiles()[cell])
	}
	return sum
}

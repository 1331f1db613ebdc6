package benchmarks_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const entities = 16_384

// sink keeps the compiler from dropping a loop whose result is unused.
var sink float64

func beside(b *testing.B, plain, ecsgen func()) {
	for i, work := range []func(){plain, ecsgen} {
		b.Run([]string{"plain", "ecsgen"}[i], func(b *testing.B) {
			work()
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
}

func movers() (*bench.World, []ecs.Entity) {
	w := bench.NewWorld()
	return w, slices.Clone(w.SpawnMoverBatch(bench.Mover{Velocity: bench.Velocity{X: 1, Y: 1}}, entities))
}

func plainMove() func() {
	positions, velocities := make([]bench.Position, entities), slices.Repeat([]bench.Velocity{{X: 1, Y: 1}}, entities)
	return func() {
		p, v := positions, velocities[:len(positions)]
		for i := range p {
			p[i].X += v[i].X
			p[i].Y += v[i].Y
		}
	}
}

func BenchmarkMoveByChunk(b *testing.B) {
	w, _ := movers()
	beside(b, plainMove(), func() {
		for c := range w.Movers().Chunks() {
			x, y, vx, vy := c.Position().X(), c.Position().Y(), c.Velocity().X(), c.Velocity().Y()
			for i := range x {
				x[i] += vx[i]
				y[i] += vy[i]
			}
		}
	})
}

func BenchmarkMoveByRow(b *testing.B) {
	w, _ := movers()
	beside(b, plainMove(), func() {
		for r := range w.Movers().Rows() {
			p, v := r.Position(), r.Velocity()
			r.SetPosition(bench.Position{X: p.X + v.X, Y: p.Y + v.Y})
		}
	})
}

func BenchmarkMoveKernel(b *testing.B) {
	w, _ := movers()
	beside(b, plainMove(), bench.NewSchedule(w, nil).Step)
}

// The shells fall straight down, so that no speed decays into slow subnormal numbers.
func BenchmarkFallKernel(b *testing.B) {
	w := bench.NewWorld()
	w.SpawnShellBatch(bench.Shell{}, entities)
	column := func() []float32 { return make([]float32, entities) }
	x, y, z, vx, vy, vz, life := column(), column(), column(), column(), column(), column(), column()
	beside(b, func() { flyPlainShells(x, y, z, vx, vy, vz, life) }, bench.NewSchedule(w, nil).Step)
}

func plainMap() map[int]bench.Position {
	m := make(map[int]bench.Position, entities)
	for key := range entities {
		m[key] = bench.Position{}
	}
	return m
}

func plainChurn() func() {
	m := plainMap()
	return func() {
		for key := range entities {
			delete(m, key)
		}
		for key := range entities {
			m[key] = bench.Position{}
		}
	}
}

func BenchmarkDespawnAndSpawn(b *testing.B) {
	w, handles := movers()
	beside(b, plainChurn(), func() {
		for _, e := range handles {
			w.Despawn(e)
		}
		for i := range handles {
			handles[i] = w.SpawnMover(bench.Mover{})
		}
	})
}

func BenchmarkRemoveAndAdd(b *testing.B) {
	w, handles := movers()
	beside(b, plainChurn(), func() {
		for _, e := range handles {
			w.RemoveVelocity(e)
		}
		for _, e := range handles {
			w.AddVelocity(e, bench.Velocity{})
		}
	})
}

func BenchmarkReadByHandle(b *testing.B) {
	w, handles := movers()
	m, keys := plainMap(), rand.New(rand.NewPCG(1, 1)).Perm(entities)
	rand.New(rand.NewPCG(1, 1)).Shuffle(entities, func(i, k int) { handles[i], handles[k] = handles[k], handles[i] })
	beside(b, func() {
		total := 0.0
		for _, key := range keys {
			total += m[key].X
		}
		sink = total
	}, func() {
		total := 0.0
		for _, e := range handles {
			p, _ := w.Position(e)
			total += p.X
		}
		sink = total
	})
}

// Each read asks the world for the buffer again, as a helper function would.
func BenchmarkReadCell(b *testing.B) {
	const side = 512
	w, plain := bench.NewWorld(bench.WithTilesLength(side*side)), &struct{ tiles []uint8 }{make([]uint8, side*side)}
	cells := rand.New(rand.NewPCG(1, 1)).Perm(side * side)[:entities]
	beside(b, func() {
		total := 0
		for _, cell := range cells {
			total += int(plain.tiles[cell])
		}
		sink = float64(total)
	}, func() {
		total := 0
		for _, cell := range cells {
			total += int(w.Tiles()[cell])
		}
		sink = float64(total)
	})
}

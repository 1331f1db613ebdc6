package workload

import (
	"slices"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var mover = bench.Mover{Velocity: bench.Velocity{X: 1, Y: 2}}

// A scene makes a world in which n entities move.
type scene func(n int) *bench.World

func oneTable(n int) *bench.World {
	w := bench.NewWorld()
	w.SpawnMoverBatch(mover, n)
	return w
}

// amongMarkers has ten entities that stay for each that moves.
func amongMarkers(n int) *bench.World {
	w := oneTable(n)
	w.SpawnMarkerBatch(bench.Marker{}, 10*n)
	return w
}

func over32Tables(n int) *bench.World {
	w := bench.NewWorld()
	for i := range n {
		vary(w, w.SpawnMover(mover), i%32)
	}
	return w
}

// among256Tables has four entities that stay for each that moves, spread over that many other tables.
func among256Tables(n int) *bench.World {
	w := oneTable(n)
	for i := range 4 * n {
		vary(w, w.SpawnMarker(bench.Marker{}), i%256)
	}
	return w
}

// vary gives e a further fragment for each bit that is set.
func vary(w *bench.World, e ecs.Entity, bits int) {
	for i, add := range [...]func() bool{
		func() bool { return w.AddC1(e, bench.C1{}) },
		func() bool { return w.AddC2(e, bench.C2{}) },
		func() bool { return w.AddC3(e, bench.C3{}) },
		func() bool { return w.AddC4(e, bench.C4{}) },
		func() bool { return w.AddC5(e, bench.C5{}) },
		func() bool { return w.AddC6(e, bench.C6{}) },
		func() bool { return w.AddC7(e, bench.C7{}) },
		func() bool { return w.AddC8(e, bench.C8{}) },
	} {
		if bits>>i&1 != 0 {
			add()
		}
	}
}

func movedFor(runs int) bench.Position {
	return bench.Position{X: float64(runs), Y: float64(2 * runs)}
}

func movePlain(n int) trial.Side {
	p, v := make([]bench.Position, n), slices.Repeat([]bench.Velocity{mover.Velocity}, n)
	return trial.Side{
		Run:   func() { moveSlices(p, v) },
		Check: func(runs int) error { return expect("the last position", p[n-1], movedFor(runs)) },
	}
}

func moving(s scene, start func(*bench.World) func()) func(int) trial.Side {
	return func(n int) trial.Side {
		w := s(n)
		return trial.Side{Run: start(w), Check: func(runs int) error {
			moved := 0
			for r := range w.Placed().Rows() {
				if r.Position() == movedFor(runs) {
					moved++
				}
			}
			return expect("entities that moved", moved, n)
		}}
	}
}

func moveByKernel(s scene) func(int) trial.Side {
	return moving(s, func(w *bench.World) func() { return bench.NewSchedule(w, nil).Step })
}

func moveByChunk(s scene) func(int) trial.Side {
	return moving(s, func(w *bench.World) func() { return func() { moveChunks(w) } })
}

func moveByRow(s scene) func(int) trial.Side {
	return moving(s, func(w *bench.World) func() { return func() { moveRows(w) } })
}

//go:noinline
func moveSlices(p []bench.Position, v []bench.Velocity) {
	v = v[:len(p)]
	for i := range p {
		p[i].X += v[i].X
		p[i].Y += v[i].Y
	}
}

//go:noinline
func moveChunks(w *bench.World) {
	for c := range w.Movers().Chunks() {
		x, y, vx, vy := c.Position().X(), c.Position().Y(), c.Velocity().X(), c.Velocity().Y()
		for i := range x {
			x[i] += vx[i]
			y[i] += vy[i]
		}
	}
}

//go:noinline
func moveRows(w *bench.World) {
	for r := range w.Movers().Rows() {
		p, v := r.Position(), r.Velocity()
		r.SetPosition(bench.Position{X: p.X + v.X, Y: p.Y + v.Y})
	}
}

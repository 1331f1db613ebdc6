package workload

import (
	"math"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

// fly applies gravity, caps the speed, moves and ages. It collides with nothing.
func fly(b *bench.Body) {
	const dt, gravity, topSpeed = float32(1.0 / 60), 9.8, 50
	v := &b.Motion
	v.Z -= float32(gravity * dt)
	if speed := float32(math.Sqrt(float64(float32(v.X*v.X) + float32(v.Y*v.Y) + float32(v.Z*v.Z)))); speed > topSpeed {
		k := topSpeed / speed
		v.X, v.Y, v.Z = v.X*k, v.Y*k, v.Z*k
	}
	b.At.X += float32(v.X * dt)
	b.At.Y += float32(v.Y * dt)
	b.At.Z += float32(v.Z * dt)
	b.Life -= dt
}

// Flown returns a body that has fallen from rest for so many ticks. Bodies fall
// straight down, so that no speed decays into slow subnormal numbers.
func Flown(ticks int) bench.Body {
	var b bench.Body
	for range ticks {
		fly(&b)
	}
	return b
}

// Cruising is how many ticks a falling body takes to pass its top speed. Every side
// starts there, so that a faster one is not alone in paying for the cap.
const Cruising = 400

func flyPlain(n int) trial.Side {
	bodies, start := make([]bench.Body, n), Flown(Cruising)
	for i := range bodies {
		bodies[i] = start
	}
	return trial.Side{
		Run:   func() { flySlice(bodies) },
		Check: func(runs int) error { return expect("the last body", bodies[n-1], Flown(Cruising+runs)) },
	}
}

//go:noinline
func flySlice(bodies []bench.Body) {
	for i := range bodies {
		fly(&bodies[i])
	}
}

func flyByKernel(n int) trial.Side {
	w := bench.NewWorld()
	last := w.SpawnShellBatch(bench.Shell{Body: Flown(Cruising)}, n)[n-1]
	return trial.Side{Run: bench.NewSchedule(w, nil).Step, Check: func(runs int) error {
		got, _ := w.Body(last)
		return expect("the last body", got, Flown(Cruising+runs))
	}}
}

// FlyAgainst returns the fly kernel beside another library's loop, with a limit of a third.
func FlyAgainst(library string, baseline func(int) trial.Side) trial.Case {
	return trial.Case{
		Name: "Fly" + library, Size: hotSize, Title: "fly, kernel, against C++", Against: library,
		Limit: 1.0 / 3, Baseline: baseline, Work: flyByKernel,
	}
}

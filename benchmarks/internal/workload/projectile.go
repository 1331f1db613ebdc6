package workload

import (
	"errors"

	"github.com/ecsgen/ecsgen/benchmarks/internal/barrage"
	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	shells        = 100_000
	rollbackDepth = 8
)

func projectiles() []trial.Case {
	const onlyFlying = "loop that only flies"
	scene := func(name, title string, limit float64, s barrage.Scene) trial.Case {
		return trial.Case{Name: name, Size: shells, Title: title, Against: onlyFlying, Limit: limit, Baseline: flyShells, Work: ticks(s, 1, 1)}
	}
	return []trial.Case{
		scene("Projectiles", "projectile tick", 4, barrage.Scene{}),
		scene("Projectiles/level", "projectile tick, all at the units' height", 0, barrage.Scene{Level: true}),
		scene("Projectiles/mixed", "projectile tick, four modes", 6, barrage.Scene{Mixed: true}),
		scene("Projectiles/mixed-level", "projectile tick, four modes at that height", 0, barrage.Scene{Mixed: true, Level: true}),
		{
			Name: "Projectiles/tenfold", Size: 10 * shells, Title: "projectile tick, ten times the load", Against: "tick of a tenth as many",
			Limit: 15, Baseline: func(n int) trial.Side { return ticks(barrage.Scene{}, 1, 1)(max(n/10, 100)) }, Work: ticks(barrage.Scene{}, 1, 1),
		},
		{
			Name: "Rollback", Size: shells, Title: "rollback of 8 projectile ticks, with saves", Against: "8 ticks",
			Limit: 1.5, Baseline: ticks(barrage.Scene{}, 1, rollbackDepth), Work: rollback,
		},
		{
			Name: "Rollback/copies", Size: shells, Title: "the same, with a ring of copies", Against: "8 ticks",
			Baseline: ticks(barrage.Scene{}, 1, rollbackDepth), Work: rollbackByCopies,
		},
		{
			Name: "Workers", Size: 10 * shells, Title: "projectile tick, 2 workers", Against: "1 worker",
			Limit: 1 / 1.6, Baseline: ticks(barrage.Scene{}, 1, 1), Work: ticks(barrage.Scene{}, 2, 1),
		},
	}
}

// flyShells throws its bodies again after each flight, as the scene does.
func flyShells(n int) trial.Side {
	const flightTicks = 100
	bodies, tick := make([]bench.Body, n), 0
	return trial.Side{
		Before: func() {
			for i := 0; tick%flightTicks == 0 && i < n; i++ {
				bodies[i].Motion = detmath.Vec3{X: 24, Y: 31, Z: 8}
			}
			tick++
		},
		Run:   func() { flySlice(bodies) },
		Check: func(runs int) error { return expect("the last life", bodies[n-1].Life, Flown(runs).Life) },
	}
}

func ticks(scene barrage.Scene, workers, count int) func(int) trial.Side {
	return func(n int) trial.Side {
		scene.Shells = n
		w, schedule := barrage.New(scene, ecs.WithWorkers(workers))
		population := func() int { return w.Len() + len(w.Projectile.DiedEvents()) } // the dead return on the next tick
		start, entities, deaths := w.Tick(), population(), 0
		return trial.Side{
			Run: func() {
				for range count {
					schedule.Step()
					deaths += len(w.Projectile.DiedEvents())
				}
			},
			Check: func(runs int) error {
				return errors.Join(expect("ticks", int(w.Tick()-start), runs*count), expect("entities", population(), entities), expect("shells died", deaths > 0, true))
			},
		}
	}
}

// rollback goes back and runs the ticks again, with a save after each, as a session does.
func rollback(n int) trial.Side {
	w, schedule := barrage.New(barrage.Scene{Shells: n})
	history, start := ecs.NewHistory(w.World), w.Tick()
	run := func() {
		history.Restore(start)
		for range rollbackDepth {
			schedule.Step()
			history.Save()
		}
	}
	run()
	want := w.Clone().Checksum()
	return trial.Side{Run: run, Check: func(int) error {
		return errors.Join(expect("the world", w.Checksum(), want), expect("the last save", history.At(w.Tick()).Checksum(), want))
	}}
}

// rollbackByCopies is rollback with a world for each tick.
func rollbackByCopies(n int) trial.Side {
	w, schedule := barrage.New(barrage.Scene{Shells: n})
	var ring [1 + rollbackDepth]*ecs.World
	for i := range ring {
		if i > 0 {
			schedule.Step()
		}
		ring[i] = w.Clone()
	}
	want := w.Checksum()
	return trial.Side{
		Run: func() {
			w.World.CopyFrom(ring[0])
			for _, save := range ring[1:] {
				schedule.Step()
				save.CopyFrom(w.World)
			}
		},
		Check: func(int) error {
			return errors.Join(expect("the world", w.Checksum(), want), expect("the last save", ring[rollbackDepth].Checksum(), want))
		},
	}
}

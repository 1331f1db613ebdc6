package benchmarks_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/barrage"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const barrageShells = 100_000

// A whole tick, with hits, events and respawns, beside a loop that only flies.
func BenchmarkProjectileTick(b *testing.B) {
	barrageBesidePlain(b, barrage.Scene{Shells: barrageShells})
}

// The broad phase's hard case: every shell stays at the height of the colliders.
func BenchmarkProjectileTickLevel(b *testing.B) {
	barrageBesidePlain(b, barrage.Scene{Shells: barrageShells, Level: true})
}

// As many of each of the four modes.
func BenchmarkProjectileTickMixed(b *testing.B) {
	barrageBesidePlain(b, barrage.Scene{Shells: barrageShells, Mixed: true})
}

func BenchmarkProjectileTickMixedLevel(b *testing.B) {
	barrageBesidePlain(b, barrage.Scene{Shells: barrageShells, Mixed: true, Level: true})
}

// Ten times the load at the same density.
func BenchmarkProjectileTickTenfold(b *testing.B) {
	scene := barrage.Scene{Shells: 10 * barrageShells}
	barrageBesidePlain(b, scene)
	b.Run("ecsgen-2-workers", barrageTick(scene, 2))
}

// Going back eight ticks and running them again with a save after each, beside the eight ticks alone.
func BenchmarkProjectileRollback(b *testing.B) {
	const depth = 8
	w, schedule := barrage.New(barrage.Scene{Shells: barrageShells})
	var ring [depth + 1]*ecs.World
	for i := range ring {
		ring[i] = w.Clone()
	}
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			for range depth {
				schedule.Step()
			}
		}
	})
	b.Run("ecsgen", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			w.World.CopyFrom(ring[0])
			for _, save := range ring[1:] {
				schedule.Step()
				save.CopyFrom(w.World)
			}
		}
	})
}

func barrageBesidePlain(b *testing.B, scene barrage.Scene) {
	b.Run("plain", plainShells(scene.Shells))
	b.Run("ecsgen", barrageTick(scene, 1))
}

func barrageTick(scene barrage.Scene, workers int) func(*testing.B) {
	return func(b *testing.B) {
		w, schedule := barrage.New(scene, ecs.WithWorkers(workers))
		hits, deaths := 0, 0
		b.ReportAllocs()
		for b.Loop() {
			schedule.Step()
			hits, deaths = hits+len(w.Projectile.HitEvents()), deaths+len(w.Projectile.DiedEvents())
		}
		b.ReportMetric(float64(hits)/float64(b.N), "hits/op")
		b.ReportMetric(float64(deaths)/float64(b.N), "respawns/op")
	}
}

type plainShell struct {
	at, velocity detmath.Vec3
	life         float32
}

func plainShells(count int) func(*testing.B) {
	return func(b *testing.B) {
		shells := make([]plainShell, count)
		for tick := 0; b.Loop(); tick++ {
			// Left to fall, the shells' sideways speed would decay into slow subnormal numbers.
			if tick%100 == 0 {
				for i := range shells {
					shells[i].velocity = detmath.Vec3{X: 24, Y: 31, Z: 8}
				}
			}
			for i := range shells {
				shells[i].fly()
			}
		}
	}
}

// fly applies gravity, caps the speed, moves and ages. It collides with nothing.
func (s *plainShell) fly() {
	const dt, gravity, topSpeed = float32(1.0 / 60), 9.8, 50
	v := &s.velocity
	v.Z -= gravity * dt
	if speed := float32(math.Sqrt(float64(float32(v.X*v.X) + float32(v.Y*v.Y) + float32(v.Z*v.Z)))); speed > topSpeed {
		k := topSpeed / speed
		v.X, v.Y, v.Z = v.X*k, v.Y*k, v.Z*k
	}
	s.at.X += float32(v.X * dt)
	s.at.Y += float32(v.Y * dt)
	s.at.Z += float32(v.Z * dt)
	s.life -= dt
}

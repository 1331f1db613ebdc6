package benchmarks_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/barrage"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const barrageShells = 100_000

// A whole tick, with hits, events and respawns, beside a loop that only flies.
func BenchmarkProjectileTick(b *testing.B) {
	b.Run("plain", plainShells(barrageShells))
	b.Run("ecsgen", barrageTick(barrageShells, false, 1))
}

// The broad phase's hard case: every shell stays at the height of the colliders.
func BenchmarkProjectileTickLevel(b *testing.B) {
	b.Run("plain", plainShells(barrageShells))
	b.Run("ecsgen", barrageTick(barrageShells, true, 1))
}

// Ten times the load at the same density.
func BenchmarkProjectileTickTenfold(b *testing.B) {
	b.Run("plain", plainShells(10*barrageShells))
	b.Run("ecsgen", barrageTick(10*barrageShells, false, 1))
	b.Run("ecsgen-2-workers", barrageTick(10*barrageShells, false, 2))
}

func barrageTick(shells int, level bool, workers int) func(*testing.B) {
	return func(b *testing.B) {
		w, schedule := barrage.New(shells, level, ecs.WithWorkers(workers))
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

func plainShells(shells int) func(*testing.B) {
	return func(b *testing.B) {
		column := func() []float32 { return make([]float32, shells) }
		x, y, z, vx, vy, vz, life := column(), column(), column(), column(), column(), column(), column()
		for tick := 0; b.Loop(); tick++ {
			// Left to fall, the shells' sideways speed would decay into slow subnormal numbers.
			if tick%100 == 0 {
				for i := range vx {
					vx[i], vy[i], vz[i] = 24, 31, 8
				}
			}
			flyPlainShells(x, y, z, vx, vy, vz, life)
		}
	}
}

// flyPlainShells applies gravity, caps the speed, moves and ages. It collides with nothing.
func flyPlainShells(x, y, z, vx, vy, vz, life []float32) {
	const dt, gravity, topSpeed = float32(1.0 / 60), 9.8, 50
	n := len(x)
	y, z, vx, vy, vz, life = y[:n], z[:n], vx[:n], vy[:n], vz[:n], life[:n]
	for i := range x {
		u, v, w := vx[i], vy[i], vz[i]-gravity*dt
		if speed := float32(math.Sqrt(float64(float32(u*u) + float32(v*v) + float32(w*w)))); speed > topSpeed {
			k := topSpeed / speed
			u, v, w = u*k, v*k, w*k
		}
		vx[i], vy[i], vz[i] = u, v, w
		x[i] += float32(u * dt)
		y[i] += float32(v * dt)
		z[i] += float32(w * dt)
		life[i] -= dt
	}
}

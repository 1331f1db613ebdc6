package projectile_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A moment is a point of a simulated flight.
type moment struct{ seconds, distance, height, climb, speed float64 }

// flyUntil returns the moment, between two ticks, at which value falls below zero.
func flyUntil(rate int, up v3, speed, degrees float64, value func(moment) float64) moment {
	g, shell := newGame(ecs.WithTickRate(rate)), arena.DefaultShell()
	g.Collision.Gravity().Acceleration = up.Scale(-9.8)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	shell.Flight.Velocity = up.Scale(float32(speed * sin)).Add(v3{X: float32(speed * cos)})
	e := g.SpawnShell(shell)
	var before moment
	for g.Step(); g.Alive(e); g.Step() {
		at, _ := g.Core.TransformPosition(e)
		v, _ := g.Projectile.FlightVelocity(e)
		now := moment{float64(g.Tick()) / float64(rate), float64(at.X), float64(at.Dot(up)), float64(v.Dot(up)), float64(v.Length())}
		if value(now) < 0 {
			part := value(before) / (value(before) - value(now))
			mix := func(a, b float64) float64 { return a + (b-a)*part }
			return moment{mix(before.seconds, now.seconds), mix(before.distance, now.distance), mix(before.height, now.height), 0, mix(before.speed, now.speed)}
		}
		before = now
	}
	return moment{}
}

// The values are those of OpenStax College Physics, "Projectile Motion".
func TestFlightGivesThePublishedValues(t *testing.T) {
	for _, rate := range []int{20, 60, 240} {
		for _, up := range []v3{{Z: 1}, {Y: 1}} {
			check := func(what string, got float64, want string) {
				if text := strconv.FormatFloat(got, 'e', 2, 64); text != want {
					t.Errorf("%d Hz, up %v: %s is %v, want %s", rate, up, what, got, want)
				}
			}
			level := func(m moment) float64 { return m.height }
			check("the range at 30 m/s", flyUntil(rate, up, 30, 45, level).distance, "9.18e+01")
			check("the range at 40 m/s", flyUntil(rate, up, 40, 45, level).distance, "1.63e+02")
			check("the range at 50 m/s", flyUntil(rate, up, 50, 45, level).distance, "2.55e+02")
			apex := flyUntil(rate, up, 70, 75, func(m moment) float64 { return m.climb })
			check("the apex", apex.height, "2.33e+02")
			check("the time to the apex", apex.seconds, "6.90e+00")
			impact := flyUntil(rate, up, 25, 35, func(m moment) float64 { return m.height + 20 })
			check("the time to land 20 m lower", impact.seconds, "3.96e+00")
			check("the speed there", impact.speed, "3.19e+01")
			// 18.4° is rounded, so 75 m lies between the ranges of its bounds.
			if short, long := flyUntil(rate, up, 35, 18.35, level), flyUntil(rate, up, 35, 18.45, level); short.distance > 75 || long.distance < 75 {
				t.Errorf("%d Hz: 18.4° at 35 m/s reaches %v to %v m, want 75", rate, short.distance, long.distance)
			}
		}
	}
}

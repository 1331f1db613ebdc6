package projectile

import (
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// limit bounds every number of a projectile, so that its square is finite. The
// kernel Fly holds positions to the same bound.
const limit = 1e18

func (systems) Launch(s projectiledata.LaunchSystem) {
	rate := float64(s.TickRate())
	for r := range s.Rows() {
		e, shot := r.Entity(), r.Shot()
		if !usable(r) {
			s.EmitDied(projectiledata.Died{
				Projectile: e, Instigator: shot.Instigator, Template: shot.Template, Reason: projectiledata.ReasonInvalid,
			})
			s.Despawn(e)
			continue
		}
		from := r.TransformPosition()
		r.SetProgress(projectiledata.Progress{Previous: from, TicksLeft: ticks(shot.Lifespan, rate)})
		s.EmitSpawned(projectiledata.Spawned{
			Projectile: e, Instigator: shot.Instigator, Template: shot.Template, Damage: shot.Damage,
			Point: from, Normal: r.FlightVelocity().Normalize(), Reason: projectiledata.ReasonLaunch,
		})
	}
	s.RemoveLaunchingBatch(s)
}

func usable(r projectiledata.LaunchRow) bool {
	turn, radius, lifespan := r.TransformRotation(), r.FlightRadius(), r.ShotLifespan()
	gravity, _ := r.ArcGravityScale()
	return inRange(r.TransformPosition()) && inRange(r.TransformScale()) && inRange(r.FlightVelocity()) &&
		inRange(detmath.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}) && bounded(turn.W) &&
		bounded(r.ShotDamage()) && bounded(gravity) &&
		radius >= 0 && bounded(radius) && lifespan >= 0 && bounded(lifespan)
}

// inRange and bounded are false for NaN.
func inRange(v detmath.Vec3) bool { return v.LengthSquared() <= limit*limit }

func bounded(x float32) bool { return x >= -limit && x <= limit }

// ticks rounds a lifespan to whole ticks, where counting down seconds would drift.
func ticks(seconds float32, rate float64) uint32 {
	if seconds == 0 {
		return 0
	}
	return max(detmath.ToInt[uint32](float64(float64(seconds)*rate)+0.5), 1)
}

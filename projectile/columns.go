package projectile

import (
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

type vec = detmath.Vec3

// inRange is false for NaN.
func inRange(v vec) bool { return v.LengthSquared() <= limits.Farthest*limits.Farthest }

// These types reach a chunk's columns by row number.

type vecs struct{ x, y, z []float32 }

func (c *vecs) get(i int) vec    { return vec{X: c.x[i], Y: c.y[i], Z: c.z[i]} }
func (c *vecs) set(i int, v vec) { c.x[i], c.y[i], c.z[i] = v.X, v.Y, v.Z }

func pathsOf(from, to *vecs, radius []float32, lo, hi int) spatial.Paths {
	return spatial.Paths{
		FromX: from.x[lo:hi], FromY: from.y[lo:hi], FromZ: from.z[lo:hi],
		ToX: to.x[lo:hi], ToY: to.y[lo:hi], ToZ: to.z[lo:hi], Radius: radius[lo:hi],
	}
}

type placements struct {
	position, axis, scale vecs
	w                     []float32
}

func placementsOf(t views.CoreTransformSlices) placements {
	return placements{
		vecs{t.PositionX(), t.PositionY(), t.PositionZ()}, vecs{t.RotationX(), t.RotationY(), t.RotationZ()},
		vecs{t.ScaleX(), t.ScaleY(), t.ScaleZ()}, t.RotationW(),
	}
}

func (c *placements) get(i int) core.Transform {
	return core.Transform{
		Position: c.position.get(i), Scale: c.scale.get(i),
		Rotation: detmath.Quat{X: c.axis.x[i], Y: c.axis.y[i], Z: c.axis.z[i], W: c.w[i]},
	}
}

type flights struct {
	velocity        vecs
	radius, gravity []float32
}

func flightsOf(f views.FlightSlices) flights {
	return flights{vecs{f.VelocityX(), f.VelocityY(), f.VelocityZ()}, f.Radius(), f.GravityScale()}
}

func (c *flights) get(i int) pd.Flight {
	return pd.Flight{Velocity: c.velocity.get(i), Radius: c.radius[i], GravityScale: c.gravity[i]}
}

func (c *flights) set(i int, f pd.Flight) {
	c.velocity.set(i, f.Velocity)
	c.radius[i], c.gravity[i] = f.Radius, f.GravityScale
}

type progresses struct {
	previous  vecs
	ticksLeft []uint32
	signals   []pd.Signals
}

func progressesOf(p views.ProgressSlices) progresses {
	return progresses{vecs{p.PreviousX(), p.PreviousY(), p.PreviousZ()}, p.TicksLeft(), p.Signals()}
}

func (c *progresses) set(i int, p pd.Progress) {
	c.previous.set(i, p.Previous)
	c.ticksLeft[i], c.signals[i] = p.TicksLeft, p.Signals
}

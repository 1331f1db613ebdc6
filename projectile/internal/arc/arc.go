// Package arc finds the velocity that carries a falling body to a moving target.
// It rounds every product, so it gives the same bits on every CPU.
package arc

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A Problem is a target as the thrower sees it.
type Problem struct {
	Offset  detmath.Vec3 // from the thrower to the target
	Drift   detmath.Vec3 // the target's velocity
	Gravity detmath.Vec3
}

// fastest bounds a solved speed, as the projectile module bounds a given one.
const fastest = 1e9

// AtSpeed returns the velocity of the quickest arc at a speed, or of the slowest if
// high is set, and its time. If there is none, ok is false and the velocity is
// the one that gets farthest along the line to the target.
func (p Problem) AtSpeed(speed float32, high bool) (velocity detmath.Vec3, seconds float64, ok bool) {
	d, v, g := p.Offset, p.Drift, p.Gravity
	// |d + v t - g t²/2|² = (speed t)²
	times, n := quartic{
		dot(d, d), float64(2 * dot(d, v)), dot(v, v) - dot(d, g) - square(float64(speed)), -dot(v, g), float64(dot(g, g) / 4),
	}.roots()
	switch {
	case n > 0 && high:
		return p.velocity(times[n-1]), times[n-1], true
	case d == detmath.Vec3{}:
		return detmath.Vec3{}, 0, true
	case n > 0:
		return p.velocity(times[0]), times[0], true
	}
	return d.Normalize().Sub(g.Normalize()).Normalize().Scale(speed), 0, false
}

// AtPitch returns the velocity of the quickest arc that starts at a pitch in degrees, and
// its time. Gravity must not be zero. If there is no such arc within topSpeed, ok is false
// and the velocity is at that pitch and topSpeed. A topSpeed of 0 is no limit, and such a
// miss is then made at usualSpeed.
func (p Problem) AtPitch(degrees, topSpeed, usualSpeed float32) (velocity detmath.Vec3, seconds float64, ok bool) {
	d, v, g := p.Offset, p.Drift, p.Gravity
	if d == (detmath.Vec3{}) {
		return detmath.Vec3{}, 0, true
	}
	limit := float32(fastest)
	if topSpeed > 0 {
		limit, usualSpeed = topSpeed, topSpeed
	}
	angle, pull := float64(float64(degrees)*(math.Pi/180)), math.Sqrt(dot(g, g))
	sin, cos := detmath.Sin(angle), detmath.Cos(angle)
	// The throw covers d + v t - g t²/2, whose upward part h + c t + a t² is sin times its length.
	h, c, a := float64(-dot(d, g)/pull), float64(-dot(v, g)/pull), float64(pull/2)
	rise := quartic{h, c, a}
	equation := rise
	if ss := square(sin); ss > 1e-12 { // on the level, squaring would make every root a double one
		equation = quartic{
			square(h) - float64(ss*dot(d, d)),
			float64(2 * (float64(h*c) - float64(ss*dot(d, v)))),
			square(c) + float64(2*h*a) - float64(ss*(dot(v, v)-dot(d, g))),
			float64(2 * c * a * square(cos)),
			square(a * cos),
		}
	}
	times, n := equation.roots()
	for _, t := range times[:n] {
		// Squaring also lets in the opposite pitch, and a throw of no speed.
		velocity = p.velocity(t)
		speed := velocity.Length()
		if speed <= limit && math.Abs(rise.at(t)-float64(sin*float64(speed)*t)) < float64(1e-4*float64(speed)*t) {
			return velocity, t, true
		}
	}
	up := g.Neg().Normalize()
	level := d.Sub(up.Scale(d.Dot(up))).Normalize()
	return level.Scale(float32(cos)).Add(up.Scale(float32(sin))).Normalize().Scale(usualSpeed), 0, false
}

func (p Problem) velocity(t float64) detmath.Vec3 {
	axis := func(d, v, g float32) float32 {
		return float32(float64(float64(d)/t) + float64(v) - float64(float64(g)*t/2))
	}
	d, v, g := p.Offset, p.Drift, p.Gravity
	return detmath.Vec3{X: axis(d.X, v.X, g.X), Y: axis(d.Y, v.Y, g.Y), Z: axis(d.Z, v.Z, g.Z)}
}

func dot(a, b detmath.Vec3) float64 {
	return float64(float64(a.X)*float64(b.X)) + float64(float64(a.Y)*float64(b.Y)) + float64(float64(a.Z)*float64(b.Z))
}

func square(x float64) float64 { return float64(x * x) }

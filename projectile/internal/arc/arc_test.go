package arc

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func randomProblem(r *detmath.Rand) Problem {
	vector := func(most float32) detmath.Vec3 {
		return detmath.Vec3{X: r.Range(-most, most), Y: r.Range(-most, most), Z: r.Range(-most, most)}
	}
	return Problem{Offset: vector(120), Drift: vector(float32(r.IntN(3)) * 15), Gravity: vector(9)}
}

// needed is the velocity that meets the target at time t.
func needed(p Problem, t float32) detmath.Vec3 {
	return p.Offset.Div(t).Add(p.Drift).Sub(p.Gravity.Scale(t / 2))
}

// crossings steps through time, and returns the first and last step at which f changes sign.
func crossings(f func(t float32) float32) (first, last float32) {
	const step = 1.01
	for t := float32(1e-3); t < 1e4; t *= step {
		if f(t) < 0 != (f(t*step) < 0) {
			if last = t; first == 0 {
				first = t
			}
		}
	}
	return first, last
}

func agrees(seconds float64, scanned float32) bool {
	return math.Abs(seconds/float64(scanned)-1.005) < 0.006
}

func TestArcsAtASpeedAreThoseThatAScanOfTimeFinds(t *testing.T) {
	r, solved := detmath.NewRand(1), 0
	for range 500 {
		p, speed := randomProblem(&r), r.Range(5, 70)
		first, last := crossings(func(t float32) float32 { return needed(p, t).Length() - speed })
		for high, want := range map[bool]float32{false: first, true: last} {
			velocity, seconds, ok := p.AtSpeed(speed, high)
			if ok != (want != 0) || ok && !agrees(seconds, want) || !(math.Abs(float64(velocity.Length()-speed)) < 1e-3) {
				t.Fatalf("%+v at %v, high %v: got %v after %v s, %v; want %v s", p, speed, high, velocity, seconds, ok, want)
			}
			if ok {
				solved++
			}
		}
	}
	if solved < 300 {
		t.Errorf("only %d were solved", solved)
	}
}

func TestArcsAtAPitchAreThoseThatAScanOfTimeFinds(t *testing.T) {
	r, solved := detmath.NewRand(2), 0
	for i := range 500 {
		p, degrees := randomProblem(&r), r.Range(-80, 80)*float32(i%5)/4
		sin, up := float32(math.Sin(float64(degrees)*math.Pi/180)), p.Gravity.Neg().Normalize()
		want, _ := crossings(func(t float32) float32 { return needed(p, t).Normalize().Dot(up) - sin })
		velocity, seconds, ok := p.AtPitch(degrees, 0, 10)
		if ok != (want != 0) || ok && !agrees(seconds, want) || !(math.Abs(float64(velocity.Normalize().Dot(up)-sin)) < 1e-4) {
			t.Fatalf("%+v at %v°: got %v after %v s, %v; want %v s", p, degrees, velocity, seconds, ok, want)
		}
		if ok {
			solved++
		}
	}
	if solved < 200 {
		t.Errorf("only %d were solved", solved)
	}
}

func TestAPitchThatNeedsTooMuchSpeedIsFiredAtTheTopSpeed(t *testing.T) {
	p := Problem{Offset: detmath.Vec3{X: 163}, Gravity: detmath.Vec3{Z: -9.8}}
	if velocity, _, ok := p.AtPitch(45, 30, 99); ok || velocity.Distance(detmath.Vec3{X: 21.213, Z: 21.213}) > 1e-3 {
		t.Errorf("got %v, %v", velocity, ok)
	}
}

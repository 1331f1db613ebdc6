package kernelmath

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// The bounds are those of docs/kernels.md.
func TestErrorsAreWithinTheirBounds(t *testing.T) {
	const absolute, relative = false, true
	logOfPower := func(x float64) float64 { return math.Log(float64(float32(math.Exp2(x)))) }
	for _, c := range []struct {
		name     string
		got      func(float32) float32
		want     func(float64) float64
		lo, hi   float64
		relative bool
		bound    float64
	}{
		{"sin", Sin, math.Sin, -8192, 8192, absolute, 2e-7},
		{"cos", Cos, math.Cos, -8192, 8192, absolute, 2e-7},
		{"tan", Tan, math.Tan, -1.5, 1.5, relative, 4e-7},
		{"asin", Asin, math.Asin, -1, 1, absolute, 4e-7},
		{"acos", Acos, math.Acos, -1, 1, absolute, 4e-7},
		{"atan", Atan, math.Atan, -20, 20, absolute, 4e-7},
		{"atan2", func(x float32) float32 { return Atan2(-1, x) }, func(x float64) float64 { return math.Atan2(-1, x) }, -20, 20, absolute, 4e-7},
		{"exp", Exp, math.Exp, -87, 88, relative, 2e-7},
		{"log", Log, math.Log, 0.25, 4, relative, 3e-7},
		{"log, widely", func(x float32) float32 { return Log(float32(math.Exp2(float64(x)))) }, logOfPower, -149, 127, relative, 3e-7},
		{"pow", func(x float32) float32 { return Pow(x, 2.5) }, func(x float64) float64 { return math.Pow(x, 2.5) }, 0.02, 50, relative, 3e-7 * (1 + 10)},
		{"round", Round, math.Round, -1e7, 1e7, absolute, 0},
		{"ceil", Ceil, math.Ceil, -100, 100, absolute, 0},
	} {
		random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		for range 300_000 {
			x := float32(c.lo + random.Float64()*(c.hi-c.lo))
			want := c.want(float64(x))
			miss := math.Abs(float64(c.got(x)) - want)
			if c.relative && miss != 0 {
				miss /= math.Abs(want)
			}
			worst = max(worst, miss)
		}
		t.Logf("%s is off by up to %.2g", c.name, worst)
		if !(worst <= c.bound) {
			t.Errorf("%s is past its bound of %g", c.name, c.bound)
		}
	}
}

func TestSpecialValuesAreThoseOfTheStandardLibrary(t *testing.T) {
	specials := []float64{0, math.Copysign(0, -1), 1, -1, 0.5, -2, 3, math.Inf(1), math.Inf(-1), math.NaN()}
	check := func(name string, got float32, want float64, args ...float64) {
		equal := float64(got) == want || math.Abs(float64(got)-want) < 1e-6*math.Abs(want)
		if math.IsNaN(want) != math.IsNaN(float64(got)) || !math.IsNaN(want) && !equal {
			t.Errorf("%s%v is %v, want %v", name, args, got, want)
		}
	}
	for _, x := range specials {
		f := float32(x)
		check("sin", Sin(f), math.Sin(x), x)
		check("cos", Cos(f), math.Cos(x), x)
		check("asin", Asin(f), math.Asin(x), x)
		check("acos", Acos(f), math.Acos(x), x)
		check("exp", Exp(f), math.Exp(x), x)
		check("log", Log(f), math.Log(x), x)
		check("round", Round(f), math.Round(x), x)
		for _, y := range specials {
			check("atan2", Atan2(f, float32(y)), math.Atan2(x, y), x, y)
			check("pow", Pow(f, float32(y)), math.Pow(x, y), x, y)
		}
	}
}

func TestAQuarterTurnAndItsConjugate(t *testing.T) {
	q := AxisAngle(detmath.Vec3{Z: 2}, math.Pi/2)
	if got := q.Rotate(detmath.Vec3{X: 1}); got.Sub(detmath.Vec3{Y: 1}).Length() > 1e-6 {
		t.Errorf("X turns to %v", got)
	}
	if got := Conjugate(q).Rotate(detmath.Vec3{Y: 1}); got.Sub(detmath.Vec3{X: 1}).Length() > 1e-6 {
		t.Errorf("Y turns back to %v", got)
	}
}

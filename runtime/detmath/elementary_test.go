package detmath

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"
)

// ulps is the distance between two results in units of want's last place.
func ulps(got, want float64) float64 {
	if math.IsNaN(got) && math.IsNaN(want) || math.Float64bits(got) == math.Float64bits(want) {
		return 0
	}
	if got == want || !IsFinite(got) || !IsFinite(want) {
		return math.Inf(1)
	}
	size := math.Abs(want)
	return math.Abs(got-want) / (math.Nextafter(size, math.Inf(1)) - size)
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// Package math has errors of its own, which each tolerance includes and each
// domain keeps small.
var elementary = []struct {
	name      string
	ours, std func(x, y float64) float64
	lo, hi    float64
	tolerance float64
}{
	{"Sin", unary(Sin), unary(math.Sin), -100, 100, 3},
	{"Cos", unary(Cos), unary(math.Cos), -100, 100, 3},
	{"Tan", unary(Tan), unary(math.Tan), -100, 100, 5},
	{"Asin", unary(Asin), unary(math.Asin), -0.95, 0.95, 5},
	{"Acos", unary(Acos), unary(math.Acos), -0.95, 0.7, 5},
	{"Atan", unary(Atan), unary(math.Atan), -5, 5, 4},
	{"Atan2", Atan2[float64], math.Atan2, -5, 5, 4},
	{"Exp", unary(Exp), unary(math.Exp), -740, 700, 2},
	{"Log", unary(Log), unary(math.Log), 0, 20, 2},
	{"Pow", Pow[float64], math.Pow, 0, 4, 6},
}

func TestElementaryFunctionsAgreeWithPackageMath(t *testing.T) {
	for _, f := range elementary {
		r := NewRand(6)
		for range 50000 {
			x, y := Lerp(f.lo, f.hi, r.Float64()), Lerp(f.lo, f.hi, r.Float64())
			if got, want := f.ours(x, y), f.std(x, y); ulps(got, want) > f.tolerance {
				t.Errorf("%s(%v, %v) = %v, %v ulps from %v", f.name, x, y, got, ulps(got, want), want)
				break
			}
		}
	}
}

func TestSpecialValuesAgreeWithPackageMath(t *testing.T) {
	special := []float64{0, math.Copysign(0, -1), 1, -1, 2, -2, 3, -3, 0.5, -0.5, 1e-300, -1e-300, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, f := range elementary {
		for _, x := range special {
			for _, y := range special {
				if got, want := f.ours(x, y), f.std(x, y); ulps(got, want) > f.tolerance {
					t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

func TestHardArgumentsKeepTheirAccuracy(t *testing.T) {
	// The expected values were computed with mpmath, to 2,000 bits.
	for i, c := range [][2]float64{
		{Sin(1e+22), -0.8522008497671888},
		{Sin(3.141592653589793), 1.2246467991473532e-16},
		{Cos(1.5707963267948966), 6.123233995736766e-17},
		{Cos(5.319372648326541e+255), -4.687165924254628e-19},
		{Sin(1.7976931348623157e+308), 0.004961954789184062},
		{Tan(1.5707963267948966), 1.633123935319537e+16},
		{Acos(0.9999999999), 1.4142136208911564e-05},
		{Asin(0.9999999999), 1.5707821846586878},
		{Exp(709.78), 1.7928227943945155e+308},
		{Exp(-745.0), 5e-324},
		{Log(5e-324), -744.4400719213812},
		{Log(1.0000000001), 1.000000082690371e-10},
		{Pow(1.4, 2000.5), 2.133709910091454e+292},
		{Pow(1.0000000001, 1000000000000.0), 2.6881393700484107e+43},
		{Exp(710.0), math.Inf(1)}, {Exp(-746.0), 0}, {Pow(2, 1e308), math.Inf(1)}, {Pow(-0.5, 1e308), 0}, {Pow(-1, 1e308), 1},
	} {
		if ulps(c[0], c[1]) > 1 {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestLargeAnglesAgreeWithPackageMath(t *testing.T) {
	r := NewRand(7)
	for e := 10; e < 1024; e++ {
		x := math.Ldexp(Lerp(-2, 2, r.Float64()), e)
		if sin, cos := math.Sincos(x); !(math.Abs(Sin(x)-sin)+math.Abs(Cos(x)-cos) < 1e-15) {
			t.Errorf("%v: got %v and %v, want %v and %v", x, Sin(x), Cos(x), sin, cos)
		}
	}
}

func TestWholePowersAreExact(t *testing.T) {
	for base := 2.0; base < 2000; base++ {
		for n, want := 1.0, -base; math.Abs(want) < 1<<53; n, want = n+1, want*-base {
			if got := Pow(-base, n); got != want {
				t.Fatalf("Pow(%v, %v) = %v, want %v", -base, n, got, want)
			}
		}
	}
}

// A change to this hash breaks every recorded replay.
func TestEveryCPUGivesTheSameBits(t *testing.T) {
	hash := fnv.New64a()
	put := func(values ...any) {
		for _, v := range values {
			if f, ok := v.(float64); ok && math.IsNaN(f) {
				v = false
			}
			if err := binary.Write(hash, binary.LittleEndian, v); err != nil {
				t.Fatal(err)
			}
		}
	}
	for tick := range uint64(5000) {
		r := Stream(8, tick, 9)
		wild, wilder := math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
		for _, f := range elementary {
			put(f.ours(Lerp(f.lo, f.hi, r.Float64()), Lerp(f.lo, f.hi, r.Float64())), f.ours(wild, wilder))
		}
		a, b, s := randomVec3(&r), randomVec3(&r), r.Range(0.1, 1)
		q := QuatLook(a, b).Slerp(QuatAxisAngle(b, a.X), s).Mul(QuatBetween(a, b)).Normalize()
		put(q, q.Rotate(a), a.Lerp(b, s).Cross(b).Normalize(), r.Float32()+s, r.Float64()+1, int64(r.IntN(1e9)))
		put(Sin(a.X), Cos(a.X), Tan(a.X), Asin(s), Acos(s), Atan(a.X), Atan2(a.X, a.Y), Exp(a.X), Log(s), Pow(s, a.X))
		put(ToInt[int32](wild), ToInt[uint64](Exp(a.X*6)), ToInt[uint8](a.X*40))
	}
	if got, want := hash.Sum64(), uint64(0xda8915fa4c3ae33a); got != want {
		t.Errorf("hash %#x, want %#x", got, want)
	}
}

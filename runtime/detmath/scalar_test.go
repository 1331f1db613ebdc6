package detmath

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func checkSaturation[I integer](t *testing.T, lowest, highest I) {
	t.Helper()
	low, high := big.NewInt(int64(lowest)), new(big.Int).SetUint64(uint64(highest))
	model := func(f float64) I {
		if math.IsNaN(f) {
			return 0
		}
		whole, _ := big.NewFloat(max(-1e30, min(f, 1e30))).Int(nil)
		switch {
		case whole.Cmp(low) < 0:
			return lowest
		case whole.Cmp(high) > 0:
			return highest
		case whole.Sign() < 0:
			return I(whole.Int64())
		}
		return I(whole.Uint64())
	}
	values := []float64{0, math.NaN(), math.Inf(1), 1e20, 0.999}
	for e := range 66 {
		p := math.Ldexp(1, e)
		values = append(values, p, p-1, p-0.5, p+0.5, p+1, math.Nextafter(p, 0), float64(math.Nextafter32(float32(p), 0)))
	}
	for _, size := range values {
		for _, f := range []float64{size, -size} {
			if got, want := ToInt[I](f), model(f); got != want {
				t.Errorf("ToInt[%T](%v) = %d, want %d", got, f, got, want)
			}
			if got, want := ToInt[I](float32(f)), model(float64(float32(f))); got != want {
				t.Errorf("ToInt[%T](float32(%v)) = %d, want %d", got, f, got, want)
			}
		}
	}
}

func TestToIntSaturatesAndMapsNaNToZero(t *testing.T) {
	checkSaturation[int8](t, math.MinInt8, math.MaxInt8)
	checkSaturation[int16](t, math.MinInt16, math.MaxInt16)
	checkSaturation[int32](t, math.MinInt32, math.MaxInt32)
	checkSaturation[int64](t, math.MinInt64, math.MaxInt64)
	checkSaturation[int](t, math.MinInt, math.MaxInt)
	checkSaturation[uint8](t, 0, math.MaxUint8)
	checkSaturation[uint16](t, 0, math.MaxUint16)
	checkSaturation[uint32](t, 0, math.MaxUint32)
	checkSaturation[uint64](t, 0, math.MaxUint64)
	checkSaturation[uint](t, 0, math.MaxUint)
}

func TestSqrtIsCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		f := math.Float32frombits(random.Uint32N(0x7f800000))
		want, _ := new(big.Float).SetPrec(200).Sqrt(big.NewFloat(float64(f))).Float32()
		if got := Sqrt(f); got != want {
			t.Fatalf("Sqrt(%v) = %v, want %v", f, got, want)
		}
	}
}

func TestIsFiniteSeesEveryComponent(t *testing.T) {
	const m = math.MaxFloat32
	for _, f := range []float32{0, m, -m, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())} {
		for i, got := range []bool{
			IsFinite(f), IsFinite(float64(f)), Vec2{f, m}.IsFinite(), Vec2{m, f}.IsFinite(),
			Vec3{f, m, m}.IsFinite(), Vec3{m, f, m}.IsFinite(), Vec3{m, m, f}.IsFinite(),
			Quat{X: f}.IsFinite(), Quat{Y: f}.IsFinite(), Quat{Z: f}.IsFinite(), Quat{W: f}.IsFinite(),
		} {
			if want := f >= -m && f <= m; got != want {
				t.Errorf("case %d with %v: got %v", i, f, got)
			}
		}
	}
}

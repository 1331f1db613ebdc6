package migrate

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// exactly returns nil for a NaN.
func exactly(t *desc.Type, v uint64) *big.Float {
	switch {
	case t.Kind == desc.KindInt:
		return new(big.Float).SetInt64(t.Int(v))
	case t.Kind == desc.KindUint:
		return new(big.Float).SetUint64(v << (64 - 8*t.Size) >> (64 - 8*t.Size))
	case math.IsNaN(t.Float(v)):
		return nil
	default:
		return big.NewFloat(t.Float(v))
	}
}

func TestANumberConvertsExactlyOrSaysSo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	samples := []uint64{math.Float64bits(math.Inf(-1)), math.Float64bits(math.NaN())}
	for shift := range 64 {
		power := uint64(1) << shift
		samples = append(samples, power, power-1, power+1, -power, -power-1, random.Uint64()>>shift)
		for _, f := range []float64{float64(power), -float64(power), 2 * float64(power), float64(power) - 0.5} {
			samples = append(samples, math.Float64bits(f), uint64(math.Float32bits(float32(f))))
		}
	}
	names := strings.Fields("int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64")
	for _, a := range names {
		for _, b := range names {
			from, to, always := desc.Builtin(a), desc.Builtin(b), true
			for _, v := range samples {
				v = v << (64 - 8*from.Size) >> (64 - 8*from.Size)
				got, exact := convertNumber(v, from, to)
				x, y := exactly(from, v), exactly(to, got)
				if equal := x == y || x != nil && y != nil && x.Cmp(y) == 0; exact != equal {
					t.Fatalf("%s %v became %s %v, and exact is %t", a, x, b, y, exact)
				}
				always = always && exact
			}
			if always != widens(from, to) {
				t.Errorf("%s to %s: always exact is %t, but widens is not", a, b, always)
			}
		}
	}
}

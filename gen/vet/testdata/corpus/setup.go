package corpus

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

var sines = func() (table [64]float64) {
	for i := range table {
		table[i] = math.Sin(float64(i))
	}
	return table
}()

func DiffersInitialiser(in *Input) uint64 { return raw(sines[in.N]) }

var curve, ramp, exact [64]float64
var scratch float64

func fill(table []float64) {
	for i := range table {
		table[i] = float64(i)*0.1 + 0.7
	}
}

func init() {
	for i := range curve {
		y := math.Exp(float64(i) / 7)
		curve[i] = y
		exact[i] = detmath.Sin(float64(i))
	}
	fill(ramp[:])
	scratch = math.Cos(1)
}

func DiffersInit(in *Input) uint64 { return raw(curve[in.N]) }

func DiffersFilledByCall(in *Input) uint64 { return raw(ramp[in.N]) }

func SameTable(in *Input) uint64 { return raw(exact[in.N]) }

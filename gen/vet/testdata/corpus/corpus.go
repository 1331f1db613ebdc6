// Package corpus holds bodies of systems. One named Differs… gives other results
// on some CPU, and one named Same… does not and must get no finding. One named
// Found… must get a finding, although today's compiler gives it the same results.
// A finding names one system, so bodies share no helper that has a fault.
package corpus

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Input stands for the world's state.
type Input struct {
	*ecs.System
	A, B, C float64 // between -2 and 2
	I, J    int32
	U       uint32
	L       uint64
	H, K    uint16
	Small   int32 // 0 to 7
	N       int   // 0 to 63
	Bytes   []byte
	Column  []float64
}

func (in *Input) column() []float64 { return in.Column }

func raw(x float64) uint64 {
	if x != x {
		return 0
	}
	return math.Float64bits(float64(x))
}

func flag(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

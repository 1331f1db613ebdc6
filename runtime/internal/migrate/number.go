package migrate

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func isNumber(t *desc.Type) bool {
	return t.Kind == desc.KindInt || t.Kind == desc.KindUint || t.Kind == desc.KindFloat
}

// precision returns how many significant bits every value of a number type fits in.
func precision(t *desc.Type) int {
	switch {
	case t.Kind == desc.KindFloat && t.Size == 4:
		return 24
	case t.Kind == desc.KindFloat:
		return 53
	case t.Kind == desc.KindInt:
		return 8*t.Size - 1
	default:
		return 8 * t.Size
	}
}

// widens reports whether to holds every value of from.
func widens(from, to *desc.Type) bool {
	return precision(to) >= precision(from) &&
		(from.Kind == desc.KindUint || to.Kind == desc.KindFloat || from.Kind == to.Kind)
}

func (p *Plan) number(name string, from, to *desc.Type) converter {
	if from == to {
		return keep
	}
	var risk *Risk
	if !widens(from, to) {
		risk = p.risk(name, fmt.Sprintf("%s does not always fit %s", from, to))
	}
	return func(dst, old []byte) []byte {
		v, exact := convertNumber(bitsOf(from, old), from, to)
		if !exact {
			p.lose(risk)
		}
		return to.AppendBits(dst, v)
	}
}

// convertNumber rounds and saturates alike on every CPU. Integers travel as a
// sign and a magnitude, which hold both int64 and uint64.
func convertNumber(v uint64, from, to *desc.Type) (converted uint64, exact bool) {
	negative, magnitude, whole := false, v, true
	switch from.Kind {
	case desc.KindInt:
		if magnitude = uint64(from.Int(v)); from.Int(v) < 0 {
			negative, magnitude = true, -magnitude
		}
	case desc.KindFloat:
		f := from.Float(v)
		switch {
		case to.Kind == desc.KindFloat:
			return floatBits(f, to)
		case math.IsNaN(f):
			return 0, false
		case math.Abs(f) >= 1<<64:
			negative, magnitude, whole = f < 0, math.MaxUint64, false
		default:
			negative, magnitude, whole = f < 0, uint64(math.Abs(f)), f == math.Trunc(f)
		}
	}
	if to.Kind == desc.KindFloat {
		f := float64(magnitude)
		if negative {
			f = -f
		}
		converted, _ = floatBits(f, to)
		return converted, bits.Len64(magnitude)-bits.TrailingZeros64(magnitude) <= precision(to)
	}
	limit := uint64(math.MaxUint64) >> (64 - precision(to))
	switch {
	case !negative:
		return min(magnitude, limit), whole && magnitude <= limit
	case to.Kind == desc.KindUint:
		return 0, false
	default:
		return -min(magnitude, limit+1), whole && magnitude <= limit+1
	}
}

func floatBits(f float64, to *desc.Type) (converted uint64, exact bool) {
	switch {
	case math.IsNaN(f) && to.Size == 4: // CPUs differ in what they keep of a NaN
		return 0x7fc00000, true
	case math.IsNaN(f):
		return 0x7ff8 << 48, true
	case to.Size == 8:
		return math.Float64bits(f), true
	case math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0):
		return uint64(math.Float32bits(float32(math.Copysign(math.MaxFloat32, f)))), false
	default:
		return uint64(math.Float32bits(float32(f))), float64(float32(f)) == f
	}
}

package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// isUint32 reports whether t fills its lane without a sign, which the conversions of AVX2 all assume.
func isUint32(t *desc.Type) bool { return t.Size == 4 && !isSigned(t) && !isFloat(t) }

func (g *graph) convert(a vector, from, to *desc.Type) vector {
	switch {
	case from == to:
		return a
	case isFloat(from) && isFloat(to) && isWide(to):
		return g.widen("VCVTPS2PD", a[0])
	case isFloat(from) && isFloat(to):
		return vector{g.narrow("VCVTPD2PSY", a)}
	case isFloat(from):
		return vector{g.saturate(a, from, to)}
	case isFloat(to):
		return g.toFloat(a[0], from, to)
	case isWide(from) && isWide(to):
		return a
	case isWide(from):
		return vector{g.wrap(to, g.pack(a))}
	case isWide(to) && isSigned(from):
		return g.widen("VPMOVSXDQ", a[0])
	case isWide(to):
		return g.widen("VPMOVZXDQ", a[0])
	case from.Size == to.Size && isSigned(from) == isSigned(to), from.Size < to.Size && (isSigned(to) || !isSigned(from)):
		return a
	default:
		return vector{g.wrap(to, a[0])}
	}
}

// narrow applies op, which halves the width of four lanes, to both nodes of a.
func (g *graph) narrow(op string, a vector) *node {
	return g.joinHalves(g.op(op, "Yx", a[0]), g.op(op, "Yx", a[1]))
}

// toFloat converts integers of up to 32 bits.
func (g *graph) toFloat(a *node, from, to *desc.Type) vector {
	switch {
	case a.role == roleConstant && isSigned(from):
		return repeat(g.number(to, float64(int32(a.imm))), to)
	case a.role == roleConstant:
		return repeat(g.number(to, float64(uint32(a.imm))), to)
	case isUint32(from): // exact in float64, so float32 is rounded once
		exact := g.widen("VCVTDQ2PD", g.commutative("VPXOR", a, g.signBit(from))).each(func(n *node) *node {
			return g.commutative("VADDPD", n, g.number(form.Float64, 1<<31))
		})
		return g.convert(exact, form.Float64, to)
	case isWide(to):
		return g.widen("VCVTDQ2PD", a)
	default:
		return vector{g.op("VCVTDQ2PS", "Yy", a)}
	}
}

// truncate converts floats that are in the range of to, and in float64 if that is
// uint32. For an int32, 1<<31 wraps around.
func (g *graph) truncate(a vector, to *desc.Type) *node {
	switch {
	case len(a) == 1:
		return g.op("VCVTTPS2DQ", "Yy", a[0])
	case isUint32(to):
		shifted := a.each(func(n *node) *node {
			return g.binary("VSUBPD", g.opImm("VROUNDPD", roundIn, "Yy", n), g.number(form.Float64, 1<<31))
		})
		return g.commutative("VPXOR", g.narrow("VCVTTPD2DQY", shifted), g.signBit(to))
	default:
		return g.narrow("VCVTTPD2DQY", a)
	}
}

// saturate converts any floats to integers of up to 32 bits, as detmath.ToInt does.
func (g *graph) saturate(a vector, from, to *desc.Type) *node {
	if isUint32(to) {
		a, from = g.convert(a, from, form.Float64), form.Float64
	}
	p := precision(from)
	a = a.each(func(n *node) *node { return g.commutative("VAND"+p, n, g.compare(from, neitherNaN, n, n)) })
	if from == form.Float32 && to.Size == 4 {
		// float32 cannot hold the greatest int32. Too large a value gives the least, which is its complement.
		return g.commutative("VPXOR", g.truncate(a, to), g.float(form.Ge, from, a[0], g.number(from, 1<<31)))
	}
	least, count := 0.0, float64(uint64(1)<<(8*to.Size))
	if isSigned(to) {
		least = -count / 2
	}
	return g.truncate(a.each(func(n *node) *node {
		return g.binary("VMIN"+p, g.binary("VMAX"+p, n, g.number(from, least)), g.number(from, least+count-1))
	}), to)
}

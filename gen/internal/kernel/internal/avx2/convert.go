package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// isUint32 reports whether t fills its lane without a sign, which the conversions of AVX2 all assume.
func isUint32(t *desc.Type) bool { return t.Size == 4 && !vector.IsSigned(t) && !vector.IsFloat(t) }

func (s selector) Widen(a *node, signed bool) value {
	if signed {
		return s.widen("VPMOVSXDQ", a)
	}
	return s.widen("VPMOVZXDQ", a)
}

func (s selector) Pack(a value) *node {
	return s.opImm("VPERMPD", 0xd8, "Yy", s.opImm("VSHUFPS", 0x88, "Yyy", a[1], a[0]))
}

func (s selector) Extend(a *node, t *desc.Type) *node { return s.op(extension(t), "xy", a) }

func extension(t *desc.Type) string {
	if vector.IsSigned(t) {
		return "VPMOVSX" + sizeLetter[t.Size] + "D"
	}
	return "VPMOVZX" + sizeLetter[t.Size] + "D"
}

func (s selector) Resize(a value) value {
	if len(a) == 1 {
		return s.widen("VCVTPS2PD", a[0])
	}
	return value{s.narrow("VCVTPD2PSY", a)}
}

func (s selector) ToFloat(a *node, from, to *desc.Type) value {
	switch {
	case isUint32(from): // exact in float64, so float32 is rounded once
		exact := s.widen("VCVTDQ2PD", s.commutative("VPXOR", a, s.signBit(from))).Each(func(n *node) *node {
			return s.commutative("VADDPD", n, s.Number(form.Float64, 1<<31))
		})
		if vector.IsWide(to) {
			return exact
		}
		return s.Resize(exact)
	case vector.IsWide(to):
		return s.widen("VCVTDQ2PD", a)
	default:
		return value{s.op("VCVTDQ2PS", "Yy", a)}
	}
}

func (s selector) Truncate(a value, to *desc.Type) *node {
	switch {
	case len(a) == 1:
		return s.op("VCVTTPS2DQ", "Yy", a[0])
	case isUint32(to):
		shifted := a.Each(func(n *node) *node {
			return s.binary("VSUBPD", s.opImm("VROUNDPD", roundIn, "Yy", n), s.Number(form.Float64, 1<<31))
		})
		return s.commutative("VPXOR", s.narrow("VCVTTPD2DQY", shifted), s.signBit(to))
	default:
		return s.narrow("VCVTTPD2DQY", a)
	}
}

func (s selector) Saturate(a value, from, to *desc.Type) *node {
	if isUint32(to) && !vector.IsWide(from) {
		a, from = s.Resize(a), form.Float64
	}
	p := precision(from)
	a = a.Each(func(n *node) *node { return s.commutative("VAND"+p, n, s.compare(from, neitherNaN, n, n)) })
	if from == form.Float32 && to.Size == 4 {
		// float32 cannot hold the greatest int32. Too large a value gives the least, which is its complement.
		return s.commutative("VPXOR", s.Truncate(a, to), s.Float(form.Ge, from, a[0], s.Number(from, 1<<31)))
	}
	least, count := 0.0, float64(uint64(1)<<(8*to.Size))
	if vector.IsSigned(to) {
		least = -count / 2
	}
	return s.Truncate(a.Each(func(n *node) *node {
		return s.binary("VMIN"+p, s.binary("VMAX"+p, n, s.Number(from, least)), s.Number(from, least+count-1))
	}), to)
}

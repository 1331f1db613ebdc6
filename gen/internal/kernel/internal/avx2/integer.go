package avx2

import (
	"math/bits"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func laneLetter(t *desc.Type) string { return sizeLetter[max(t.Size, 4)] }

func (s selector) signBit(t *desc.Type) *node { return s.Constant(t, 1<<(8*t.Size-1)) }

var bitwise = map[form.Op]string{form.And: "AND", form.Or: "OR", form.Xor: "XOR", form.AndNot: "ANDN"}

func (s selector) Integer(op form.Op, t *desc.Type, a, b *node) *node {
	sign := "U"
	if vector.IsSigned(t) {
		sign = "S"
	}
	switch lane := laneLetter(t); op {
	case form.Add:
		return s.commutative("VPADD"+lane, a, b)
	case form.Sub:
		return s.binary("VPSUB"+lane, a, b)
	case form.Mul:
		return s.commutative("VPMULLD", a, b)
	case form.Abs:
		return s.op("VPABSD", "Yy", a)
	case form.Min:
		return s.commutative("VPMIN"+sign+"D", a, b)
	case form.Max:
		return s.commutative("VPMAX"+sign+"D", a, b)
	case form.Eq:
		return s.commutative("VPCMPEQ"+lane, a, b)
	case form.Gt:
		if !vector.IsSigned(t) && t.Size >= 4 { // the only comparison is signed
			a, b = s.commutative("VPXOR", a, s.signBit(t)), s.commutative("VPXOR", b, s.signBit(t))
		}
		return s.binary("VPCMPGT"+lane, a, b)
	}
	name := "VP" + bitwise[op]
	if t == form.Bool { // masks mostly come from floats, and go to blends of floats
		name = "V" + bitwise[op] + "PS"
	}
	if op == form.AndNot {
		return s.binary(name, b, a)
	}
	return s.commutative(name, a, b)
}

func (s selector) Shift(op form.Op, t *desc.Type, a, count *node) *node {
	return s.shift(op, t, a, func(name string, a *node) *node { return s.binary(name+"V"+laneLetter(t), a, count) })
}

func (s selector) ShiftBy(op form.Op, t *desc.Type, a *node, count uint64) *node {
	return s.shift(op, t, a, func(name string, a *node) *node { return s.opImm(name+laneLetter(t), count, "yy", a) })
}

func (s selector) shift(op form.Op, t *desc.Type, a *node, apply func(name string, a *node) *node) *node {
	switch {
	case op == form.Shl:
		return apply("VPSLL", a)
	case !vector.IsSigned(t):
		return apply("VPSRL", a)
	case !vector.IsWide(t):
		return apply("VPSRA", a)
	default: // AVX2 has no such shift, but complementing a negative number makes it one of zeros
		negative := s.Integer(form.Gt, t, s.Constant64(0), a)
		return s.commutative("VPXOR", apply("VPSRL", s.commutative("VPXOR", a, negative)), negative)
	}
}

// times multiplies unsigned lanes of type t, which hold at most 32 bits.
func (s selector) times(t *desc.Type, a *node, factor int) *node {
	switch {
	case factor == 1:
		return a
	case bits.OnesCount(uint(factor)) == 1:
		return s.ShiftBy(form.Shl, t, a, uint64(bits.TrailingZeros(uint(factor))))
	case vector.IsWide(t):
		return s.commutative("VPMULUDQ", a, s.Constant64(uint64(factor)))
	default:
		return s.Integer(form.Mul, t, a, s.Constant32(uint32(factor)))
	}
}

func (s selector) Scale(a *node, size int) value {
	return s.Widen(a, false).Each(func(n *node) *node { return s.times(form.Uint64, n, size) })
}

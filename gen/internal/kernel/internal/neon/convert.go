package neon

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// upperHalf makes an instruction that widens read the upper half of its input.
const upperHalf = 1 << 30

// extension returns the instruction that doubles integers of size bytes.
func extension(size int, signed bool) opcode {
	if signed {
		return opcode{"sxtl", 0x0f00a400 | uint32(8*size)<<16}
	}
	return opcode{"uxtl", 0x2f00a400 | uint32(8*size)<<16}
}

// widen applies op, which doubles the width of two lanes, to both halves of a.
func (s selector) widen(op opcode, a *node) value {
	return value{s.word(op.bits, op.name+" D.2d, N.2s", a), s.word(op.bits|upperHalf, op.name+"2 D.2d, N.4s", a)}
}

// narrow applies op, which halves the width of two lanes, to both nodes of a.
func (s selector) narrow(op opcode, a value) *node {
	halves := a.Each(func(n *node) *node { return s.word(op.bits, op.name+" D.2s, N.2d", n) })
	return s.apply(opcode{"zip1", 0x4e803800}, form.Uint64, halves...)
}

func (s selector) Widen(a *node, signed bool) value { return s.widen(extension(4, signed), a) }

func (s selector) Pack(a value) *node { return s.apply(opcode{"uzp1", 0x4e801800}, form.Uint32, a...) }

func (s selector) Extend(a *node, t *desc.Type) *node {
	if t.Size == 1 {
		op := extension(1, vector.IsSigned(t))
		a = s.word(op.bits, op.name+" D.8h, N.8b", a)
	}
	op := extension(2, vector.IsSigned(t))
	return s.word(op.bits, op.name+" D.4s, N.4h", a)
}

// shorten is the inverse of Extend.
func (s selector) shorten(a *node, t *desc.Type) *node {
	a = s.word(0x0e612800, "xtn D.4h, N.4s", a)
	if t.Size == 1 {
		return s.word(0x0e212800, "xtn D.8b, N.8h", a)
	}
	return a
}

func (s selector) Resize(a value) value {
	if len(a) == 1 {
		return s.widen(opcode{"fcvtl", 0x0e617800}, a[0])
	}
	return value{s.narrow(opcode{"fcvtn", 0x0e616800}, a)}
}

func (s selector) ToFloat(a *node, from, to *desc.Type) value {
	op, integers := opcode{"ucvtf", 0x6e21d800}, value{a}
	if vector.IsSigned(from) {
		op = opcode{"scvtf", 0x4e21d800}
	}
	if vector.IsWide(to) {
		integers = s.Widen(a, vector.IsSigned(from))
	}
	return integers.Each(func(n *node) *node { return s.apply(op, to, n) })
}

// toInteger rounds toward zero, saturates at the range of a lane, and gives 0 for NaN.
func (s selector) toInteger(a value, to *desc.Type) value {
	op, from := opcode{"fcvtzu", 0x6ea1b800}, form.Float32
	if vector.IsSigned(to) {
		op = opcode{"fcvtzs", 0x4ea1b800}
	}
	if len(a) == 2 {
		from = form.Float64
	}
	return a.Each(func(n *node) *node { return s.apply(op, from, n) })
}

func (s selector) Truncate(a value, to *desc.Type) *node {
	if len(a) == 1 {
		return s.toInteger(a, to)[0]
	}
	return s.Pack(s.toInteger(a, to))
}

func (s selector) Saturate(a value, from, to *desc.Type) *node {
	a = s.toInteger(a, to)
	n, signed := a[0], vector.IsSigned(to)
	switch {
	case vector.IsWide(from) && signed:
		n = s.narrow(opcode{"sqxtn", 0x0ea14800}, a)
	case vector.IsWide(from):
		n = s.narrow(opcode{"uqxtn", 0x2ea14800}, a)
	}
	switch least := uint64(1) << (8*to.Size - 1); {
	case to.Size == 4:
		return n
	case signed:
		return s.Integer(form.Min, to, s.Integer(form.Max, to, n, s.Constant(to, least)), s.Constant(to, least-1))
	default:
		return s.Integer(form.Min, to, n, s.Constant(to, 2*least-1))
	}
}

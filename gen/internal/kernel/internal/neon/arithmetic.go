package neon

import (
	"fmt"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

var (
	unaryFloats = map[form.Op]opcode{
		form.Neg: {"fneg", 0x6ea0f800}, form.Abs: {"fabs", 0x4ea0f800}, form.Sqrt: {"fsqrt", 0x6ea1f800}, form.Floor: {"frintm", 0x4e219800},
	}
	// fmin and fmax are Go's: NaN if either operand is, and -0 below +0.
	binaryFloats = map[form.Op]opcode{
		form.Add: {"fadd", 0x4e20d400}, form.Sub: {"fsub", 0x4ea0d400}, form.Mul: {"fmul", 0x6e20dc00}, form.Div: {"fdiv", 0x6e20fc00},
		form.Min: {"fmin", 0x4ea0f400}, form.Max: {"fmax", 0x4e20f400},
		form.Eq: {"fcmeq", 0x4e20e400}, form.Ge: {"fcmge", 0x6e20e400}, form.Gt: {"fcmgt", 0x6ea0e400},
	}

	bitwise     = map[form.Op]string{form.And: "VAND", form.Or: "VORR", form.Xor: "VEOR"}
	anyIntegers = map[form.Op]opcode{
		form.Add: {"add", 0x4ea08400}, form.Sub: {"sub", 0x6ea08400}, form.Mul: {"mul", 0x4ea09c00}, form.Eq: {"cmeq", 0x6ea08c00},
	}
	signedIntegers = map[form.Op]opcode{
		form.Gt: {"cmgt", 0x4ea03400}, form.Min: {"smin", 0x4ea06c00}, form.Max: {"smax", 0x4ea06400}, form.Shl: {"sshl", 0x4ea04400},
	}
	unsignedIntegers = map[form.Op]opcode{
		form.Gt: {"cmhi", 0x6ea03400}, form.Min: {"umin", 0x6ea06c00}, form.Max: {"umax", 0x6ea06400}, form.Shl: {"ushl", 0x6ea04400},
	}
)

func (s selector) Float(op form.Op, t *desc.Type, a, b *node) *node {
	switch op {
	case form.Neg, form.Abs, form.Sqrt, form.Floor:
		return s.apply(unaryFloats[op], t, a)
	case form.Ne:
		return s.Not(s.Float(form.Eq, t, a, b))
	case form.Lt:
		return s.Float(form.Gt, t, b, a)
	case form.Le:
		return s.Float(form.Ge, t, b, a)
	default:
		return s.apply(binaryFloats[op], t, a, b)
	}
}

func (s selector) Integer(op form.Op, t *desc.Type, a, b *node) *node {
	switch {
	case bitwise[op] != "":
		return s.named(bitwise[op], a, b)
	case op == form.AndNot:
		return s.word(0x4e601c00, "bic D.16b, N.16b, M.16b", a, b)
	case op == form.Abs:
		return s.apply(opcode{"abs", 0x4ea0b800}, t, a)
	case anyIntegers[op].bits != 0:
		return s.apply(anyIntegers[op], t, a, b)
	case vector.IsSigned(t):
		return s.apply(signedIntegers[op], t, a, b)
	default:
		return s.apply(unsignedIntegers[op], t, a, b)
	}
}

func laneBits(t *desc.Type) uint32 { return uint32(8 * max(t.Size, 4)) }

// Shift has only an instruction that shifts left, by a count whose low byte is signed.
func (s selector) Shift(op form.Op, t *desc.Type, a, count *node) *node {
	lane := form.Uint32
	if vector.IsWide(t) {
		lane = form.Uint64
	}
	count = s.Extreme(form.Min, lane, count, s.Constant(lane, uint64(laneBits(t))))
	if op == form.Shr {
		count = s.apply(opcode{"neg", 0x6ea0b800}, t, count)
	}
	return s.Integer(form.Shl, t, a, count)
}

func (s selector) ShiftBy(op form.Op, t *desc.Type, a *node, count uint64) *node {
	width, by := laneBits(t), uint32(count)
	shift := opcode{"ushr", 0x6f000400 | (2*width-by)<<16}
	switch {
	case op == form.Shl && by == width:
		return s.Constant64(0)
	case op == form.Shl:
		shift = opcode{"shl", 0x4f005400 | (width+by)<<16}
	case vector.IsSigned(t):
		shift = opcode{"sshr", 0x4f000400 | (2*width-by)<<16}
	}
	return s.word(shift.bits, fmt.Sprintf("%s D.%[2]s, N.%[2]s, #%d", shift.name, arrangement(t), by), a)
}

func (s selector) Scale(a *node, size int) value {
	factor := s.Constant32(uint32(size))
	return value{s.word(0x2ea0c000, "umull D.2d, N.2s, M.2s", a, factor), s.word(0x6ea0c000, "umull2 D.2d, N.4s, M.4s", a, factor)}
}

package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Immediates of VCMPPS. As in Go, only != holds for a NaN.
var predicates = map[form.Op]uint64{form.Eq: 0x00, form.Ne: 0x04, form.Lt: 0x11, form.Le: 0x12, form.Ge: 0x1d, form.Gt: 0x1e}

const (
	eitherNaN  = 0x03 // for VCMPPS
	neitherNaN = 0x07
	roundDown  = 0x09 // for VROUNDPS
	roundIn    = 0x0b
)

func precision(t *desc.Type) string {
	if vector.IsWide(t) {
		return "PD"
	}
	return "PS"
}

func (s selector) compare(t *desc.Type, predicate uint64, a, b *node) *node {
	return s.opImm("VCMP"+precision(t), predicate, "Yyy", b, a)
}

func (s selector) Float(op form.Op, t *desc.Type, a, b *node) *node {
	switch p := precision(t); op {
	case form.Add:
		return s.commutative("VADD"+p, a, b)
	case form.Sub:
		return s.binary("VSUB"+p, a, b)
	case form.Mul:
		return s.commutative("VMUL"+p, a, b)
	case form.Div:
		return s.binary("VDIV"+p, a, b)
	case form.Neg:
		return s.commutative("VXOR"+p, a, s.signBit(t))
	case form.Abs:
		return s.commutative("VAND"+p, a, s.Constant(t, 1<<(8*t.Size-1)-1))
	case form.Sqrt:
		return s.op("VSQRT"+p, "Yy", a)
	case form.Floor:
		return s.opImm("VROUND"+p, roundDown, "Yy", a)
	case form.Min, form.Max:
		return s.extreme(op, t, a, b)
	default:
		return s.compare(t, predicates[op], a, b)
	}
}

// extreme is Go's min or max: NaN if either operand is, and -0 below +0. The
// instructions return their second operand in both of those cases.
func (s selector) extreme(op form.Op, t *desc.Type, a, b *node) *node {
	p := precision(t)
	name := "VMIN" + p
	if op == form.Max {
		name = "VMAX" + p
	}
	if b.Role == vector.RoleConstant {
		a, b = b, a
	}
	first := s.binary(name, a, b)
	switch {
	case a.Role == vector.RoleConstant && a.Imm == 0 && op == form.Max:
		return s.commutative("VADD"+p, first, a) // -0 + 0 is +0
	case a.Role == vector.RoleConstant: // which is neither NaN nor -0
		return first
	case op == form.Min:
		return s.commutative("VOR"+p, first, s.binary(name, b, a))
	default:
		return s.commutative("VOR"+p, s.commutative("VAND"+p, first, s.binary(name, b, a)), s.compare(t, eitherNaN, a, b))
	}
}

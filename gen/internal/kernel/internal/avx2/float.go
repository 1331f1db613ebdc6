package avx2

import (
	"math"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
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
	if isWide(t) {
		return "PD"
	}
	return "PS"
}

func (g *graph) number(t *desc.Type, f float64) *node {
	if isWide(t) {
		return g.constant64(math.Float64bits(f))
	}
	return g.constant32(math.Float32bits(float32(f)))
}

func (g *graph) compare(t *desc.Type, predicate uint64, a, b *node) *node {
	return g.opImm("VCMP"+precision(t), predicate, "Yyy", b, a)
}

// float applies op to floats of type t. An op of one operand ignores b.
func (g *graph) float(op form.Op, t *desc.Type, a, b *node) *node {
	switch p := precision(t); op {
	case form.Add:
		return g.commutative("VADD"+p, a, b)
	case form.Sub:
		return g.binary("VSUB"+p, a, b)
	case form.Mul:
		return g.commutative("VMUL"+p, a, b)
	case form.Div:
		return g.binary("VDIV"+p, a, b)
	case form.Neg:
		return g.commutative("VXOR"+p, a, g.signBit(t))
	case form.Abs:
		return g.commutative("VAND"+p, a, g.constant(t, 1<<(8*t.Size-1)-1))
	case form.Sqrt:
		return g.op("VSQRT"+p, "Yy", a)
	case form.Floor:
		return g.opImm("VROUND"+p, roundDown, "Yy", a)
	case form.Min, form.Max:
		return g.extreme(op, t, a, b)
	default:
		return g.compare(t, predicates[op], a, b)
	}
}

// extreme is Go's min or max: NaN if either operand is, and -0 below +0. The
// instructions return their second operand in both of those cases.
func (g *graph) extreme(op form.Op, t *desc.Type, a, b *node) *node {
	p := precision(t)
	name := "VMIN" + p
	if op == form.Max {
		name = "VMAX" + p
	}
	if b.role == roleConstant {
		a, b = b, a
	}
	first := g.binary(name, a, b)
	switch {
	case a.role == roleConstant && a.imm == 0 && op == form.Max:
		return g.commutative("VADD"+p, first, a) // -0 + 0 is +0
	case a.role == roleConstant: // which is neither NaN nor -0
		return first
	case op == form.Min:
		return g.commutative("VOR"+p, first, g.binary(name, b, a))
	default:
		return g.commutative("VOR"+p, g.commutative("VAND"+p, first, g.binary(name, b, a)), g.compare(t, eitherNaN, a, b))
	}
}

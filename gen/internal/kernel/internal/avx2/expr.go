package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (l *lowerer) expr(e *form.Expr) vector {
	switch e.Op {
	case form.Const:
		return repeat(l.constant(e.Type, e.Bits), e.Type)
	case form.Load:
		return l.value(e.Var)
	}
	t, a := e.Args[0].Type, l.expr(e.Args[0])
	b := a
	if len(e.Args) > 1 {
		b = l.expr(e.Args[1])
	}
	switch {
	case e.Op == form.Convert:
		return l.convert(a, t, e.Type)
	case e.Op == form.Shl || e.Op == form.Shr:
		return l.shift(e, a, b)
	case t == form.Bool:
		return vector{l.boolean(e.Op, a[0], b[0])}
	}
	result := a.zip(b, func(a, b *node) *node {
		if isFloat(t) {
			return l.float(e.Op, t, a, b)
		}
		return l.integer(e.Op, t, a, b)
	})
	if e.Type == form.Bool {
		return vector{l.packMask(result)}
	}
	return result
}

// constant returns the value of type t with these bits in every lane.
func (g *graph) constant(t *desc.Type, bits uint64) *node {
	switch {
	case isWide(t):
		return g.constant64(bits)
	case t == form.Bool:
		return g.constant32(-uint32(bits))
	case isSigned(t):
		return g.constant32(uint32(t.Int(bits)))
	default:
		return g.constant32(uint32(bits))
	}
}

func (g *graph) signBit(t *desc.Type) *node { return g.constant(t, 1<<(8*t.Size-1)) }

func (g *graph) boolean(op form.Op, a, b *node) *node {
	switch op {
	case form.And:
		return g.logic("VANDPS", a, b)
	case form.Or:
		return g.logic("VORPS", a, b)
	case form.Ne:
		return g.logic("VXORPS", a, b)
	case form.Eq:
		return g.invert(g.logic("VXORPS", a, b))
	default:
		return g.invert(a)
	}
}

// logic combines two masks, in 64-bit lanes if both have that form for free.
func (g *graph) logic(op string, a, b *node) *node {
	combine := func(a, b *node) *node { return g.commutative(op, a, b) }
	if a.wide != nil && (b.wide != nil || b.invariant()) || b.wide != nil && a.invariant() {
		return g.packMask(g.maskFor(a, 2).zip(g.maskFor(b, 2), combine))
	}
	return combine(a, b)
}

func (g *graph) invert(mask *node) *node { return g.logic("VXORPS", mask, g.constant(form.Bool, 1)) }

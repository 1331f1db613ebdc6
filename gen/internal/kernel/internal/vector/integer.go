package vector

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// wrap brings lanes back into the range of a type that is narrower than they are.
func (g *Graph) wrap(t *desc.Type, a *Node) *Node {
	switch spare := uint64(32 - 8*t.Size); {
	case t.Size >= 4:
		return a
	case IsSigned(t):
		return g.cpu.ShiftBy(form.Shr, t, g.cpu.ShiftBy(form.Shl, t, a, spare), spare)
	default:
		return g.cpu.Integer(form.And, t, a, g.Constant32(1<<(8*t.Size)-1))
	}
}

// integer applies op to anything of type t but floats and bools. An op of one operand ignores b.
func (g *Graph) integer(op form.Op, t *desc.Type, a, b *Node) *Node {
	switch op {
	case form.Add, form.Sub, form.Mul:
		return g.wrap(t, g.cpu.Integer(op, t, a, b))
	case form.Div:
		return g.wrap(t, g.unlessZero(b, g.quotient(t, a, b)))
	case form.Rem:
		return g.unlessZero(b, g.cpu.Integer(form.Sub, t, a, g.cpu.Integer(form.Mul, t, g.quotient(t, a, b), b)))
	case form.Neg:
		return g.integer(form.Sub, t, g.Constant64(0), a)
	case form.Abs:
		if IsWide(t) {
			return g.integer(form.Max, t, a, g.integer(form.Neg, t, a, a))
		}
		return g.wrap(t, g.cpu.Integer(op, t, a, a))
	case form.Not:
		return g.cpu.Integer(form.Xor, t, a, g.Constant(t, 1<<(8*t.Size)-1))
	case form.Min, form.Max:
		return g.Extreme(op, t, a, b)
	case form.Ne:
		return g.Not(g.cpu.Integer(form.Eq, t, a, b))
	case form.Lt:
		return g.cpu.Integer(form.Gt, t, b, a)
	case form.Le:
		return g.Not(g.cpu.Integer(form.Gt, t, a, b))
	case form.Ge:
		return g.Not(g.cpu.Integer(form.Gt, t, b, a))
	default:
		return g.cpu.Integer(op, t, a, b)
	}
}

// Extreme applies Min or Max to integers of any size.
func (g *Graph) Extreme(op form.Op, t *desc.Type, a, b *Node) *Node {
	switch {
	case !IsWide(t):
		return g.cpu.Integer(op, t, a, b)
	case op == form.Min:
		return g.cpu.Blend(g.integer(form.Lt, t, a, b), a, b)
	default:
		return g.cpu.Blend(g.integer(form.Gt, t, a, b), a, b)
	}
}

// quotient divides in floats, whose spare bits make the truncated result exact.
// It is arbitrary where b is zero.
func (g *Graph) quotient(t *desc.Type, a, b *Node) *Node {
	via := form.Float32
	if t.Size == 4 {
		via = form.Float64
	}
	ratio := g.toFloat(a, t, via).Zip(g.toFloat(b, t, via), func(a, b *Node) *Node { return g.cpu.Float(form.Div, via, a, b) })
	return g.cpu.Truncate(ratio, t)
}

func (g *Graph) unlessZero(divisor, result *Node) *Node {
	if divisor.Role == RoleConstant && divisor.Imm != 0 {
		return result
	}
	return g.cpu.Integer(form.AndNot, form.Uint32, result, g.cpu.Integer(form.Eq, form.Uint32, divisor, g.Constant32(0)))
}

// shift shifts a by the unsigned count. As in Go, a large count shifts out every bit.
func (g *Graph) shift(e *form.Expr, a, count Value) Value {
	t, by := e.Type, e.Args[1]
	switch {
	case by.Op == form.Const && by.Bits == 0:
		return a
	case IsWide(t):
		count = g.convert(count, by.Type, form.Uint64)
	case IsWide(by.Type):
		count = Value{g.cpu.Pack(count.Each(func(n *Node) *Node { return g.Extreme(form.Min, by.Type, n, g.Constant64(32)) }))}
	}
	return a.Zip(count, func(a, count *Node) *Node {
		if by.Op == form.Const {
			a = g.cpu.ShiftBy(e.Op, t, a, min(by.Bits, uint64(8*max(t.Size, 4))))
		} else {
			a = g.cpu.Shift(e.Op, t, a, count)
		}
		if e.Op == form.Shl {
			return g.wrap(t, a)
		}
		return a
	})
}

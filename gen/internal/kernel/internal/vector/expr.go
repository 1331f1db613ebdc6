package vector

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (l *lowerer) expr(e *form.Expr) Value {
	switch e.Op {
	case form.Const:
		return repeat(l.Constant(e.Type, e.Bits), e.Type)
	case form.Load:
		return l.value(e.Var)
	case form.Row:
		lanes := l.cpu.Extend(l.Constant64(0x0706050403020100), desc.Builtin("uint8"))
		return Value{l.cpu.Integer(form.Add, e.Type, l.Add(Instruction{Role: RoleRow}), lanes)}
	case form.Address:
		return repeat(l.Add(Instruction{Role: RolePointer, Address: Address{Column: e.Source.Index}}), form.Pointer)
	case form.Fetch:
		return l.fetch(e)
	}
	t, a := e.Args[0].Type, l.expr(e.Args[0])
	b := a
	if len(e.Args) > 1 {
		b = l.expr(e.Args[1])
	}
	switch {
	case e.Op == form.Reinterpret:
		return l.reinterpret(a, e.Type)
	case e.Op == form.Convert:
		return l.convert(a, t, e.Type)
	case e.Op == form.Shl || e.Op == form.Shr:
		return l.shift(e, a, b)
	case t == form.Bool:
		return Value{l.boolean(e.Op, a[0], b[0])}
	}
	result := a.Zip(b, func(a, b *Node) *Node {
		if IsFloat(t) {
			return l.cpu.Float(e.Op, t, a, b)
		}
		return l.integer(e.Op, t, a, b)
	})
	if e.Type == form.Bool {
		return Value{l.packMask(result)}
	}
	return result
}

// reinterpret changes no bit. It hides a constant that becomes a float, because
// a Selector takes those to be neither NaN nor -0.
func (g *Graph) reinterpret(a Value, to *desc.Type) Value {
	if IsFloat(to) && a[0].Role == RoleConstant {
		return a.Each(func(n *Node) *Node { return g.cpu.Integer(form.Or, form.Uint32, n, n) })
	}
	return a
}

func (g *Graph) convert(a Value, from, to *desc.Type) Value {
	switch {
	case from == to:
		return a
	case from == form.Bool:
		return g.convert(Value{g.cpu.ShiftBy(form.Shr, form.Uint32, a[0], 31)}, form.Uint32, to)
	case IsFloat(from) && IsFloat(to):
		return g.cpu.Resize(a)
	case IsFloat(from):
		return Value{g.cpu.Saturate(a, from, to)}
	case IsFloat(to):
		return g.toFloat(a[0], from, to)
	case IsWide(from) && IsWide(to):
		return a
	case IsWide(from):
		return Value{g.wrap(to, g.cpu.Pack(a))}
	case IsWide(to):
		return g.cpu.Widen(a[0], IsSigned(from))
	case from.Size == to.Size && IsSigned(from) == IsSigned(to), from.Size < to.Size && (IsSigned(to) || !IsSigned(from)):
		return a
	default:
		return Value{g.wrap(to, a[0])}
	}
}

func (g *Graph) toFloat(a *Node, from, to *desc.Type) Value {
	switch {
	case a.Role != RoleConstant:
		return g.cpu.ToFloat(a, from, to)
	case IsSigned(from):
		return repeat(g.Number(to, float64(int32(a.Imm))), to)
	default:
		return repeat(g.Number(to, float64(uint32(a.Imm))), to)
	}
}

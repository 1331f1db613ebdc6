package vector

import "github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"

const allBits = 1<<64 - 1

func (g *Graph) boolean(op form.Op, a, b *Node) *Node {
	switch op {
	case form.And, form.Or:
		return g.logic(op, a, b)
	case form.Ne, form.Xor:
		return g.logic(form.Xor, a, b)
	case form.Eq:
		return g.invert(g.logic(form.Xor, a, b))
	default:
		return g.invert(a)
	}
}

// logic combines two masks, in 64-bit lanes if both have that form for free.
func (g *Graph) logic(op form.Op, a, b *Node) *Node {
	all := g.Constant64(allBits)
	combine := func(a, b *Node) *Node {
		switch {
		case op == form.And && b.complement != nil:
			return g.cpu.Integer(form.AndNot, form.Bool, a, b.complement)
		case op == form.And && a.complement != nil:
			return g.cpu.Integer(form.AndNot, form.Bool, b, a.complement)
		case op == form.Xor && b == all:
			return g.Not(a)
		default:
			return g.cpu.Integer(op, form.Bool, a, b)
		}
	}
	switch {
	case op == form.And && (a == all || a == b):
		return b
	case op == form.And && b == all:
		return a
	case a.wide != nil && (b.wide != nil || b.Invariant()) || b.wide != nil && a.Invariant():
		return g.packMask(g.MaskFor(a, 2).Zip(g.MaskFor(b, 2), combine))
	default:
		return combine(a, b)
	}
}

func (g *Graph) invert(mask *Node) *Node { return g.logic(form.Xor, mask, g.Constant64(allBits)) }

// Not turns every bit.
func (g *Graph) Not(a *Node) *Node {
	n := g.cpu.Integer(form.Xor, form.Uint32, a, g.Constant64(allBits))
	n.complement = a
	return n
}

// packMask returns a mask of 32-bit lanes. Its wide form is remembered, so a
// kernel in float64 never pays for the narrow one.
func (g *Graph) packMask(v Value) *Node {
	if len(v) == 1 {
		return v[0]
	}
	mask := g.cpu.Pack(v)
	mask.wide = v
	return mask
}

// MaskFor returns mask with the lanes of a value of that many nodes.
func (g *Graph) MaskFor(mask *Node, nodes int) Value {
	switch {
	case nodes == 1:
		return Value{mask}
	case mask.wide != nil:
		return mask.wide
	case mask.Invariant():
		return Value{mask, mask}
	default:
		return g.cpu.Widen(mask, true)
	}
}

// choose returns chosen in the lanes of mask, and fallback in the others.
func (g *Graph) choose(mask *Node, chosen, fallback Value) Value {
	masks := g.MaskFor(mask, len(chosen))
	result := make(Value, len(chosen))
	for i := range result {
		if result[i] = chosen[i]; chosen[i] != fallback[i] {
			result[i] = g.cpu.Blend(masks[i], chosen[i], fallback[i])
		}
	}
	return result
}

// test adds a jump that is taken if no lane of mask is set.
func (g *Graph) test(role Role, mask *Node) *Node {
	if mask.wide != nil { // which lanes are set does not matter
		mask = g.cpu.Integer(form.Or, form.Bool, mask.wide[0], mask.wide[1])
	}
	return g.Effect(Instruction{Role: role, Args: [3]*Node{mask}, Shape: "r"})
}

// skippable runs build so that the code is jumped over if no lane of mask is
// set. Only blends may be used afterwards: when skipped, each is its fallback.
func (g *Graph) skippable(mask *Node, build func()) {
	depth := g.test(roleSkip, mask).depth
	start := len(g.levels[depth])
	build()
	g.forget(g.levels[depth][start:])
	g.Effect(Instruction{Role: roleJoin})
}

package vector

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Fetch reads a scalar in each lane of Mask, at the sum of Base, Terms and Offset.
// In the other lanes it is zero, and touches no memory.
type Fetch struct {
	Type *desc.Type
	Mask *Node
	// Base has RolePointer if it is one of the pointers that the kernel was given.
	Base Value
	// Terms starts with the index in the run of values.
	Terms  []Term
	Offset int
}

// A Term is an unsigned index, and the bytes that each step of it stands for.
type Term struct {
	Index *Node
	Size  int
}

func (l *lowerer) fetch(e *form.Expr) Value {
	f := Fetch{Type: e.Type, Mask: l.active(l.expr(e.Args[0])[0]), Base: l.expr(e.Args[1])}
	stride, _ := layout(e.Ref.Elem)
	offset, computed := follow(e.Ref.Elem, e.Ref.Path)
	f.Offset = offset
	for i, size := range append([]int{stride}, computed...) {
		f.Terms = append(f.Terms, Term{l.expr(e.Args[2+i])[0], size})
	}
	if e.Type == form.Bool {
		return l.toMask(l.cpu.Fetch(f))
	}
	return l.cpu.Fetch(f)
}

func (g *Graph) addWide(a, b *Node) *Node { return g.cpu.Integer(form.Add, form.Uint64, a, b) }

// Addresses returns the sum of a Fetch's Base and Terms.
func (g *Graph) Addresses(f Fetch) Value {
	sum := f.Base
	for _, term := range f.Terms {
		if term.Index != g.Constant32(0) {
			sum = sum.Zip(g.cpu.Scale(term.Index, term.Size), g.addWide)
		}
	}
	return sum
}

// SafeAddresses returns where a Fetch reads, and the address of a zero
// in the lanes outside its Mask, so that no lane needs a branch.
func (g *Graph) SafeAddresses(f Fetch) Value {
	sum := g.Addresses(f)
	if f.Offset != 0 {
		sum = sum.Each(func(n *Node) *Node { return g.addWide(n, g.Constant64(uint64(f.Offset))) })
	}
	if f.Mask == g.Constant64(allBits) {
		return sum
	}
	zeros := g.Add(Instruction{Role: RoleZeros, Args: [3]*Node{g.Constant64(0)}})
	return g.choose(f.Mask, sum, Value{zeros, zeros})
}

// Package avx2 chooses and spells the instructions of kernels for amd64 with AVX2, eight rows at a time.
package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

const lanes = 8

// Target describes AVX2 to the compiler.
var Target = &vector.Target{
	Lanes: lanes, Scratch: scratch,
	Selector: func(g *vector.Graph) vector.Selector { return selector{g} },
	Printer:  newPrinter,
}

type (
	node  = vector.Node
	value = vector.Value
)

// A selector makes nodes whose Args are in the assembler's order. Their Shape has a letter
// for each, and then one for the result: x or y for the register's size.
type selector struct{ *vector.Graph }

func (s selector) op(op, shape string, args ...*node) *node {
	in := vector.Instruction{Op: op, Shape: shape}
	copy(in.Args[:], args)
	return s.Add(in)
}

func (s selector) opImm(op string, imm uint64, shape string, args ...*node) *node {
	in := vector.Instruction{Op: op, Imm: imm, HasImm: true, Shape: shape}
	copy(in.Args[:], args)
	return s.Add(in)
}

// binary returns a op b.
func (s selector) binary(op string, a, b *node) *node { return s.op(op, "Yyy", b, a) }

// commutative is binary for an op whose operands may change places.
func (s selector) commutative(op string, a, b *node) *node {
	if a.Invariant() {
		a, b = b, a
	}
	n := s.binary(op, a, b)
	n.Commutes = true
	return n
}

func (s selector) Blend(mask, chosen, fallback *node) *node {
	return s.op("VBLENDVPS", "yYyy", mask, chosen, fallback)
}

func (s selector) upperHalf(a *node) *node { return s.opImm("VEXTRACTI128", 1, "yx", a) }

func (s selector) joinHalves(lower, upper *node) *node {
	return s.opImm("VINSERTI128", 1, "Xyy", upper, lower)
}

// widen applies op, which doubles the width of four lanes, to both halves of a.
func (s selector) widen(op string, a *node) value {
	return value{s.op(op, "Xy", a), s.op(op, "Xy", s.upperHalf(a))}
}

// narrow applies op, which halves the width of four lanes, to both nodes of a.
func (s selector) narrow(op string, a value) *node {
	return s.joinHalves(s.op(op, "Yx", a[0]), s.op(op, "Yx", a[1]))
}

// Package neon chooses and spells the instructions of kernels for arm64, four rows at a time.
//
// Go's assembler knows few of them, so most are written as a WORD, with a
// comment in Arm's syntax that a test compares with a disassembler's.
package neon

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const lanes = 4

// Target describes NEON to the compiler.
var Target = &vector.Target{
	Lanes: lanes, Scratch: scratch,
	Selector: func(g *vector.Graph) vector.Selector { return selector{g} },
	Printer:  newPrinter,
}

type (
	node  = vector.Node
	value = vector.Value
)

// An opcode is an instruction on lanes of 32 bits, with zero for each register.
type opcode struct {
	name string
	bits uint32
}

// doubleLanes turns an opcode into the one for lanes of 64 bits.
const doubleLanes = 1 << 22

// A selector makes nodes whose Args are in Arm's order, and all in registers. One that computes has either an
// Op that Go knows, or its encoding in Imm and its text in Op, where D, N and M stand for the registers.
type selector struct{ *vector.Graph }

func (s selector) word(bits uint32, text string, args ...*node) *node {
	in := vector.Instruction{Op: text, Imm: uint64(bits), HasImm: true, Shape: "vv"}
	copy(in.Args[:], args)
	return s.Add(in)
}

func arrangement(t *desc.Type) string {
	if vector.IsWide(t) {
		return "2d"
	}
	return "4s"
}

// apply applies op to the lanes that hold a t.
func (s selector) apply(op opcode, t *desc.Type, args ...*node) *node {
	if vector.IsWide(t) {
		op.bits |= doubleLanes
	}
	operands := []string{"D.%[1]s", "N.%[1]s", "M.%[1]s"}[:1+len(args)]
	return s.word(op.bits, op.name+" "+fmt.Sprintf(strings.Join(operands, ", "), arrangement(t)), args...)
}

// named applies an instruction on bits that Go's assembler knows.
func (s selector) named(op string, args ...*node) *node {
	in := vector.Instruction{Op: op, Shape: "vvv"}
	copy(in.Args[:], args)
	return s.Add(in)
}

const blend = "VBSL"

func (s selector) Blend(mask, chosen, fallback *node) *node {
	return s.named(blend, mask, chosen, fallback)
}

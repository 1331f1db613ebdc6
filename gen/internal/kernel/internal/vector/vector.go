// Package vector compiles a kernel's intermediate form to vector assembly, for any CPU that has a [Target].
//
// One pass of the outer loop runs as many rows as a register has 32-bit lanes. Branches become
// masks and blends, which leaves a [Graph] of the instructions that a [Selector] chooses. The
// allocator gives them registers, and a [Printer] spells them.
package vector

import (
	"strconv"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Target is what differs between CPUs.
type Target struct {
	// Lanes is how many 32-bit values a register holds. It divides [form.Group].
	Lanes int
	// Scratch is the last vector register, which holds no value for long. The allocator hands out those below it.
	Scratch  int
	Selector func(*Graph) Selector
	Printer  func(*Plan) Printer
}

// A Selector chooses a CPU's instructions. An integer of under 32 bits is extended to fill its lane.
type Selector interface {
	// Float applies any operation on floats. One that has one operand ignores b.
	Float(op form.Op, t *desc.Type, a, b *Node) *Node
	// Integer applies Add, Sub, And, Or, Xor, AndNot, Eq or Gt to whole lanes,
	// or Mul, Abs, Min or Max to those of 32 bits. For the bitwise ones t may be a bool.
	Integer(op form.Op, t *desc.Type, a, b *Node) *Node
	// Shift applies Shl or Shr to whole lanes. An unsigned count may shift out every bit.
	Shift(op form.Op, t *desc.Type, a, count *Node) *Node
	// ShiftBy is Shift by a count from 1 to the width of a lane.
	ShiftBy(op form.Op, t *desc.Type, a *Node, count uint64) *Node
	// Blend returns chosen in the lanes of mask, and fallback, its last input, in the others.
	Blend(mask, chosen, fallback *Node) *Node

	// Widen extends lanes to 64 bits, and Pack keeps their low 32.
	Widen(a *Node, signed bool) Value
	Pack(a Value) *Node
	// Scale returns the 64-bit products of unsigned lanes and size.
	Scale(a *Node, size int) Value
	// Resize converts floats to the other size.
	Resize(a Value) Value
	// ToFloat converts integers of up to 32 bits.
	ToFloat(a *Node, from, to *desc.Type) Value
	// Truncate converts floats that are in the range of to, and in float64 if that is
	// uint32. For an int32, 1<<31 wraps around.
	Truncate(a Value, to *desc.Type) *Node
	// Saturate converts any floats to integers of up to 32 bits, as detmath.ToInt does.
	Saturate(a Value, from, to *desc.Type) *Node

	// Load, Store, Broadcast and Fetch take a bool for the number 0 or 1.
	Load(at Address, t *desc.Type) Value
	Store(at Address, t *desc.Type, v Value)
	// Broadcast reads one scalar into every lane.
	Broadcast(at Address, t *desc.Type) *Node
	Fetch(f Fetch) Value
	// Extend widens the first integers in a register, of under 32 bits each, to fill the lanes.
	Extend(a *Node, t *desc.Type) *Node
}

// A Printer spells the instructions of one function.
type Printer interface {
	// Instruction writes n, whose result goes to that register unless it is a store.
	Instruction(c *Code, n *Node, inputs []Place, result int)
	// Move copies a vector. One of the places is a register.
	Move(c *Code, from, to Place)
	// JumpIfNone jumps if no lane is set in the register mask.
	JumpIfNone(c *Code, mask int, label string)
	// BeginVisit and EndVisit write what comes before and after the body. They change no vector register.
	BeginVisit(c *Code, v Visit)
	EndVisit(c *Code, v Visit)
	// Function puts the loop over rows around a body, and returns the size of its frame too.
	Function(b *Body) (c Code, frame int)
}

// GroupShift turns a row into the index of its [form.Group].
const GroupShift = 3

var _ [form.Group]bool = [1 << GroupShift]bool{}

// A Visit is a loop over candidates, as a Printer needs it.
type Visit struct {
	*form.Visit
	// Slot is a place in the frame for the printer's own use.
	Slot int
	// Nested is set if the state of another Visit must survive this one.
	Nested bool
	// The labels are those of the body, of the step to the next range, and of the end.
	Head, Range, Done string
}

// Obstacle says why p cannot be vectorized, or returns "".
func Obstacle(p *form.Program) string {
	if len(p.Body) == 0 {
		return "it changes no field"
	}
	reason := ""
	form.Walk(p.Body, func(e *form.Expr) {
		if reason == "" {
			reason = obstacle(e)
		}
	}, nil)
	return reason
}

func obstacle(e *form.Expr) string {
	long := func(t *desc.Type) bool { return IsWide(t) && !IsFloat(t) }
	switch {
	case e.Op == form.Mul && long(e.Type):
		return "AVX2 and NEON cannot multiply 64-bit integers"
	case (e.Op == form.Div || e.Op == form.Rem) && long(e.Type):
		return "AVX2 and NEON cannot divide 64-bit integers"
	case e.Op == form.Convert && (long(e.Type) && IsFloat(e.Args[0].Type) || IsFloat(e.Type) && long(e.Args[0].Type)):
		return "AVX2 cannot convert between floats and 64-bit integers"
	default:
		return ""
	}
}

// IsWide reports whether t needs lanes of 64 bits.
func IsWide(t *desc.Type) bool { return t.Size == 8 }

// IsFloat reports whether t is float32 or float64.
func IsFloat(t *desc.Type) bool { return t.Kind == desc.KindFloat }

// IsSigned reports whether t is a signed integer.
func IsSigned(t *desc.Type) bool { return t.Kind == desc.KindInt }

// Params returns the parameters that follow cols, lo and hi: each of the
// program's Uniforms, as one lane holds it. Go computes them, so they may use
// what vector instructions lack.
func Params(p *form.Program) []*form.Var {
	var params []*form.Var
	for i, v := range p.Uniforms() {
		t := v.Type
		switch {
		case IsFloat(t):
		case IsWide(t):
			t = form.Uint64
		case IsSigned(t) || t == form.Bool:
			t = form.Int32
		default:
			t = form.Uint32
		}
		params = append(params, &form.Var{Name: "u" + strconv.Itoa(i), Type: t})
	}
	return params
}

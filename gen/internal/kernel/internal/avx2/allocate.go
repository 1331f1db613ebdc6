package avx2

import (
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// scratch is the last of the 16 registers of AVX2. It holds no value for long.
const scratch = 15

var ymm = [...]reg.VecPhysical{
	reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
	reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
}

// registers says which value each vector register holds.
type registers [scratch]*node

func (r *registers) find(n *node) int { return slices.Index(r[:], n) }

// An allocator writes the body of the loop. When it runs out of registers, it
// evicts the value that is needed last.
type allocator struct {
	*plan
	code
	frame *frame
	// held is the state of the registers, of which the first pinned keep an invariant throughout.
	held   registers
	pinned int
	// peak is the most registers that were in use at once.
	peak int
	at   int
	// saved is true for the values that have a copy in the frame.
	saved map[*node]bool
	skips []skip
	joins int
	// detours holds the code that runs in place of skipped branches.
	detours code
}

func allocate(p *plan, f *frame, pinned int) *allocator {
	a := &allocator{plan: p, frame: f, pinned: pinned, saved: map[*node]bool{}}
	copy(a.held[:], p.invariants[:pinned])
	for a.at = range p.nodes {
		switch n := p.nodes[a.at]; {
		case p.folded[n]:
		case n.role == roleJoin:
			a.join()
		case n.role == roleGuard || n.role == roleSkip:
			a.branch(n)
		default:
			a.instruction(n)
		}
		if len(a.skips) == 0 {
			f.recycle()
		}
	}
	return a
}

func sized(register int, letter byte) operand.Op {
	if letter == 'x' || letter == 'X' {
		return ymm[register].AsX()
	}
	return ymm[register]
}

func (a *allocator) instruction(n *node) {
	var operands []operand.Op
	if n.hasImm {
		operands = append(operands, operand.U8(n.imm))
	}
	inputs := a.operands(n)
	if n.role == roleLoad {
		operands = append(operands, a.frame.cell(&a.code, n.address))
	}
	operands = append(operands, inputs...)
	reusable := a.release(n)
	if n.role == roleStore {
		operands = append(operands, a.frame.cell(&a.code, n.address))
	} else {
		if reusable < 0 {
			reusable = a.free(nil)
		}
		a.held[reusable] = n
		operands = append(operands, sized(reusable, n.shape[len(n.shape)-1]))
	}
	a.emit(n.op, operands...)
}

// operands brings the inputs of n to where it can read them.
func (a *allocator) operands(n *node) []operand.Op {
	inputs := n.inputs()
	for i, arg := range inputs {
		if inMemory := n.shape[i] == 'X' || n.shape[i] == 'Y'; !inMemory && a.held.find(arg) < 0 {
			r := a.free(inputs)
			a.emit(wholeVector, a.frame.home(arg), ymm[r])
			a.held[r] = arg
		}
	}
	operands := make([]operand.Op, len(inputs))
	for i, arg := range inputs {
		switch r := a.held.find(arg); {
		case r >= 0:
			operands[i] = sized(r, n.shape[i])
		case a.folded[arg]:
			operands[i] = a.frame.cell(&a.code, arg.address)
		default:
			operands[i] = a.frame.home(arg)
		}
	}
	return operands
}

// release forgets the inputs that n is the last to read. It returns the register
// of the last of them, or -1: a blend that lands on its fallback needs no detour.
func (a *allocator) release(n *node) int {
	freed := -1
	for _, arg := range n.inputs() {
		if a.nextUse(arg, a.at) >= 0 {
			continue
		}
		if r := a.held.find(arg); r >= a.pinned {
			a.held[r], freed = nil, r
		}
		if a.saved[arg] {
			delete(a.saved, arg)
			a.frame.retire(arg)
		}
	}
	return freed
}

// free returns an empty register, having evicted a value that is not in keep if it must.
func (a *allocator) free(keep []*node) int {
	victim, latest := -1, -1
	for r := a.pinned; r < scratch; r++ {
		n := a.held[r]
		if n == nil {
			a.peak = max(a.peak, r+1)
			return r
		}
		if next := a.nextUse(n, a.at); next > latest && !slices.Contains(keep, n) {
			victim, latest = r, next
		}
	}
	if n := a.held[victim]; !n.invariant() && !a.saved[n] {
		a.emit(wholeVector, ymm[victim], a.frame.home(n))
		a.saved[n] = true
	}
	a.held[victim] = nil
	return victim
}

// code is a run of assembly.
type code struct {
	lines []ir.Node
	// based is the column that the address register points into, if known.
	based *address
}

func (c *code) emit(op string, operands ...operand.Op) *ir.Instruction {
	in := &ir.Instruction{Opcode: op, Operands: operands}
	c.lines = append(c.lines, in)
	return in
}

func (c *code) label(name string) {
	c.lines, c.based = append(c.lines, ir.Label(name)), nil
}

package avx2

import (
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorSize = 32

// The general registers. BP, R14 and R15 are left to Go.
var (
	addressRegister = reg.RAX
	rowRegister     = reg.RCX
	endRegister     = reg.RDX
	colsRegister    = reg.RSI
	frameRegister   = reg.RDI
	baseRegisters   = []reg.Register{reg.RBX, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13}
)

// A frame knows where everything is in memory: columns, constants and the stack.
type frame struct {
	// columns have their pointers in baseRegisters. The others' are read at each use.
	columns []int
	pool    *ir.Global
	// slots numbers the constants within the pool, and other values within the stack.
	slots map[*node]int
	size  int
	// A retired slot is not yet spare, because a detour may still read it.
	retired, spare []int
}

func newFrame(name string, p *plan) *frame {
	f := &frame{columns: p.columns[:min(len(p.columns), len(baseRegisters))], slots: map[*node]int{}}
	f.pool = ir.NewStaticGlobal(name + "Constants")
	f.pool.Attributes = attr.RODATA | attr.NOPTR
	return f
}

// home returns the memory that holds n when no register does.
func (f *frame) home(n *node) operand.Mem {
	slot, ok := f.slots[n]
	switch last := len(f.spare) - 1; {
	case ok:
	case n.role == roleConstant:
		slot = f.pool.Size / vectorSize
		for range vectorSize / 8 {
			f.pool.Append(operand.U64(n.imm))
		}
	case n.role != roleUniform && last >= 0: // a uniform needs its slot in every pass
		slot, f.spare = f.spare[last], f.spare[:last]
	default:
		slot = f.size
		f.size++
	}
	f.slots[n] = slot
	if n.role == roleConstant {
		return f.pool.Base().Offset(slot * vectorSize)
	}
	return operand.Mem{Base: frameRegister, Disp: slot * vectorSize}
}

func (f *frame) retire(n *node) { f.retired = append(f.retired, f.slots[n]) }

func (f *frame) recycle() { f.spare, f.retired = append(f.spare, f.retired...), nil }

func pointerTo(column int) operand.Mem { return operand.Mem{Base: colsRegister, Disp: 8 * column} }

// cell returns the operand for an address, after adding to c what it needs.
func (f *frame) cell(c *code, at address) operand.Mem {
	cell := operand.Mem{Base: addressRegister, Disp: at.offset}
	if at.scalable() {
		cell.Index, cell.Scale = rowRegister, uint8(at.stride)
	}
	switch i := slices.Index(f.columns, at.column); {
	case i >= 0:
		cell.Base = baseRegisters[i]
		return cell
	case c.based != nil && c.based.column == at.column:
	case at.scalable():
		c.emit("MOVQ", pointerTo(at.column), addressRegister)
	default:
		c.emit("IMUL3Q", operand.U32(at.stride), rowRegister, addressRegister)
		c.emit("ADDQ", pointerTo(at.column), addressRegister)
	}
	c.based = &at
	return cell
}

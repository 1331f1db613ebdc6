package avx2

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

const (
	vectorSize = 32
	// scratch is the last of the 16 registers of AVX2.
	scratch = 15
)

// The general registers. BP, R14 and R15 are left to Go.
const (
	addressRegister = "AX"
	rowRegister     = "CX"
	endRegister     = "DX"
	colsRegister    = "SI"
	frameRegister   = "DI"
	// candidateRegister is the last of baseRegisters, in a function that has a Visit.
	candidateRegister = "R13"
)

var baseRegisters = []string{"BX", "R8", "R9", "R10", "R11", "R12", candidateRegister}

type printer struct {
	plan *vector.Plan
	// columns have their pointers in baseRegisters. The others' are read at each use.
	columns []int
}

func newPrinter(plan *vector.Plan) vector.Printer {
	room := len(baseRegisters)
	if plan.HasVisit() {
		room--
	}
	columns := plan.Columns(func(n *node) bool { return scalable(n.Address) })
	return &printer{plan, columns[:min(len(columns), room)]}
}

// scalable reports whether one operand can multiply the row by the stride.
func scalable(at vector.Address) bool { return sizeLetter[at.Stride] != "" }

func immediate[T int | uint64](n T) string { return fmt.Sprintf("$%d", n) }

// memory spells an offset from a register.
func memory(offset int, base string) string {
	if offset == 0 {
		return "(" + base + ")"
	}
	return fmt.Sprintf("%d(%s)", offset, base)
}

func indexed(offset int, base, index string, scale int) string {
	return fmt.Sprintf("%s(%s*%d)", memory(offset, base), index, scale)
}

func pointerTo(column int) string { return memory(8*column, colsRegister) }

// sized spells a vector register for a letter of a Shape.
func sized(register int, letter byte) string {
	if letter == 'x' || letter == 'X' {
		return "X" + strconv.Itoa(register)
	}
	return "Y" + strconv.Itoa(register)
}

// base returns a register that points at a column, after adding to c what that needs.
func (p *printer) base(c *vector.Code, column int) string {
	if i := slices.Index(p.columns, column); i >= 0 {
		return baseRegisters[i]
	}
	if start := (vector.Address{Column: column}); c.Based == nil || *c.Based != start {
		c.Emit("MOVQ", pointerTo(column), addressRegister)
		c.Based = &start
	}
	return addressRegister
}

// cell returns the operand for an address, after adding to c what it needs.
func (p *printer) cell(c *vector.Code, at vector.Address) string {
	index := rowRegister
	if at.Visit != nil {
		index = candidateRegister
	}
	if scalable(at) {
		return indexed(at.Offset, p.base(c, at.Column), index, at.Stride)
	}
	row := at
	row.Offset = 0
	if c.Based == nil || *c.Based != row {
		c.Emit("IMUL3Q", immediate(at.Stride), index, addressRegister)
		c.Emit("ADDQ", pointerTo(at.Column), addressRegister)
		c.Based = &row
	}
	return memory(at.Offset, addressRegister)
}

func (p *printer) operand(c *vector.Code, place vector.Place, letter byte) string {
	switch place.Kind {
	case vector.InRegister:
		return sized(place.Index, letter)
	case vector.InFrame:
		return memory(place.Index*vectorSize, frameRegister)
	case vector.InPool:
		return fmt.Sprintf("%s+%d(SB)", vector.Pool, place.Index*vectorSize)
	default:
		return p.cell(c, place.Address)
	}
}

func (p *printer) Move(c *vector.Code, from, to vector.Place) {
	c.Emit(wholeVector, p.operand(c, from, 'y'), p.operand(c, to, 'y'))
}

func (p *printer) JumpIfNone(c *vector.Code, mask int, label string) {
	c.Emit("VTESTPS", sized(mask, 'y'), sized(mask, 'y'))
	c.Emit("JEQ", label)
}

func (p *printer) Instruction(c *vector.Code, n *node, inputs []vector.Place, result int) {
	x, y := sized(result, 'x'), sized(result, 'y')
	switch n.Role {
	case vector.RoleParam:
		c.Emit(broadcast(int(n.Imm)), n.Op, y)
	case vector.RolePointer:
		c.Emit("VPBROADCASTQ", pointerTo(n.Address.Column), y)
	case vector.RoleZeros:
		c.Emit("LEAQ", p.operand(c, inputs[0], 'y'), addressRegister)
		c.Emit("VMOVQ", addressRegister, x)
		c.Emit("VPBROADCASTQ", x, y)
	case vector.RoleRow:
		c.Emit("VMOVD", rowRegister, x)
		c.Emit("VPBROADCASTD", x, y)
	case vector.RoleCandidate:
		c.Emit("VMOVD", candidateRegister, x)
		c.Emit("VPBROADCASTD", x, y)
	default:
		p.selected(c, n, inputs, result)
	}
}

// selected writes an instruction that the selector chose.
func (p *printer) selected(c *vector.Code, n *node, inputs []vector.Place, result int) {
	var operands []string
	for i, place := range inputs {
		operands = append(operands, p.operand(c, place, n.Shape[i]))
	}
	if n.Role == vector.RoleStore {
		operands = append(operands, p.cell(c, n.Address))
	} else {
		operands = append(operands, sized(result, n.Shape[len(inputs)]))
	}
	switch {
	case n.Role == vector.RoleLoad:
		operands = slices.Insert(operands, 0, p.cell(c, n.Address))
	case n.Early:
		p.prepareGather(c, n, operands)
	case n.Role == vector.RoleFetch:
		c.Emit("VPEXTRQ", immediate(n.Imm%2), operands[0], addressRegister)
		operands[0], c.Based = memory(0, addressRegister), nil
	}
	if n.HasImm {
		operands = slices.Insert(operands, 0, immediate(n.Imm))
	}
	c.Emit(n.Op, operands...)
}

// prepareGather turns the operands mask, index and result into those of a gather,
// which clears its mask, and leaves the other lanes of its result as they were.
func (p *printer) prepareGather(c *vector.Code, n *node, operands []string) {
	mask, base := sized(scratch, n.Shape[0]), addressRegister
	c.Emit(wholeVector, operands[0], mask)
	c.Emit("VPXOR", operands[2], operands[2], operands[2])
	if n.Role == vector.RoleGather {
		base = p.base(c, n.Address.Column)
	} else {
		c.Emit("XORL", base, base)
		c.Based = nil
	}
	operands[0], operands[1] = mask, indexed(n.Address.Offset, base, operands[1], n.Address.Stride)
}

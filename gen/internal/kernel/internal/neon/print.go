package neon

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

const (
	vectorSize = 16
	// scratch is the last of the 32 vector registers.
	scratch = 31
)

// A general is a general register. R16 to R18 and those from R27 on belong to the linker, the system and Go.
type general uint32

const (
	colsRegister general = iota
	rowRegister
	endRegister
	addressRegister
	strideRegister
	poolRegister
	candidateRegister
	rangeEndRegister
	nextRangeRegister
	// The next four hold the bytes from the start of a column to the pass's first row, for rows
	// of 2, 4 and 8 bytes, and to its third row for those of 8.
	offset2Register
	offset4Register
	offset8Register
	offset8UpperRegister
)

var baseRegisters = []general{13, 14, 15, 19, 20, 21, 22, 23, 24, 25, 26}

func (r general) String() string { return fmt.Sprintf("R%d", uint32(r)) }

// at spells the memory at an offset from r.
func (r general) at(offset int) string {
	if offset == 0 {
		return "(" + r.String() + ")"
	}
	return fmt.Sprintf("%d(%s)", offset, r)
}

func pointerTo(column int) string { return colsRegister.at(8 * column) }

// inFrame spells a byte of a slot. The return address lies below the first.
func inFrame(slot, offset int) string { return fmt.Sprintf("%d(RSP)", (1+slot)*vectorSize+offset) }

func immediate(n int) string { return "$" + strconv.Itoa(n) }

// sizeLetter is how Go spells the size of a lane.
var sizeLetter = map[int]string{1: "B", 2: "H", 4: "S", 8: "D"}

// whole spells a register of scalars of that size, and lane one of them.
func whole(register, size int) string {
	return fmt.Sprintf("V%d.%s%d", register, sizeLetter[size], vectorSize/size)
}

func lane(register, size, i int) string {
	return fmt.Sprintf("V%d.%s[%d]", register, sizeLetter[size], i)
}

// emit adds an instruction whose operands are strings and general registers.
func emit(c *vector.Code, op string, operands ...any) {
	var spelt []string
	for _, operand := range operands {
		spelt = append(spelt, fmt.Sprint(operand))
	}
	c.Emit(op, spelt...)
}

// word adds an instruction by its encoding, in which the registers d, n and m are still zero.
func word(c *vector.Code, bits, d, n, m uint32, text string) {
	c.Emit("WORD", fmt.Sprintf("$0x%08x // %s", bits|d|n<<5|m<<16, text))
}

// compute is word for vector registers, which text calls D, N and M.
func compute(c *vector.Code, bits uint32, text string, d, n, m int) {
	names := strings.NewReplacer("D", "v"+strconv.Itoa(d), "N", "v"+strconv.Itoa(n), "M", "v"+strconv.Itoa(m))
	word(c, bits, uint32(d), uint32(n), uint32(m), names.Replace(text))
}

type printer struct {
	// columns have their pointers in baseRegisters. The others' are read at each use.
	columns []int
	// offsets and pool say which of those registers the code so far needs.
	offsets []general
	pool    bool
}

func newPrinter(plan *vector.Plan) vector.Printer {
	columns := plan.Columns(func(*node) bool { return true })
	return &printer{columns: columns[:min(len(columns), len(baseRegisters))]}
}

func (p *printer) operand(place vector.Place) string {
	switch place.Kind {
	case vector.InRegister:
		return "F" + strconv.Itoa(place.Index)
	case vector.InFrame:
		return inFrame(place.Index, 0)
	default:
		p.pool = true
		return poolRegister.at(place.Index * vectorSize)
	}
}

func (p *printer) Move(c *vector.Code, from, to vector.Place) {
	if from.Kind == vector.InRegister && to.Kind == vector.InRegister {
		c.Emit("VMOV", whole(from.Index, 1), whole(to.Index, 1))
	} else {
		c.Emit("FMOVQ", p.operand(from), p.operand(to))
	}
}

func (p *printer) JumpIfNone(c *vector.Code, mask int, label string) {
	compute(c, 0x6ea0a400, "umaxp D.4s, N.4s, M.4s", scratch, mask, mask)
	emit(c, "VMOV", lane(scratch, 8, 0), addressRegister)
	emit(c, "CBZ", addressRegister, label)
}

func (p *printer) Instruction(c *vector.Code, n *node, inputs []vector.Place, result int) {
	var in [3]int
	for i, place := range inputs {
		in[i] = place.Index
	}
	switch size := int(n.Imm); n.Role {
	case vector.RoleParam:
		emit(c, map[int]string{4: "MOVWU", 8: "MOVD"}[size], n.Op, addressRegister)
		emit(c, "VDUP", addressRegister, whole(result, size))
	case vector.RolePointer:
		emit(c, "MOVD", pointerTo(n.Address.Column), addressRegister)
		emit(c, "VDUP", addressRegister, whole(result, 8))
	case vector.RoleZeros:
		emit(c, "MOVD", fmt.Sprintf("$%s+%d(SB)", vector.Pool, in[0]*vectorSize), addressRegister)
		emit(c, "VDUP", addressRegister, whole(result, 8))
	case vector.RoleRow:
		emit(c, "VDUP", rowRegister, whole(result, 4))
	case vector.RoleCandidate:
		emit(c, "VDUP", candidateRegister, whole(result, 4))
	case vector.RoleLoad:
		p.access(c, n, result)
	case vector.RoleStore:
		p.access(c, n, in[0])
	case vector.RoleFetch:
		for i := range perRegister(size) {
			emit(c, "VMOV", lane(in[i/2], 8, i%2), addressRegister)
			emit(c, "VLD1", addressRegister.at(0), lane(result, size, i))
		}
	default:
		selected(c, n, in, result)
	}
}

// selected writes an instruction that computes.
func selected(c *vector.Code, n *node, in [3]int, result int) {
	named := func(op string, n, m int) { c.Emit(op, whole(m, 1), whole(n, 1), whole(result, 1)) }
	// A blend overwrites one of its inputs, and has a form for each.
	switch mask, chosen, fallback := in[0], in[1], in[2]; {
	case n.HasImm:
		compute(c, uint32(n.Imm), n.Op, result, in[0], in[1])
	case n.Op != blend:
		named(n.Op, in[0], in[1])
	case result == fallback:
		named("VBIT", chosen, mask)
	case result == chosen:
		named("VBIF", fallback, mask)
	default:
		if result != mask {
			c.Emit("VMOV", whole(mask, 1), whole(result, 1))
		}
		named(blend, chosen, fallback)
	}
}

// base returns a register that points at a column, after adding to c what that needs.
func (p *printer) base(c *vector.Code, column int) general {
	if i := slices.Index(p.columns, column); i >= 0 {
		return baseRegisters[i]
	}
	emit(c, "MOVD", pointerTo(column), addressRegister)
	return addressRegister
}

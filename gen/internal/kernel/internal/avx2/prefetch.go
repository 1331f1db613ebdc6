package avx2

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

const (
	aheadLabel = "ahead"
	rowsLabel  = "rows"

	// cachedRows is about how many rows a second-level cache holds. Beyond them a kernel waits
	// for memory, since the processor's own prefetcher stops at each page and follows few columns.
	cachedRows = 24 << 10
	aheadBytes = 2048
)

// prefetch begins the loop with a jump that small tables never take, and returns
// the code that it leads to, which asks for later rows. A prefetch cannot fault.
func (a *allocator) prefetch(c *code) (ahead code) {
	var columns []int
	ahead.label(aheadLabel)
	for _, n := range a.nodes {
		at := n.address
		if (n.role == roleLoad || n.role == roleStore) && at.scalable() && at.stride >= 4 && !slices.Contains(columns, at.column) {
			columns, at.offset = append(columns, at.column), aheadBytes
			ahead.emit("PREFETCHT0", a.frame.cell(&ahead, at))
		}
	}
	if len(columns) == 0 {
		return code{}
	}
	ahead.emit("JMP", operand.LabelRef(rowsLabel))
	c.emit("CMPQ", endRegister, operand.U32(cachedRows))
	c.emit("JGT", operand.LabelRef(aheadLabel))
	c.label(rowsLabel)
	return ahead
}

package avx2

import (
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

const (
	// cachedRows is about how many rows a second-level cache holds. Beyond them a kernel waits
	// for memory, since the processor's own prefetcher stops at each page and follows few columns.
	cachedRows = 24 << 10
	aheadBytes = 2048
)

func (p *printer) Function(b *vector.Body) (c vector.Code, frame int) {
	c.Emit("MOVQ", "cols+0(FP)", colsRegister)
	c.Emit("MOVQ", "lo+8(FP)", rowRegister)
	c.Emit("MOVQ", "hi+16(FP)", endRegister)
	for i, column := range p.columns {
		c.Emit("MOVQ", pointerTo(column), baseRegisters[i])
	}
	if b.Slots > 0 { // Go aligns the stack to 8 bytes only
		c.Emit("LEAQ", memory(vectorSize-1, "SP"), frameRegister)
		c.Emit("ANDQ", immediate(-vectorSize), frameRegister)
		frame = (b.Slots + 1) * vectorSize
	}
	c.Append(b.Setup)
	c.Emit("PCALIGN", "$32")
	c.Label("loop")
	ahead := p.prefetch(&c)
	c.Append(b.Rows)
	c.Label(vector.Next)
	c.Emit("ADDQ", immediate(lanes), rowRegister)
	c.Emit("CMPQ", rowRegister, endRegister)
	c.Emit("JLT", "loop")
	c.Emit("VZEROUPPER")
	c.Emit("RET")
	c.Append(ahead)
	c.Append(b.Detours)
	return c, frame
}

// prefetch begins the loop with a jump that small tables never take, and returns
// the code that it leads to, which asks for later rows. A prefetch cannot fault.
func (p *printer) prefetch(c *vector.Code) (ahead vector.Code) {
	var columns []int
	ahead.Label("ahead")
	for _, n := range p.plan.Nodes {
		at := n.Address
		inRow := (n.Role == vector.RoleLoad || n.Role == vector.RoleStore) && at.Visit == nil
		if inRow && scalable(at) && at.Stride >= 4 && !slices.Contains(columns, at.Column) {
			columns, at.Offset = append(columns, at.Column), aheadBytes
			ahead.Emit("PREFETCHT0", p.cell(&ahead, at))
		}
	}
	if len(columns) == 0 {
		return vector.Code{}
	}
	ahead.Emit("JMP", "rows")
	c.Emit("CMPQ", endRegister, immediate(cachedRows))
	c.Emit("JGT", "ahead")
	c.Label("rows")
	return ahead
}

// visitState returns where a Visit keeps the address of its next range,
// the end of this one, and the candidate of the Visit around it.
func visitState(v vector.Visit) (next, end, outer string) {
	at := v.Slot * vectorSize
	return memory(at, frameRegister), memory(at+8, frameRegister), memory(at+16, frameRegister)
}

func (p *printer) BeginVisit(c *vector.Code, v vector.Visit) {
	next, _, outer := visitState(v)
	if v.Nested {
		c.Emit("MOVQ", candidateRegister, outer)
	}
	c.Emit("MOVQ", rowRegister, candidateRegister)
	c.Emit("SHRQ", immediate(vector.GroupShift), candidateRegister)
	c.Emit("MOVQ", pointerTo(v.Firsts), addressRegister)
	c.Emit("MOVL", indexed(0, addressRegister, candidateRegister, form.Int32.Size), addressRegister)
	c.Emit("SHLQ", "$2", addressRegister)
	c.Emit("ADDQ", pointerTo(v.Ranges), addressRegister)
	c.Emit("MOVQ", addressRegister, next)
	c.Emit("JMP", v.Range)
	c.Emit("PCALIGN", "$32")
	c.Label(v.Head)
}

func (p *printer) EndVisit(c *vector.Code, v vector.Visit) {
	next, end, outer := visitState(v)
	c.Emit("INCL", candidateRegister)
	c.Emit("CMPL", candidateRegister, end)
	c.Emit("JLT", v.Head)
	c.Label(v.Range)
	c.Emit("MOVQ", next, addressRegister)
	c.Emit("ADDQ", "$8", next)
	c.Emit("MOVL", memory(0, addressRegister), candidateRegister)
	c.Emit("MOVL", memory(4, addressRegister), addressRegister)
	c.Emit("MOVL", addressRegister, end)
	c.Emit("TESTL", addressRegister, addressRegister)
	c.Emit("JNE", v.Head)
	c.Label(v.Done)
	if v.Nested {
		c.Emit("MOVQ", outer, candidateRegister)
	}
}

package neon

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

func (p *printer) Function(b *vector.Body) (c vector.Code, frame int) {
	emit(&c, "MOVD", "cols+0(FP)", colsRegister)
	emit(&c, "MOVD", "lo+8(FP)", rowRegister)
	emit(&c, "MOVD", "hi+16(FP)", endRegister)
	for i, column := range p.columns {
		emit(&c, "MOVD", pointerTo(column), baseRegisters[i])
	}
	if p.pool {
		emit(&c, "MOVD", "$"+vector.Pool+"(SB)", poolRegister)
	}
	if b.Slots > 0 {
		frame = (1 + b.Slots) * vectorSize
	}
	c.Append(b.Setup)
	c.Label("loop")
	for i, r := range []general{offset2Register, offset4Register, offset8Register} {
		if slices.Contains(p.offsets, r) {
			emit(&c, "LSL", immediate(1+i), rowRegister, r)
		}
	}
	if slices.Contains(p.offsets, offset8UpperRegister) {
		emit(&c, "ADD", immediate(vectorSize), offset8Register, offset8UpperRegister)
	}
	c.Append(b.Rows)
	c.Label(vector.Next)
	emit(&c, "ADD", immediate(lanes), rowRegister)
	emit(&c, "CMP", endRegister, rowRegister)
	emit(&c, "BLT", "loop")
	emit(&c, "RET")
	c.Append(b.Detours)
	return c, frame
}

func (p *printer) BeginVisit(c *vector.Code, v vector.Visit) {
	if v.Nested {
		emit(c, "MOVD", nextRangeRegister, inFrame(v.Slot, 0))
		emit(c, "MOVW", candidateRegister, inFrame(v.Slot, 8))
		emit(c, "MOVW", rangeEndRegister, inFrame(v.Slot, 12))
	}
	emit(c, "LSR", immediate(vector.GroupShift), rowRegister, candidateRegister)
	emit(c, "MOVD", pointerTo(v.Firsts), addressRegister)
	emit(c, "MOVWU", fmt.Sprintf("(%s)(%s<<2)", addressRegister, candidateRegister), addressRegister)
	emit(c, "MOVD", pointerTo(v.Ranges), nextRangeRegister)
	emit(c, "ADD", addressRegister.String()+"<<2", nextRangeRegister, nextRangeRegister)
	emit(c, "JMP", v.Range)
	c.Label(v.Head)
}

func (p *printer) EndVisit(c *vector.Code, v vector.Visit) {
	emit(c, "ADD", "$1", candidateRegister)
	emit(c, "CMP", rangeEndRegister, candidateRegister)
	emit(c, "BLT", v.Head)
	c.Label(v.Range)
	emit(c, "LDPW.P", nextRangeRegister.at(8), fmt.Sprintf("(%s, %s)", candidateRegister, rangeEndRegister))
	emit(c, "CBNZ", rangeEndRegister, v.Head)
	c.Label(v.Done)
	if v.Nested {
		emit(c, "MOVD", inFrame(v.Slot, 0), nextRangeRegister)
		emit(c, "MOVWU", inFrame(v.Slot, 8), candidateRegister)
		emit(c, "MOVWU", inFrame(v.Slot, 12), rangeEndRegister)
	}
}

package neon

import (
	"fmt"
	"math/bits"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

// stores has, by the bytes that it writes, the instruction that stores a register
// at the sum of two others, and that register's letter.
var stores = map[int]opcode{4: {"s", 0xbc206800}, 8: {"d", 0xfc206800}, 16: {"q", 0x3ca06800}}

// loadBit turns one of the stores into a load.
const loadBit = 1 << 22

// access writes a load to, or a store from, a vector register.
func (p *printer) access(c *vector.Code, n *node, register int) {
	at, size, store := n.Address, int(n.Imm), n.Role == vector.RoleStore
	base := p.base(c, at.Column)
	switch {
	case at.Visit != nil:
		locate(c, base, candidateRegister, at)
		emit(c, "VLD1R", addressRegister.at(0), "["+whole(register, size)+"]")
	case at.Stride == size:
		op, name := stores[size*perRegister(size)], "str"
		if !store {
			op.bits, name = op.bits|loadBit, "ldr"
		}
		offset := p.offset(at)
		word(c, op.bits, uint32(register), uint32(base), uint32(offset), fmt.Sprintf("%s %s%d, [x%d,x%d]", name, op.name, register, base, offset))
	default:
		if !locate(c, base, rowRegister, at) {
			emit(c, "MOVD", immediate(at.Stride), strideRegister)
		}
		stepping := addressRegister.at(0) + strideRegister.at(0)
		for i := range perRegister(size) {
			if store {
				c.Emit("VST1.P", lane(register, size, i), stepping)
			} else {
				c.Emit("VLD1.P", stepping, lane(register, size, i))
			}
		}
	}
}

// locate puts an address in the address register, and reports whether that left the stride in its own.
func locate(c *vector.Code, base, index general, at vector.Address) (hasStride bool) {
	hasStride = bits.OnesCount(uint(at.Stride)) != 1
	if hasStride {
		emit(c, "MOVD", immediate(at.Stride), strideRegister)
		emit(c, "MADD", strideRegister, base, index, addressRegister)
	} else {
		emit(c, "ADD", fmt.Sprintf("%s<<%d", index, bits.TrailingZeros(uint(at.Stride))), base, addressRegister)
	}
	if at.Offset != 0 {
		emit(c, "ADD", immediate(at.Offset), addressRegister)
	}
	return hasStride
}

// offset returns the register that holds the distance of an address from the start of its column of scalars.
func (p *printer) offset(at vector.Address) general {
	if at.Stride == 1 {
		return rowRegister
	}
	r := offset2Register + general(bits.TrailingZeros(uint(at.Stride))-1)
	if at.Offset != 0 {
		p.offsets, r = append(p.offsets, r), offset8UpperRegister
	}
	p.offsets = append(p.offsets, r)
	return r
}

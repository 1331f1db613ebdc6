package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const wholeVector = "VMOVUPS"

// sizeLetter is how mnemonics spell a size in bytes.
var sizeLetter = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}

func (s selector) read(op, shape string, at vector.Address) *node {
	return s.Add(vector.Instruction{Role: vector.RoleLoad, Op: op, Shape: shape, Address: at, Foldable: op == wholeVector})
}

func (s selector) write(op, shape string, n *node, at vector.Address) {
	s.Effect(vector.Instruction{Role: vector.RoleStore, Op: op, Args: [3]*node{n}, Shape: shape, Address: at})
}

func (s selector) Load(at vector.Address, t *desc.Type) value {
	size := t.Size
	switch {
	case size < 4 && at.Stride == size:
		return value{s.read(extension(t), "y", at)}
	case size < 4:
		return value{s.Extend(s.collect(at, size, lanes), t)}
	}
	result := make(value, size/4)
	for i := range result {
		first, perHalf := at.Row(i*lanes/2), 16/size
		if at.Stride == size {
			result[i] = s.read(wholeVector, "y", first)
		} else {
			result[i] = s.joinHalves(s.collect(first, size, perHalf), s.collect(first.Row(perHalf), size, perHalf))
		}
	}
	return result
}

func (s selector) Broadcast(at vector.Address, t *desc.Type) *node {
	if t.Size < 4 {
		return s.Extend(s.read("VPBROADCAST"+sizeLetter[t.Size], "x", at), t)
	}
	return s.read(broadcast(t.Size), "y", at)
}

func broadcast(size int) string {
	if size == 8 {
		return "VBROADCASTSD"
	}
	return "VBROADCASTSS"
}

// collect reads a scalar from some rows into the lower half of a
// register. VPGATHERDD is no faster, and has no form for bytes.
func (s selector) collect(at vector.Address, size, rows int) *node {
	n := s.Constant32(0)
	for i := range rows {
		n = s.Add(vector.Instruction{
			Role: vector.RoleLoad, Op: "VPINSR" + sizeLetter[size], Imm: uint64(i), HasImm: true,
			Args: [3]*node{n}, Shape: "xx", Address: at.Row(i),
		})
	}
	return n
}

func (s selector) scatter(n *node, at vector.Address, size, rows int) {
	for i := range rows {
		s.Effect(vector.Instruction{
			Role: vector.RoleStore, Op: "VPEXTR" + sizeLetter[size], Imm: uint64(i), HasImm: true,
			Args: [3]*node{n}, Shape: "x", Address: at.Row(i),
		})
	}
}

func (s selector) Store(at vector.Address, t *desc.Type, v value) {
	size := t.Size
	if size >= 4 {
		for i, n := range v {
			first, perHalf := at.Row(i*lanes/2), 16/size
			if at.Stride == size {
				s.write(wholeVector, "y", n, first)
			} else {
				s.scatter(n, first, size, perHalf)
				s.scatter(s.upperHalf(n), first.Row(perHalf), size, perHalf)
			}
		}
		return
	}
	pack, move := "VPACKUS", "VMOVDQU" // every lane is in range, so nothing saturates
	if vector.IsSigned(t) {
		pack = "VPACKSS"
	}
	n := s.op(pack+"DW", "Xxx", s.upperHalf(v[0]), v[0])
	if size == 1 {
		n, move = s.op(pack+"WB", "Xxx", n, n), "VMOVQ"
	}
	if at.Stride == size {
		s.write(move, "x", n, at)
	} else {
		s.scatter(n, at, size, lanes)
	}
}

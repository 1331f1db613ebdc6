package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const wholeVector = "VMOVUPS"

// sizeLetter is how mnemonics spell a size in bytes.
var sizeLetter = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}

// layout returns the size and alignment of t on amd64, whatever the generator runs on.
func layout(t *desc.Type) (size, align int) {
	switch t.Kind {
	case desc.KindEntity:
		return 8, 4
	case desc.KindStruct:
		size, align = offsetOf(t.Record, nil)
	case desc.KindArray, desc.KindList, desc.KindString:
		size, align = layout(t.Elem)
		if size *= t.Len; t.Kind != desc.KindArray {
			size, align = size+alignUp(2, align), max(align, 2)
		}
	default:
		return t.Size, t.Size
	}
	return alignUp(size, align), align
}

// offsetOf returns where field starts or, for nil, where the last one ends,
// and the greatest alignment up to there.
func offsetOf(r *desc.Record, field *desc.Field) (offset, greatest int) {
	greatest = 1
	for _, f := range r.Fields {
		size, align := layout(f.Type)
		offset, greatest = alignUp(offset, align), max(greatest, align)
		if f == field {
			break
		}
		offset += size
	}
	return offset, greatest
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }

func locate(v *form.Var) address {
	at, t := address{column: v.Source.Index}, v.Source.Type
	at.stride, _ = layout(t)
	for _, step := range v.Path {
		if step.Field != nil {
			offset, _ := offsetOf(t.Record, step.Field)
			at.offset, t = at.offset+offset, step.Field.Type
		} else {
			size, _ := layout(t.Elem)
			at.offset, t = at.offset+size*step.Index, t.Elem
		}
	}
	return at
}

// row returns the address of the same scalar n rows on.
func (a address) row(n int) address { return address{a.column, a.stride, a.offset + n*a.stride} }

func (g *graph) read(op, shape string, at address) *node {
	return g.add(instruction{role: roleLoad, op: op, shape: shape, address: at})
}

func (g *graph) write(op, shape string, n *node, at address) {
	g.effect(instruction{role: roleStore, op: op, args: [3]*node{n}, shape: shape, address: at})
}

// load returns the field v as it is in memory.
func (g *graph) load(v *form.Var) vector {
	at, size := locate(v), v.Type.Size
	if size >= 4 {
		result := make(vector, size/4)
		for i := range result {
			first, perHalf := at.row(i*Lanes/2), 16/size
			if at.stride == size {
				result[i] = g.read(wholeVector, "y", first)
			} else {
				result[i] = g.joinHalves(g.gather(first, size, perHalf), g.gather(first.row(perHalf), size, perHalf))
			}
		}
		return result
	}
	extend := "VPMOVZX" + sizeLetter[size] + "D"
	if isSigned(v.Type) {
		extend = "VPMOVSX" + sizeLetter[size] + "D"
	}
	var n *node
	if at.stride == size {
		n = g.read(extend, "y", at)
	} else {
		n = g.op(extend, "xy", g.gather(at, size, Lanes))
	}
	if v.Type == form.Bool {
		n = g.binary("VPCMPGTD", n, g.constant32(0))
	}
	return vector{n}
}

// gather reads an element of an array from some rows into the lower half of a
// register. VPGATHERDD is no faster, and has no form for bytes.
func (g *graph) gather(at address, size, rows int) *node {
	n := g.constant32(0)
	for i := range rows {
		n = g.add(instruction{
			role: roleLoad, op: "VPINSR" + sizeLetter[size], imm: uint64(i), hasImm: true,
			args: [3]*node{n}, shape: "xx", address: at.row(i),
		})
	}
	return n
}

func (g *graph) scatter(n *node, at address, size, rows int) {
	for i := range rows {
		g.effect(instruction{
			role: roleStore, op: "VPEXTR" + sizeLetter[size], imm: uint64(i), hasImm: true,
			args: [3]*node{n}, shape: "x", address: at.row(i),
		})
	}
}

func (g *graph) store(v *form.Var, value vector) {
	at, size := locate(v), v.Type.Size
	if size >= 4 {
		for i, n := range value {
			first, perHalf := at.row(i*Lanes/2), 16/size
			if at.stride == size {
				g.write(wholeVector, "y", n, first)
			} else {
				g.scatter(n, first, size, perHalf)
				g.scatter(g.upperHalf(n), first.row(perHalf), size, perHalf)
			}
		}
		return
	}
	n := value[0]
	if v.Type == form.Bool {
		n = g.opImm("VPSRLD", 31, "yy", n)
	}
	pack, move := "VPACKUS", "VMOVDQU" // every lane is in range, so nothing saturates
	if isSigned(v.Type) {
		pack = "VPACKSS"
	}
	if n = g.op(pack+"DW", "Xxx", g.upperHalf(n), n); size == 1 {
		n, move = g.op(pack+"WB", "Xxx", n, n), "VMOVQ"
	}
	if at.stride == size {
		g.write(move, "x", n, at)
	} else {
		g.scatter(n, at, size, Lanes)
	}
}

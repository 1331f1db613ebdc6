package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

func (s selector) Fetch(f vector.Fetch) value {
	if f.Type.Size < 4 {
		return value{s.fetchByLane(f)}
	}
	gather := func(role vector.Role, op, shape string, mask, index *node, at vector.Address) *node {
		at.Offset = f.Offset
		return s.Add(vector.Instruction{Role: role, Op: op, Args: [3]*node{mask, index}, Shape: shape, Address: at, Early: true})
	}
	wide := vector.IsWide(f.Type)
	if index, scale := s.shortIndex(f); index != nil {
		at := vector.Address{Column: f.Base[0].Address.Column, Stride: scale}
		if !wide {
			return value{gather(vector.RoleGather, "VPGATHERDD", "Yyy", f.Mask, index, at)}
		}
		return s.MaskFor(f.Mask, 2).Zip(value{index, s.upperHalf(index)}, func(mask, index *node) *node {
			return gather(vector.RoleGather, "VPGATHERDQ", "Yxy", mask, index, at)
		})
	}
	at := vector.Address{Stride: 1}
	if wide {
		return s.MaskFor(f.Mask, 2).Zip(s.Addresses(f), func(mask, addresses *node) *node {
			return gather(vector.RoleFetch, "VPGATHERQQ", "Yyy", mask, addresses, at)
		})
	}
	halves := value{f.Mask, s.upperHalf(f.Mask)}.Zip(s.Addresses(f), func(mask, addresses *node) *node {
		return gather(vector.RoleFetch, "VPGATHERQD", "Xyx", mask, addresses, at)
	})
	return value{s.joinHalves(halves[0], halves[1])}
}

// shortIndex returns a Fetch's distance from its Base in units of scale bytes.
// It returns nil if the lanes have different bases, or if the distance might not fit
// an int32, as it does if it is the index itself or lies within one value.
func (s selector) shortIndex(f vector.Fetch) (index *node, scale int) {
	scale = 8
	for _, term := range f.Terms {
		scale = min(scale, term.Size&-term.Size)
	}
	run := f.Terms[0]
	single := run.Index == s.Constant32(0)
	if f.Base[0].Role != vector.RolePointer || !single && run.Size != scale {
		return nil, 0
	}
	if single && len(f.Terms) > 1 {
		f.Terms = f.Terms[1:]
	}
	for _, term := range f.Terms {
		steps := s.times(form.Uint32, term.Index, term.Size/scale)
		if index != nil {
			steps = s.Integer(form.Add, form.Uint32, index, steps)
		}
		index = steps
	}
	return index, scale
}

// fetchByLane reads scalars of one or two bytes, past which a gather would read.
func (s selector) fetchByLane(f vector.Fetch) *node {
	addresses, n := s.SafeAddresses(f), s.Constant32(0)
	for lane := range lanes {
		pair := addresses[lane/4]
		if lane%4 >= 2 {
			pair = s.upperHalf(pair)
		}
		n = s.Add(vector.Instruction{
			Role: vector.RoleFetch, Op: "VPINSR" + sizeLetter[f.Type.Size], Imm: uint64(lane), HasImm: true,
			Args: [3]*node{pair, n}, Shape: "xxx",
		})
	}
	return s.Extend(n, f.Type)
}

package neon

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// In a node that touches memory, Imm is the size of the scalar.

// perRegister returns how many rows' scalars of that size one node stands for.
func perRegister(size int) int { return min(lanes, vectorSize/size) }

func (s selector) extended(n *node, t *desc.Type) *node {
	if t.Size < 4 {
		return s.Extend(n, t)
	}
	return n
}

func (s selector) read(at vector.Address, t *desc.Type) *node {
	return s.extended(s.Add(vector.Instruction{Role: vector.RoleLoad, Imm: uint64(t.Size), Address: at}), t)
}

func (s selector) Load(at vector.Address, t *desc.Type) value {
	if vector.IsWide(t) {
		return value{s.read(at, t), s.read(at.Row(lanes/2), t)}
	}
	return value{s.read(at, t)}
}

func (s selector) Broadcast(at vector.Address, t *desc.Type) *node { return s.read(at, t) }

func (s selector) Store(at vector.Address, t *desc.Type, v value) {
	for i, n := range v {
		if t.Size < 4 {
			n = s.shorten(n, t)
		}
		s.Effect(vector.Instruction{Role: vector.RoleStore, Imm: uint64(t.Size), Args: [3]*node{n}, Shape: "v", Address: at.Row(i * lanes / 2)})
	}
}

// Fetch reads lane by lane, since NEON has no gather.
func (s selector) Fetch(f vector.Fetch) value {
	read := func(addresses ...*node) *node {
		in := vector.Instruction{Role: vector.RoleFetch, Imm: uint64(f.Type.Size), Shape: "vv", Early: true}
		copy(in.Args[:], addresses)
		return s.extended(s.Add(in), f.Type)
	}
	addresses := s.SafeAddresses(f)
	if vector.IsWide(f.Type) {
		return value{read(addresses[0]), read(addresses[1])}
	}
	return value{read(addresses...)}
}

package avx2

import "slices"

type role uint8

const (
	roleCompute  role = iota
	roleConstant      // 32 bytes in the function's pool
	roleUniform       // a parameter, broadcast before the loop
	roleLoad
	roleStore
	roleGuard // goes to the next eight rows if no lane of its mask is set
	roleSkip  // goes to its join if no lane of its mask is set
	roleJoin
)

// An address is where a scalar of the loop's first row lies.
type address struct{ column, stride, offset int }

// An instruction is all that makes two nodes equal.
type instruction struct {
	role role
	op   string
	// imm is the immediate operand if hasImm; a constant's bytes, repeated; or a uniform's number.
	imm    uint64
	hasImm bool
	// args are in the assembler's order. shape has a letter for each, and then one for
	// the result: x or y for the register's size, as a capital if memory will do.
	args    [3]*node
	shape   string
	address address
}

// A node is an instruction, and the vector that it yields.
type node struct {
	instruction
	commutes bool
	// wide is the mask of 64-bit lanes that this mask was packed from, if any.
	wide vector
}

// A vector is a value for eight rows: one node of 32-bit lanes, or two of 64-bit
// lanes. Narrower integers are extended to 32 bits, and bools are masks.
type vector []*node

func (n *node) inputs() []*node {
	if i := slices.Index(n.args[:], nil); i >= 0 {
		return n.args[:i]
	}
	return n.args[:]
}

func (n *node) invariant() bool { return n.role == roleConstant || n.role == roleUniform }

// A graph is the body of the loop in order, with no instruction twice.
type graph struct {
	nodes []*node
	known map[instruction]*node
}

func (g *graph) add(in instruction) *node {
	n := g.known[in]
	if n == nil {
		n = &node{instruction: in}
		g.known[in] = n
		if !n.invariant() {
			g.nodes = append(g.nodes, n)
		}
	}
	return n
}

// effect adds an instruction that yields nothing.
func (g *graph) effect(in instruction) { g.nodes = append(g.nodes, &node{instruction: in}) }

// skippable runs build so that the code is jumped over if no lane of mask is
// set. Only blends may be used afterwards: when skipped, each is its fallback.
func (g *graph) skippable(mask *node, build func()) {
	g.effect(instruction{role: roleSkip, args: [3]*node{mask}, shape: "y"})
	start := len(g.nodes)
	build()
	for _, n := range g.nodes[start:] {
		if g.known[n.instruction] == n {
			delete(g.known, n.instruction)
		}
	}
	g.effect(instruction{role: roleJoin})
}

func (g *graph) op(op, shape string, args ...*node) *node {
	in := instruction{op: op, shape: shape}
	copy(in.args[:], args)
	return g.add(in)
}

func (g *graph) opImm(op string, imm uint64, shape string, args ...*node) *node {
	in := instruction{op: op, imm: imm, hasImm: true, shape: shape}
	copy(in.args[:], args)
	return g.add(in)
}

// binary returns a op b.
func (g *graph) binary(op string, a, b *node) *node { return g.op(op, "Yyy", b, a) }

// commutative is binary for an op whose operands may change places.
func (g *graph) commutative(op string, a, b *node) *node {
	if a.invariant() {
		a, b = b, a
	}
	n := g.binary(op, a, b)
	n.commutes = true
	return n
}

func (g *graph) constant64(bits uint64) *node {
	return g.add(instruction{role: roleConstant, imm: bits})
}

func (g *graph) constant32(bits uint32) *node { return g.constant64(uint64(bits)<<32 | uint64(bits)) }

func (g *graph) not(a *node) *node { return g.commutative("VPXOR", a, g.constant64(1<<64-1)) }

// blend returns chosen in the lanes of mask, and fallback in the others.
func (g *graph) blend(mask, chosen, fallback *node) *node {
	if chosen == fallback {
		return chosen
	}
	return g.op("VBLENDVPS", "yYyy", mask, chosen, fallback)
}

func (n *node) fallback() *node { return n.args[2] }

func (g *graph) upperHalf(a *node) *node { return g.opImm("VEXTRACTI128", 1, "yx", a) }

func (g *graph) joinHalves(lower, upper *node) *node {
	return g.opImm("VINSERTI128", 1, "Xyy", upper, lower)
}

// widen applies op, which doubles the width of four lanes, to both halves of a.
func (g *graph) widen(op string, a *node) vector {
	return vector{g.op(op, "Xy", a), g.op(op, "Xy", g.upperHalf(a))}
}

// pack returns the low 32 bits of each 64-bit lane.
func (g *graph) pack(v vector) *node {
	return g.opImm("VPERMPD", 0xd8, "Yy", g.opImm("VSHUFPS", 0x88, "Yyy", v[1], v[0]))
}

// packMask returns a mask of 32-bit lanes. Its wide form is remembered, so a
// kernel in float64 never pays for the narrow one.
func (g *graph) packMask(v vector) *node {
	if len(v) == 1 {
		return v[0]
	}
	mask := g.pack(v)
	mask.wide = v
	return mask
}

// maskFor returns mask with the lanes of a vector of that many nodes.
func (g *graph) maskFor(mask *node, nodes int) vector {
	switch {
	case nodes == 1:
		return vector{mask}
	case mask.wide != nil:
		return mask.wide
	case mask.invariant():
		return vector{mask, mask}
	default:
		return g.widen("VPMOVSXDQ", mask)
	}
}

// choose is blend for whole vectors.
func (g *graph) choose(mask *node, chosen, fallback vector) vector {
	masks := g.maskFor(mask, len(chosen))
	result := make(vector, len(chosen))
	for i := range result {
		result[i] = g.blend(masks[i], chosen[i], fallback[i])
	}
	return result
}

// live returns the nodes that have effects, and those that they need.
func (g *graph) live() []*node {
	needed := map[*node]bool{}
	var nodes []*node
	for _, n := range slices.Backward(g.nodes) {
		if needed[n] || n.role >= roleStore {
			nodes = append(nodes, n)
			for _, arg := range n.inputs() {
				needed[arg] = true
			}
		}
	}
	slices.Reverse(nodes)
	return nodes
}

func (v vector) each(f func(*node) *node) vector {
	result := make(vector, len(v))
	for i, n := range v {
		result[i] = f(n)
	}
	return result
}

func (v vector) zip(w vector, f func(a, b *node) *node) vector {
	result := make(vector, len(v))
	for i, n := range v {
		result[i] = f(n, w[i])
	}
	return result
}

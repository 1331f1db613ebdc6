package vector

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Role says what kind of instruction a node is.
type Role uint8

// The roles that a Selector or a Printer meets.
const (
	RoleCompute   Role = iota
	RoleConstant       // the 64 bits of Imm, repeated
	RoleParam          // the parameter that Op spells, of Imm bytes, in every lane
	RolePointer        // the pointer to the Address's column, in every lane
	RoleZeros          // the address of its input, the constant 0, in every lane
	RoleRow            // the index of the first row, in every lane
	RoleCandidate      // the candidate of the Address's Visit, in every lane
	RoleLoad           // reads at its Address
	RoleGather         // reads the Address's column, at indexes that are an input
	RoleFetch          // reads at addresses that are an input
	roleCarried        // a variable as a pass of its loop finds it
	roleResult         // the same after the loop

	// The others are kept even if nothing reads them.
	RoleStore
	roleGuard // goes to the next rows if no lane of its mask is set
	roleSkip  // goes to its join if no lane of its mask is set
	roleJoin
	roleLoop
	roleLeave // leaves its loop if no lane of its mask is set
	roleRepeat
)

// An Instruction is all that makes two nodes equal.
type Instruction struct {
	Role Role
	// Op and Imm mean what the Target likes.
	Op     string
	Imm    uint64
	HasImm bool
	// Shape has a letter for each of Args, which is a capital if memory will do in place of a register.
	// The Target may add more.
	Args    [3]*Node
	Shape   string
	Address Address
	// Early is set if the result is written before the inputs are read, and so needs another register.
	Early bool
	// Foldable is set for a load that an instruction can make itself.
	Foldable bool
}

// A Node is an instruction, and the vector that it yields.
type Node struct {
	Instruction
	// Commutes is set if the first two inputs may change places.
	Commutes bool
	// depth counts the loops around it.
	depth int
	// wide is the mask of 64-bit lanes that this mask was packed from, if any.
	wide Value
	// complement is the node with every bit the other way, if this was made from it.
	complement *Node
	// loop is set for the nodes that begin, leave and repeat one.
	loop *loop
}

// A Value is a scalar for each row: one node of 32-bit lanes, or two of 64-bit
// lanes. Narrower integers are extended to 32 bits, and bools are masks.
type Value []*Node

// Inputs returns the Args that n has.
func (n *Node) Inputs() []*Node {
	if i := slices.Index(n.Args[:], nil); i >= 0 {
		return n.Args[:i]
	}
	return n.Args[:]
}

// Invariant reports whether n is the same for all rows, and so is made before the loop over them.
func (n *Node) Invariant() bool { return n.Role >= RoleConstant && n.Role <= RoleZeros }

func (n *Node) inMemory(input int) bool { return n.Shape[input] < 'a' }

// A Graph is the work for one vector of rows in order, with no instruction twice.
type Graph struct {
	cpu Selector
	// levels holds the nodes so far outside all loops, and then those of each loop that is open.
	levels [][]*Node
	// visits holds the depth of each Visit's body.
	visits map[*form.Visit]int
	known  map[Instruction]*Node
}

// Add returns the node for an instruction without effects. It goes before every loop that does not change its inputs.
func (g *Graph) Add(in Instruction) *Node {
	n := g.known[in]
	if n != nil {
		return n
	}
	n = &Node{Instruction: in, depth: g.visits[in.Address.Visit]}
	g.known[in] = n
	for _, arg := range n.Inputs() {
		n.depth = max(n.depth, arg.depth)
	}
	if !n.Invariant() {
		g.levels[n.depth] = append(g.levels[n.depth], n)
	}
	return n
}

// Effect adds an instruction that stays where it is.
func (g *Graph) Effect(in Instruction) *Node {
	n := &Node{Instruction: in, depth: len(g.levels) - 1}
	g.levels[n.depth] = append(g.levels[n.depth], n)
	return n
}

// forget keeps later code from using nodes that may not have run.
func (g *Graph) forget(nodes []*Node) {
	for _, n := range nodes {
		if g.known[n.Instruction] == n {
			delete(g.known, n.Instruction)
		}
	}
}

// Constant64 returns bits in every 64-bit lane.
func (g *Graph) Constant64(bits uint64) *Node {
	return g.Add(Instruction{Role: RoleConstant, Imm: bits})
}

// Constant32 returns bits in every 32-bit lane.
func (g *Graph) Constant32(bits uint32) *Node { return g.Constant64(uint64(bits)<<32 | uint64(bits)) }

// Constant returns the value of type t with these bits in every lane.
func (g *Graph) Constant(t *desc.Type, bits uint64) *Node {
	switch {
	case IsWide(t):
		return g.Constant64(bits)
	case t == form.Bool:
		return g.Constant32(-uint32(bits))
	case IsSigned(t):
		return g.Constant32(uint32(t.Int(bits)))
	default:
		return g.Constant32(uint32(bits))
	}
}

// Number returns f, as a float of type t, in every lane.
func (g *Graph) Number(t *desc.Type, f float64) *Node {
	if IsWide(t) {
		return g.Constant64(math.Float64bits(f))
	}
	return g.Constant32(math.Float32bits(float32(f)))
}

// live returns the nodes that have effects, and those that they need.
func (g *Graph) live() []*Node {
	nodes := g.levels[0]
	sources := map[*Node][]*Node{}
	for _, n := range nodes {
		if n.Role == roleLoop {
			for _, v := range n.loop.carried {
				sources[v.result], sources[v.current] = []*Node{v.current}, []*Node{v.first, v.next}
			}
		}
	}
	needed := map[*Node]bool{}
	var need func(*Node)
	need = func(n *Node) {
		if !needed[n] {
			needed[n] = true
			for _, arg := range slices.Concat(n.Inputs(), sources[n]) {
				need(arg)
			}
		}
	}
	for _, n := range nodes {
		if n.Role >= RoleStore {
			need(n)
		}
	}
	for _, n := range nodes {
		if n.Role == roleLoop {
			n.loop.carried = slices.DeleteFunc(n.loop.carried, func(v carried) bool { return !needed[v.current] })
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return !needed[n] })
}

// Each returns the result of f for each node.
func (v Value) Each(f func(*Node) *Node) Value {
	result := make(Value, len(v))
	for i, n := range v {
		result[i] = f(n)
	}
	return result
}

// Zip returns the result of f for each node and its like in w.
func (v Value) Zip(w Value, f func(a, b *Node) *Node) Value {
	result := make(Value, len(v))
	for i, n := range v {
		result[i] = f(n, w[i])
	}
	return result
}

func repeat(n *Node, t *desc.Type) Value {
	if IsWide(t) {
		return Value{n, n}
	}
	return Value{n}
}

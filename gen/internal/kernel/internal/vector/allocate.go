package vector

import (
	"maps"
	"slices"
)

// A Place is where a vector lies.
type Place struct {
	Kind PlaceKind
	// Index counts registers, or vectors in the frame or the Pool.
	Index int
	// Address is that of a place in a column.
	Address Address
}

// A PlaceKind is a kind of storage.
type PlaceKind uint8

// The kinds of storage.
const (
	InRegister PlaceKind = iota
	InFrame
	InPool
	InColumn
)

func register(r int) Place { return Place{Kind: InRegister, Index: r} }

// A state says where values are at one point of the code. Invariants always have a copy in memory.
type state struct {
	// held is the value in each register.
	held []*Node
	// saved is true for the values that have a copy in the frame.
	saved map[*Node]bool
}

func (s state) find(n *Node) int { return slices.Index(s.held, n) }

func (s state) clone() state { return state{slices.Clone(s.held), maps.Clone(s.saved)} }

// An allocator writes a function's body. When it runs out of registers, it
// evicts the value that is needed last.
type allocator struct {
	*Plan
	Body
	state
	printer Printer
	pool    *pool
	scratch Place
	// The first pinned registers keep an invariant throughout.
	pinned int
	// peak is the most registers that were in use at once.
	peak int
	at   int
	// slots numbers the places in the frame, and spare lists those that may be used again.
	slots map[*Node]int
	spare []int
	// occupied is how many slots the last search for dead values left in use.
	occupied int
	// skips and loops are those around the current node.
	skips  []skip
	loops  []openLoop
	labels int
}

func allocate(f *File, p *Plan, printer Printer, pinned int) *allocator {
	a := &allocator{Plan: p, printer: printer, pool: &f.pool, scratch: register(f.Target.Scratch), pinned: pinned, slots: map[*Node]int{}}
	a.state = state{make([]*Node, f.Target.Scratch), map[*Node]bool{}}
	copy(a.held, p.invariants[:pinned])
	a.placeInvariants()
	for a.at = range p.Nodes {
		switch n := p.Nodes[a.at]; n.Role {
		case roleGuard:
			a.printer.JumpIfNone(&a.Rows, a.mask(n), Next)
		case roleSkip:
			a.skip(n)
		case roleJoin:
			a.join()
		case roleLoop:
			a.enter(n)
		case roleLeave:
			a.leave(n)
		case roleRepeat:
			a.repeat()
		default:
			if !p.folded[n] {
				a.instruction(n)
			}
		}
		if len(a.skips)+len(a.loops) == 0 { // or a jump may still read the slots
			a.recycle()
		}
	}
	return a
}

// placeInvariants fills the pinned registers, and the slots of the invariants that are no constants.
func (a *allocator) placeInvariants() {
	for i, n := range a.invariants {
		var inputs []Place
		for _, arg := range n.Inputs() {
			inputs = append(inputs, a.home(arg))
		}
		switch {
		case n.Role == RoleConstant && i < a.pinned:
			a.printer.Move(&a.Setup, a.home(n), register(i))
		case n.Role == RoleConstant:
		case i < a.pinned:
			a.printer.Instruction(&a.Setup, n, inputs, i)
		default:
			a.printer.Instruction(&a.Setup, n, inputs, a.scratch.Index)
			a.printer.Move(&a.Setup, a.scratch, a.home(n))
		}
	}
}

// home returns the memory that holds n when no register does.
func (a *allocator) home(n *Node) Place {
	if n.Role == RoleConstant {
		return Place{Kind: InPool, Index: a.pool.index(n.Imm)}
	}
	slot, ok := a.slots[n]
	switch last := len(a.spare) - 1; {
	case ok:
	case last >= 0:
		slot, a.spare = a.spare[last], a.spare[:last]
	default:
		slot = a.Slots
		a.Slots++
	}
	a.slots[n] = slot
	return Place{Kind: InFrame, Index: slot}
}

// recycle frees the slots of dead values. In a large frame it waits until that is worth a search.
func (a *allocator) recycle() {
	if len(a.slots) < a.occupied+a.occupied/16 {
		return
	}
	for n, slot := range a.slots {
		if !n.Invariant() && !a.saved[n] {
			delete(a.slots, n)
			a.spare = append(a.spare, slot)
		}
	}
	slices.Sort(a.spare)
	a.occupied = len(a.slots)
}

// place returns the best place to read n from in state s.
func (a *allocator) place(s state, n *Node) Place {
	switch r := s.find(n); {
	case r >= 0:
		return register(r)
	case a.folded[n]:
		return Place{Kind: InColumn, Address: n.Address}
	default:
		return a.home(n)
	}
}

func (a *allocator) instruction(n *Node) {
	inputs, result := a.operands(n), -1
	if n.Early {
		result = a.free(n.Inputs())
	}
	freed := a.release(n)
	if n.Role != RoleStore {
		if result < 0 {
			result = a.destination(n, freed)
		}
		a.held[result] = n
	}
	a.printer.Instruction(&a.Rows, n, inputs, result)
}

// destination returns the register for n: that in which the next pass of the loop wants it, or freed, or any.
func (a *allocator) destination(n *Node, freed int) int {
	if len(a.loops) > 0 {
		l := a.loops[len(a.loops)-1]
		for _, v := range l.carried {
			if r := l.head.find(v.current); v.next == n && r >= 0 && a.held[r] == nil {
				return r
			}
		}
	}
	if freed >= 0 {
		return freed
	}
	return a.free(nil)
}

// operands brings the inputs of n to where it can read them.
func (a *allocator) operands(n *Node) []Place {
	inputs := n.Inputs()
	for i, arg := range inputs {
		if !n.inMemory(i) && a.find(arg) < 0 {
			r := a.free(inputs)
			a.printer.Move(&a.Rows, a.home(arg), register(r))
			a.held[r] = arg
		}
	}
	places := make([]Place, len(inputs))
	for i, arg := range inputs {
		places[i] = a.place(a.state, arg)
	}
	return places
}

// release forgets the inputs that n is the last to read. It returns the register
// of the last of them, or -1: a blend that lands on its fallback needs no detour.
func (a *allocator) release(n *Node) int {
	freed := -1
	for _, arg := range n.reads() {
		next := a.nextUse(arg, a.at)
		if r := a.find(arg); r >= a.pinned && (next < 0 || a.borrowed(arg, next)) {
			a.held[r], freed = nil, r
		}
		if next < 0 {
			delete(a.saved, arg)
		}
	}
	return freed
}

// borrowed reports whether the current loop keeps n in memory, and is done with it for this pass.
func (a *allocator) borrowed(n *Node, next int) bool {
	if len(a.loops) == 0 {
		return false
	}
	l := a.loops[len(a.loops)-1]
	return n.depth < len(a.loops) && next >= l.end && l.head.find(n) < 0
}

// free returns an empty register, having evicted a value that is not in keep if it must.
func (a *allocator) free(keep []*Node) int {
	victim, latest := -1, -1
	for r := a.pinned; r < len(a.held); r++ {
		n := a.held[r]
		if n == nil {
			a.peak = max(a.peak, r+1)
			return r
		}
		if next := a.nextUse(n, a.at); next > latest && !slices.Contains(keep, n) {
			victim, latest = r, next
		}
	}
	if n := a.held[victim]; !n.Invariant() && !a.saved[n] {
		a.printer.Move(&a.Rows, register(victim), a.home(n))
		a.saved[n] = true
	}
	a.held[victim] = nil
	return victim
}

package vector

import (
	"maps"
	"slices"
)

// workRegisters is how many registers one instruction can need.
const workRegisters = 4

// An openLoop is a loop whose body is being written.
type openLoop struct {
	*loop
	// head is the state in which every pass begins, and in which the loop is left.
	head   state
	labels Visit
}

// enter begins a loop.
func (a *allocator) enter(n *Node) {
	number := a.number()
	l := openLoop{n.loop, a.headState(n.loop), Visit{Visit: n.loop.visit, Head: "pass" + number, Range: "range" + number, Done: "done" + number}}
	a.Rows.Append(a.reconcile(a.state, l.head, l.origin(func(v carried) *Node { return v.first })))
	if l.visit == nil {
		a.Rows.Label(l.labels.Head)
	} else {
		l.labels.Slot = a.home(n).Index
		l.labels.Nested = slices.ContainsFunc(a.loops, func(outer openLoop) bool { return outer.visit != nil })
		a.printer.BeginVisit(&a.Rows, l.labels)
	}
	a.loops, a.state = append(a.loops, l), l.head.clone()
	a.forgetDead()
}

// headState chooses what a loop keeps in registers: what it carries, and then, as far as its own
// work leaves room, what it reads and what merely outlives it.
func (a *allocator) headState(l *loop) state {
	head := state{make([]*Node, len(a.held)), maps.Clone(a.saved)}
	copy(head.held, a.held[:a.pinned])
	maps.DeleteFunc(head.saved, func(n *Node, _ bool) bool { return a.nextUse(n, a.at) < 0 })
	inMemory := func(n *Node) {
		if !n.Invariant() {
			head.saved[n] = true
			a.home(n)
		}
	}

	outer := slices.DeleteFunc(slices.Clone(l.outer), func(n *Node) bool { return head.find(n) >= 0 })
	for _, n := range a.held[a.pinned:] {
		if n != nil && a.nextUse(n, a.at) >= 0 && !slices.Contains(outer, n) {
			outer = append(outer, n)
		}
	}
	available := len(a.held) - a.pinned
	room := min(max(available-a.pressure(l)-1, 0), len(outer))
	for _, n := range outer[room:] {
		inMemory(n)
	}

	// Values stay where they are if they can.
	var homeless []*Node
	keep := func(n, from *Node) {
		if r := a.find(from); r >= 0 && head.held[r] == nil {
			head.held[r] = n
		} else {
			homeless = append(homeless, n)
		}
	}
	for _, n := range outer[:room] {
		keep(n, n)
	}
	for i, v := range l.carried {
		if room > 0 || i < available-workRegisters {
			keep(v.current, v.first)
		} else {
			inMemory(v.current)
		}
	}
	for _, n := range homeless {
		r := head.find(nil)
		head.held[r], a.peak = n, max(a.peak, r+1)
	}
	return head
}

// origin returns the function that gives, for a value at the head of the loop, the one that goes there.
func (l *loop) origin(source func(carried) *Node) func(*Node) *Node {
	return func(n *Node) *Node {
		if i := slices.IndexFunc(l.carried, func(v carried) bool { return v.current == n }); i >= 0 {
			return source(l.carried[i])
		}
		return n
	}
}

// leave writes the test that ends a loop.
func (a *allocator) leave(n *Node) {
	l, mask := a.loops[len(a.loops)-1], a.operands(n)[0].Index
	label := l.labels.Done
	moves := a.reconcile(a.state, l.head, func(n *Node) *Node { return n })
	if len(moves.Lines) > 0 {
		label = "leave" + a.number()
		a.detour(label, moves, l.labels.Done)
	}
	a.printer.JumpIfNone(&a.Rows, mask, label)
	a.release(n)
}

// repeat ends the body of a loop.
func (a *allocator) repeat() {
	l := a.loops[len(a.loops)-1]
	a.Rows.Append(a.reconcile(a.state, l.head, l.origin(func(v carried) *Node { return v.next })))
	if l.visit == nil {
		a.Rows.Emit("JMP", l.labels.Head)
		a.Rows.Label(l.labels.Done)
	} else {
		a.printer.EndVisit(&a.Rows, l.labels)
	}
	a.loops, a.state = a.loops[:len(a.loops)-1], l.head
	for _, v := range l.carried {
		if r := a.find(v.current); r >= 0 {
			a.held[r] = v.result
			continue
		}
		a.saved[v.result], a.slots[v.result] = true, a.slots[v.current]
		delete(a.slots, v.current)
	}
	a.forgetDead()
}

// forgetDead drops the values that nothing reads from here on.
func (a *allocator) forgetDead() {
	for r := a.pinned; r < len(a.held); r++ {
		if a.nextUse(a.held[r], a.at) < 0 {
			a.held[r] = nil
		}
	}
	maps.DeleteFunc(a.saved, func(n *Node, _ bool) bool { return a.nextUse(n, a.at) < 0 })
}

package vector

import (
	"maps"
	"slices"
	"strconv"
)

// A skip is a jump over a branch that no lane takes, and where values were when it was made.
type skip struct {
	state
	number string
}

// number returns a new ending for labels.
func (a *allocator) number() string {
	a.labels++
	return strconv.Itoa(a.labels)
}

// mask returns the register of the mask that n tests.
func (a *allocator) mask(n *Node) int {
	r := a.operands(n)[0].Index
	a.release(n)
	return r
}

func (a *allocator) skip(n *Node) {
	number := a.number()
	a.printer.JumpIfNone(&a.Rows, a.mask(n), "skip"+number)
	a.skips = append(a.skips, skip{a.clone(), number})
}

// join ends a skippable branch. If that has moved values, the jump takes a detour
// that puts them in the same places.
func (a *allocator) join() {
	s := a.skips[len(a.skips)-1]
	a.skips = a.skips[:len(a.skips)-1]
	moves := a.reconcile(s.state, a.state, func(n *Node) *Node {
		if n.Invariant() || s.saved[n] || s.find(n) >= 0 {
			return n
		}
		return n.Args[2] // the fallback of a blend
	})
	if len(moves.Lines) == 0 {
		a.Rows.Label("skip" + s.number)
		return
	}
	a.Rows.Label("join" + s.number)
	a.detour("skip"+s.number, moves, "join"+s.number)
}

func (a *allocator) detour(label string, moves Code, back string) {
	a.Detours.Label(label)
	a.Detours.Append(moves)
	a.Detours.Emit("JMP", back)
}

type move struct{ from, to Place }

// reconcile returns the code that leads from one state to another. origin returns
// the value in the first that stands for one in the second.
func (a *allocator) reconcile(from, to state, origin func(*Node) *Node) Code {
	var moves []move
	saved := slices.SortedFunc(maps.Keys(to.saved), func(m, n *Node) int { return a.slots[m] - a.slots[n] })
	for _, n := range saved {
		if source := origin(n); source != n || !from.saved[n] {
			moves = append(moves, move{a.place(from, source), a.home(n)})
		}
	}
	for r, n := range to.held {
		if n != nil {
			moves = append(moves, move{a.place(from, origin(n)), register(r)})
		}
	}
	return a.moveAtOnce(slices.DeleteFunc(moves, func(m move) bool { return m.from == m.to }))
}

// moveAtOnce returns code that acts as if it read every source before it wrote any destination.
func (a *allocator) moveAtOnce(moves []move) (c Code) {
	viaScratch := func(m move) bool { return m.from.Kind != InRegister && m.to.Kind != InRegister }
	emit := func(m move) {
		if viaScratch(m) {
			a.printer.Move(&c, m.from, a.scratch)
			m.from = a.scratch
		}
		a.printer.Move(&c, m.from, m.to)
	}
	for len(moves) > 0 {
		next := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(reader move) bool { return reader.from == m.to })
		})
		if next >= 0 {
			emit(moves[next])
			moves = slices.Delete(moves, next, next+1)
			continue
		}
		aside := a.scratch // only cycles are left
		if slices.ContainsFunc(moves, viaScratch) {
			aside = a.home(&Node{})
		}
		emit(move{moves[0].from, aside})
		moves[0].from = aside
	}
	return c
}

package avx2

import (
	"maps"
	"slices"
	"strconv"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// A skip is a jump over a branch that no lane takes, and where values were when it was made.
type skip struct {
	jump  *ir.Instruction
	held  registers
	saved map[*node]bool
}

func (a *allocator) branch(n *node) {
	mask := a.operands(n)[0]
	a.release(n)
	a.emit("VTESTPS", mask, mask)
	jump := a.emit("JEQ", operand.LabelRef(nextLabel))
	if n.role == roleSkip {
		a.skips = append(a.skips, skip{jump, a.held, maps.Clone(a.saved)})
	}
}

// join ends a skippable branch. If that has moved values, the jump takes a detour
// that puts them in the same places.
func (a *allocator) join() {
	s := a.skips[len(a.skips)-1]
	a.skips = a.skips[:len(a.skips)-1]
	a.joins++
	join, detour := "join"+strconv.Itoa(a.joins), "skip"+strconv.Itoa(a.joins)
	a.label(join)

	var moves code
	a.spillAsBranchDid(&moves, s)
	a.fillAsBranchDid(&moves, s)
	s.jump.Operands[0] = operand.LabelRef(join)
	if len(moves.lines) > 0 {
		s.jump.Operands[0] = operand.LabelRef(detour)
		a.detours.label(detour)
		a.detours.lines = append(a.detours.lines, moves.lines...)
		a.detours.emit("JMP", operand.LabelRef(join))
	}
}

// origin returns the value that stands for n if the branch is skipped.
func (s *skip) origin(n *node) *node {
	if n.invariant() || s.saved[n] || s.held.find(n) >= 0 {
		return n
	}
	return n.fallback()
}

func (a *allocator) spillAsBranchDid(moves *code, s skip) {
	spilled := slices.DeleteFunc(slices.Collect(maps.Keys(a.saved)), func(n *node) bool { return s.saved[n] })
	slices.SortFunc(spilled, func(m, n *node) int { return a.frame.slots[m] - a.frame.slots[n] })
	for _, n := range spilled {
		r := s.held.find(s.origin(n))
		if r < 0 {
			r = scratch
			moves.emit(wholeVector, a.frame.home(s.origin(n)), ymm[r])
		}
		moves.emit(wholeVector, ymm[r], a.frame.home(n))
	}
}

func (a *allocator) fillAsBranchDid(moves *code, s skip) {
	var loads code
	from := slices.Repeat([]int{-1}, scratch) // the register that each must be copied from
	for r, n := range a.held {
		if n == nil {
			continue
		}
		if source := s.held.find(s.origin(n)); source < 0 {
			loads.emit(wholeVector, a.frame.home(s.origin(n)), ymm[r])
		} else if source != r {
			from[r] = source
		}
	}
	for slices.Max(from) >= 0 {
		next := -1
		for r, source := range from {
			if source >= 0 && (next < 0 || !slices.Contains(from, r)) {
				next = r
			}
		}
		if reader := slices.Index(from, next); reader >= 0 { // only cycles are left
			moves.emit("VMOVAPS", ymm[next], ymm[scratch])
			from[reader] = scratch
		}
		moves.emit("VMOVAPS", ymm[from[next]], ymm[next])
		from[next] = -1
	}
	moves.lines = append(moves.lines, loads.lines...)
}

package avx2

import (
	"slices"
)

// A plan is the loop's instructions, and what is known of them before registers are chosen.
type plan struct {
	nodes []*node
	// uses holds the positions in nodes at which each value is read, in order.
	uses map[*node][]int
	// folded loads are not run: their one reader takes them from memory.
	folded map[*node]bool
	// invariants and columns are sorted by how much they gain from a register.
	invariants []*node
	columns    []int
}

func newPlan(nodes []*node) *plan {
	p := &plan{nodes: nodes, uses: map[*node][]int{}, folded: map[*node]bool{}}
	accesses := map[int]int{}
	for i, n := range nodes {
		for _, arg := range n.inputs() {
			if arg.invariant() && p.uses[arg] == nil {
				p.invariants = append(p.invariants, arg)
			}
			p.uses[arg] = append(p.uses[arg], i)
		}
		if (n.role == roleLoad || n.role == roleStore) && n.address.scalable() {
			if accesses[n.address.column]++; accesses[n.address.column] == 1 {
				p.columns = append(p.columns, n.address.column)
			}
		}
	}
	slices.SortStableFunc(p.invariants, func(a, b *node) int { return len(p.uses[b]) - len(p.uses[a]) })
	slices.SortStableFunc(p.columns, func(a, b int) int { return accesses[b] - accesses[a] })
	p.fold()
	return p
}

// scalable reports whether one operand can multiply the row by the stride.
func (a address) scalable() bool { return sizeLetter[a.stride] != "" }

func (p *plan) fold() {
	stored := map[address]bool{}
	foldable := func(n *node) bool {
		return n.role == roleLoad && n.op == wholeVector && len(p.uses[n]) == 1 && !stored[n.address]
	}
	for _, n := range p.nodes {
		if n.role == roleStore {
			stored[n.address] = true
		}
		if n.commutes && foldable(n.args[1]) && !foldable(n.args[0]) && !n.args[0].invariant() {
			n.args[0], n.args[1] = n.args[1], n.args[0]
		}
		for i, arg := range n.inputs() {
			if n.shape[i] == 'Y' && foldable(arg) {
				p.folded[arg] = true
			}
		}
	}
}

// nextUse returns the first position after at where n is read, or -1.
func (p *plan) nextUse(n *node, at int) int {
	uses := p.uses[n]
	if i, _ := slices.BinarySearch(uses, at+1); i < len(uses) {
		return uses[i]
	}
	return -1
}

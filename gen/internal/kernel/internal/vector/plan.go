package vector

import "slices"

// A Plan is a function's instructions, and what is known of them before registers are chosen.
type Plan struct {
	Nodes []*Node
	// uses holds the positions in Nodes at which each value is read, in order.
	// What a loop reads from before it is also read at its end.
	uses map[*Node][]int
	// folded loads are not run: their one reader takes them from memory.
	folded map[*Node]bool
	// invariants are sorted by how much they gain from a register.
	invariants []*Node
}

// weight guesses how often n runs for one vector of rows.
func (n *Node) weight() int { return 1 << (3 * min(n.depth, 6)) }

// reads returns all that must be at hand for n.
func (n *Node) reads() []*Node {
	if n.loop == nil {
		return n.Inputs()
	}
	all := slices.Clone(n.Inputs())
	for _, v := range n.loop.carried {
		switch n.Role {
		case roleLoop:
			all = append(all, v.first)
		case roleLeave:
			all = append(all, v.current)
		default:
			all = append(all, v.next)
		}
	}
	if n.Role == roleRepeat {
		all = append(all, n.loop.outer...)
	}
	return all
}

func newPlan(nodes []*Node) *Plan {
	p := &Plan{Nodes: nodes, uses: map[*Node][]int{}, folded: map[*Node]bool{}}
	gain := map[*Node]int{}
	for i, n := range nodes {
		switch n.Role {
		case roleLoop:
			n.loop.start = i
		case roleRepeat:
			n.loop.end = i
			n.loop.outer = outerValues(nodes[n.loop.start+1:i+1], n.depth)
		}
		for _, arg := range n.reads() {
			if arg.Invariant() && p.uses[arg] == nil {
				p.invariants = append(p.invariants, arg)
			}
			p.uses[arg] = append(p.uses[arg], i)
		}
		for _, arg := range n.Inputs() {
			gain[arg] += n.weight()
		}
	}
	slices.SortStableFunc(p.invariants, func(a, b *Node) int { return gain[b] - gain[a] })
	p.fold()
	return p
}

// outerValues returns what the body of a loop at that depth reads from before it, by how much each gains from a register.
func outerValues(body []*Node, depth int) []*Node {
	var outer []*Node
	gain := map[*Node]int{}
	for _, n := range body {
		for i, arg := range n.reads() {
			if arg.depth >= depth {
				continue
			}
			if gain[arg] == 0 {
				outer = append(outer, arg)
			}
			if gain[arg] += n.weight(); i < len(n.Inputs()) && !n.inMemory(i) {
				gain[arg] += n.weight()
			}
		}
	}
	slices.SortStableFunc(outer, func(a, b *Node) int { return gain[b] - gain[a] })
	return outer
}

// Columns returns the columns that are accessed by nodes that keep accepts,
// by how much they gain from having their pointer in a register.
func (p *Plan) Columns(keep func(*Node) bool) []int {
	var columns []int
	gain := map[int]int{}
	for _, n := range p.Nodes {
		if column := n.Address.Column; (n.Role == RoleLoad || n.Role == RoleStore || n.Role == RoleGather) && keep(n) {
			if gain[column] == 0 {
				columns = append(columns, column)
			}
			gain[column] += n.weight()
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return gain[b] - gain[a] })
	return columns
}

// HasVisit reports whether the function needs registers for candidates.
func (p *Plan) HasVisit() bool {
	return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.loop != nil && n.loop.visit != nil })
}

func (p *Plan) fold() {
	stored := map[Address]bool{}
	foldable := func(n *Node) bool { return n.Foldable && len(p.uses[n]) == 1 && !stored[n.Address] }
	for _, n := range p.Nodes {
		if n.Role == RoleStore {
			stored[n.Address] = true
		}
		if n.Commutes && foldable(n.Args[1]) && !foldable(n.Args[0]) && !n.Args[0].Invariant() {
			n.Args[0], n.Args[1] = n.Args[1], n.Args[0]
		}
		for i, arg := range n.Inputs() {
			if n.inMemory(i) && foldable(arg) {
				p.folded[arg] = true
			}
		}
	}
}

// nextUse returns the first position after at where n is read, or -1.
func (p *Plan) nextUse(n *Node, at int) int {
	uses := p.uses[n]
	if i, _ := slices.BinarySearch(uses, at+1); i < len(uses) {
		return uses[i]
	}
	return -1
}

// pressure returns the most values that are made within a loop and alive at once.
func (p *Plan) pressure(l *loop) int {
	depth, most := p.Nodes[l.start].depth, 0
	alive := map[*Node]bool{}
	for at := l.end; at > l.start; at-- {
		n := p.Nodes[at]
		delete(alive, n)
		if n.loop != nil && n.loop != l {
			for _, v := range n.loop.carried {
				if delete(alive, v.result); n.Role == roleLoop {
					delete(alive, v.current)
				}
			}
		}
		for _, arg := range n.reads() {
			if arg.depth >= depth {
				alive[arg] = true
			}
		}
		most = max(most, len(alive))
	}
	return max(most, len(l.carried))
}

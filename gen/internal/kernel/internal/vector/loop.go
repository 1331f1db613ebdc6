package vector

import (
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
)

// A loop is a Loop or a Visit in a graph.
type loop struct {
	visit   *form.Visit
	carried []carried
	// start and end are the positions in the plan of the nodes that begin and repeat it.
	start, end int
	// outer lists the values from before the loop that it reads, by how much they gain from a register.
	outer []*Node
}

// A carried is a register's worth of a variable that a loop assigns: before the loop,
// at the start and the end of a pass, and afterwards.
type carried struct{ first, current, next, result *Node }

// loop lowers a Visit or, if that is nil, a Loop. It runs while any lane wants
// to, and the variables keep their values in the other lanes.
func (l *lowerer) loop(vars []*form.Var, visit *form.Visit, while *form.Expr, body []form.Stmt) {
	this, depth := &loop{visit: visit}, len(l.levels)
	first := l.get(vars)
	fresh := func(role Role, depth int) []Value {
		values := make([]Value, len(vars))
		for i := range values {
			values[i] = first[i].Each(func(*Node) *Node { return &Node{Instruction: Instruction{Role: role}, depth: depth} })
		}
		l.set(vars, values)
		return values
	}

	l.levels = append(l.levels, nil)
	l.Effect(Instruction{Role: roleLoop}).loop = this
	current := fresh(roleCarried, depth)
	if visit != nil {
		l.visits[visit] = depth
		l.values[visit.Candidate] = Value{l.Add(Instruction{Role: RoleCandidate, Address: Address{Visit: visit}})}
	}
	next := l.pass(this, vars, while, body)
	l.Effect(Instruction{Role: roleRepeat}).loop = this
	delete(l.visits, visit)
	l.forget(l.levels[depth])
	l.levels = append(l.levels[:depth-1], slices.Concat(l.levels[depth-1], l.levels[depth]))

	for i, result := range fresh(roleResult, depth-1) {
		for half := range result {
			this.carried = append(this.carried, carried{first[i][half], current[i][half], next[i][half], result[half]})
		}
	}
}

// pass lowers one pass of a loop, and returns what its variables are then.
func (l *lowerer) pass(this *loop, vars []*form.Var, while *form.Expr, body []form.Stmt) []Value {
	if while == nil {
		l.block(body)
		return l.get(vars)
	}
	current, around := l.get(vars), l.conditions
	running := l.active(l.expr(while)[0])
	l.test(roleLeave, running).loop = this
	l.conditions = []*Node{running}
	l.block(body)
	l.conditions = around
	next := l.get(vars)
	for i := range next {
		next[i] = l.choose(running, next[i], current[i])
	}
	return next
}

package avx2

import (
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// skipCost is the number of plain operations from which a branch is worth a
// test and a jump, which may be mispredicted. One division or root reaches it.
const skipCost = 24

// A lowerer turns statements into a graph.
type lowerer struct {
	graph
	// values holds the locals and the fields that have been assigned.
	values map[*form.Var]vector
	// conditions are the masks of the branches around the current statement.
	conditions []*node
}

func lower(p *form.Program) []*node {
	l := &lowerer{graph: graph{known: map[instruction]*node{}}, values: map[*form.Var]vector{}}
	for i, v := range p.Uniforms() {
		l.values[v] = repeat(l.add(instruction{role: roleUniform, imm: uint64(i)}), v.Type)
	}
	running := l.toggles(p)
	lastWriter := map[*form.Var]int{}
	for i := range p.Body {
		form.Walk(p.Body[i:i+1], nil, func(v *form.Var) { lastWriter[v] = i })
	}
	for i := range p.Body {
		l.block(p.Body[i : i+1])
		// Storing a field as soon as it is final frees its register.
		for _, v := range assigned(p.Body[i : i+1]) {
			if !v.InRow() || lastWriter[v] != i {
				continue
			}
			if running == nil {
				l.store(v, l.values[v])
			} else {
				l.store(v, l.choose(running, l.values[v], l.load(v)))
			}
		}
	}
	return l.live()
}

func repeat(n *node, t *desc.Type) vector {
	if isWide(t) {
		return vector{n, n}
	}
	return vector{n}
}

// toggles returns the mask of the rows that run, or nil if all do.
func (l *lowerer) toggles(p *form.Program) *node {
	var running *node
	for i, column := range slices.Concat(p.On, p.Off) {
		state := l.read("VPMOVZXBD", "y", address{column: column, stride: 1})
		mask := l.commutative("VPCMPEQD", state, l.constant32(0))
		if i >= len(p.On) {
			mask = l.not(mask)
		}
		if running != nil {
			mask = l.logic("VANDPS", running, mask)
		}
		running = mask
	}
	if running != nil {
		l.effect(instruction{role: roleGuard, args: [3]*node{running}, shape: "y"})
		l.conditions = append(l.conditions, running)
	}
	return running
}

// assigned returns the variables that body assigns, in order.
func assigned(body []form.Stmt) []*form.Var {
	var vars []*form.Var
	seen := map[*form.Var]bool{}
	form.Walk(body, nil, func(v *form.Var) {
		if !seen[v] {
			vars, seen[v] = append(vars, v), true
		}
	})
	return vars
}

func (l *lowerer) block(body []form.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *form.Define:
			l.values[s.Var] = l.expr(s.Value)
		case *form.Assign:
			values := make([]vector, len(s.Values))
			for i, e := range s.Values {
				values[i] = l.expr(e)
			}
			l.set(s.Targets, values)
		case *form.If:
			l.branch(s)
		}
	}
}

func (l *lowerer) value(v *form.Var) vector {
	if value := l.values[v]; value != nil {
		return value
	}
	return l.load(v)
}

func (l *lowerer) get(vars []*form.Var) []vector {
	values := make([]vector, len(vars))
	for i, v := range vars {
		values[i] = l.value(v)
	}
	return values
}

func (l *lowerer) set(vars []*form.Var, values []vector) {
	for i, v := range vars {
		l.values[v] = values[i]
	}
}

// branch runs both arms from the same values, and blends what they assign.
func (l *lowerer) branch(s *form.If) {
	mask := l.expr(s.Cond)[0]
	vars := slices.DeleteFunc(assigned([]form.Stmt{s}), func(v *form.Var) bool {
		return !v.InRow() && l.values[v] == nil // declared inside
	})
	before := l.get(vars)
	run := func(body []form.Stmt, mask *node) []vector {
		l.set(vars, before)
		l.conditions = append(l.conditions, mask)
		l.block(body)
		l.conditions = l.conditions[:len(l.conditions)-1]
		return l.get(vars)
	}
	arm := func(body []form.Stmt, mask *node, fallback []vector) (result []vector) {
		build := func() {
			result = run(body, mask)
			for i := range result {
				result[i] = l.choose(mask, result[i], fallback[i])
			}
		}
		if cost(body) < skipCost {
			build()
		} else {
			l.skippable(l.active(mask), build)
		}
		return result
	}
	var otherwise []vector
	if cost(s.Else) < skipCost {
		otherwise = run(s.Else, nil) // holds no skip, so nothing asks for its mask
	} else {
		otherwise = arm(s.Else, l.invert(mask), before)
	}
	l.set(vars, arm(s.Then, mask, otherwise))
}

// active returns the lanes of mask that also pass the conditions around it.
func (l *lowerer) active(mask *node) *node {
	for _, outer := range l.conditions {
		mask = l.logic("VANDPS", mask, outer)
	}
	if mask.wide != nil { // only whether any lane is set matters
		return l.commutative("VORPS", mask.wide[0], mask.wide[1])
	}
	return mask
}

func cost(body []form.Stmt) int {
	total := 0
	form.Walk(body, func(e *form.Expr) {
		switch e.Op {
		case form.Const, form.Load:
		case form.Div, form.Rem, form.Sqrt:
			total += skipCost
		default:
			total++
		}
	}, nil)
	return total
}

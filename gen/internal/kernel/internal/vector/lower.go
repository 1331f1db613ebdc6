package vector

import (
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Costs, in plain operations.
const (
	// From skipCost on, a branch is worth a test and a jump, which may be mispredicted.
	skipCost = 24
	// Most candidates are near one row or another, and which are not cannot be predicted.
	skipCostInVisit = 5 * skipCost

	divideCost = skipCost
	fetchCost  = skipCost / 2
	loopCost   = skipCostInVisit
)

// A lowerer turns statements into a graph.
type lowerer struct {
	Graph
	// values holds the locals and the fields that have been assigned.
	values map[*form.Var]Value
	// conditions are the masks of the branches and loops around the current statement.
	conditions []*Node
}

// lower returns the instructions of p. params spells the operand for each of its Uniforms.
func lower(target *Target, p *form.Program, params []string) []*Node {
	l := &lowerer{values: map[*form.Var]Value{}}
	l.Graph = Graph{cpu: target.Selector(&l.Graph), levels: [][]*Node{nil}, visits: map[*form.Visit]int{}, known: map[Instruction]*Node{}}
	for i, v := range p.Uniforms() {
		l.values[v] = repeat(l.Add(Instruction{Role: RoleParam, Op: params[i], Imm: uint64(max(v.Type.Size, 4))}), v.Type)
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

// toggles returns the mask of the rows that run, or nil if all do.
func (l *lowerer) toggles(p *form.Program) *Node {
	var running *Node
	for i, column := range slices.Concat(p.On, p.Off) {
		state := l.cpu.Load(Address{Column: column, Stride: 1}, desc.Builtin("uint8"))[0]
		mask := l.cpu.Integer(form.Eq, form.Uint32, state, l.Constant32(0))
		if i >= len(p.On) {
			mask = l.Not(mask)
		}
		if running != nil {
			mask = l.logic(form.And, running, mask)
		}
		running = mask
	}
	if running != nil {
		l.test(roleGuard, running)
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

// changed returns the variables that s assigns and that outlive it.
func (l *lowerer) changed(s form.Stmt) []*form.Var {
	return slices.DeleteFunc(assigned([]form.Stmt{s}), func(v *form.Var) bool { return !v.InRow() && l.values[v] == nil })
}

func (l *lowerer) block(body []form.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *form.Define:
			l.values[s.Var] = l.expr(s.Value)
		case *form.Assign:
			values := make([]Value, len(s.Values))
			for i, e := range s.Values {
				values[i] = l.expr(e)
			}
			l.set(s.Targets, values)
		case *form.If:
			l.branch(s)
		case *form.Loop:
			l.loop(l.changed(s), nil, s.While, s.Body)
		case *form.Visit:
			l.loop(l.changed(s), s, s.While, s.Body)
		default:
			panic("vector: the program must be predicated first")
		}
	}
}

// under lowers statements whose results matter only in the lanes of mask.
func (l *lowerer) under(mask *Node, body []form.Stmt) {
	l.conditions = append(l.conditions, mask)
	l.block(body)
	l.conditions = l.conditions[:len(l.conditions)-1]
}

func (l *lowerer) value(v *form.Var) Value {
	if value := l.values[v]; value != nil {
		return value
	}
	return l.load(v)
}

func (l *lowerer) get(vars []*form.Var) []Value {
	values := make([]Value, len(vars))
	for i, v := range vars {
		values[i] = l.value(v)
	}
	return values
}

func (l *lowerer) set(vars []*form.Var, values []Value) {
	for i, v := range vars {
		l.values[v] = values[i]
	}
}

// branch runs both arms from the same values, and blends what they assign.
func (l *lowerer) branch(s *form.If) {
	mask, vars := l.expr(s.Cond)[0], l.changed(s)
	before := l.get(vars)
	run := func(body []form.Stmt, mask *Node) []Value {
		l.set(vars, before)
		l.under(mask, body)
		return l.get(vars)
	}
	arm := func(body []form.Stmt, mask *Node, fallback []Value) (result []Value) {
		build := func() {
			result = run(body, mask)
			for i := range result {
				result[i] = l.choose(mask, result[i], fallback[i])
			}
		}
		if l.worthSkipping(body) {
			l.skippable(l.active(mask), build)
		} else {
			build()
		}
		return result
	}
	otherwise := before
	if l.worthSkipping(s.Else) {
		otherwise = arm(s.Else, l.invert(mask), before)
	} else if len(s.Else) > 0 {
		otherwise = run(s.Else, l.invert(mask))
	}
	l.set(vars, arm(s.Then, mask, otherwise))
}

// active returns the lanes of mask that also pass the conditions around it.
func (l *lowerer) active(mask *Node) *Node {
	around := l.Constant64(allBits)
	for _, outer := range l.conditions {
		around = l.logic(form.And, around, outer)
	}
	return l.logic(form.And, mask, around)
}

func (l *lowerer) worthSkipping(body []form.Stmt) bool {
	cost := 0
	form.Walk(body, func(e *form.Expr) {
		switch e.Op {
		case form.Const, form.Load, form.Address, form.Reinterpret:
		case form.Div, form.Rem, form.Sqrt:
			cost += divideCost
		case form.Fetch:
			cost += fetchCost
		default:
			cost++
		}
	}, nil)
	form.Each(body, func(s form.Stmt) {
		switch s.(type) {
		case *form.Loop, *form.Visit:
			cost += loopCost
		}
	})
	if len(l.visits) > 0 {
		return cost >= skipCostInVisit
	}
	return cost >= skipCost
}

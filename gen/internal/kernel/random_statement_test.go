package kernel_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An action is some statements' text and their meaning.
type action struct {
	text string
	run  func(m *machine) jump
}

// A jump says how statements end.
type jump int

const (
	onward jump = iota
	breaks
	continues
	returns
)

func simple(text string, run func(m *machine)) action {
	return action{text + "\n", func(m *machine) jump {
		run(m)
		return onward
	}}
}

func inOrder(parts ...action) action {
	text := ""
	for _, part := range parts {
		text += part.text
	}
	return action{text, func(m *machine) jump {
		for _, part := range parts {
			if j := part.run(m); j != onward {
				return j
			}
		}
		return onward
	}}
}

func (a *author) block(statements, depth int) action {
	defer func(outer scope) { a.scope = outer }(a.scope)
	var parts []action
	for range statements {
		parts = append(parts, a.statement(depth))
	}
	return inOrder(parts...)
}

func (a *author) statement(depth int) action {
	switch n := a.IntN(26); {
	case n < 4:
		return a.define()
	case n < 8 && depth > 0:
		return a.branch(depth - 1)
	case n < 11 && depth > 0:
		return a.loop(depth - 1)
	case n == 11 && depth > 0:
		return a.switchOn(depth - 1)
	case n == 12:
		return a.tuple()
	case n == 13:
		return a.several()
	case n == 14, n == 15 && a.inLoop:
		return when(a.boolean(1), a.jump())
	case n == 16 && a.function == nil:
		return when(a.boolean(1), a.effect())
	case n == 17 && a.function == nil:
		return a.reduction()
	default:
		return a.assignment()
	}
}

func (a *author) assignment() action {
	t, op := a.anyType(), ""
	target, ok := a.writable(t)
	if !ok {
		return a.define()
	}
	if a.IntN(2) == 0 && isArithmetic(t) {
		op = pick(a.Rand, []string{"+", "-"})
	}
	return update(target, op, a.expr(t, 3))
}

func update(target place, op string, value term) action {
	result := value
	if op != "" {
		result = operation(op, target.typ, target.term(), value)
	}
	return simple(fmt.Sprintf("%s %s= %s", target.text, op, value.text), func(m *machine) {
		v := result.eval(m)
		store(target.scalars(m), v)
	})
}

// drawing returns an expression that may draw random numbers. It is evaluated exactly once.
func (a *author) drawing(t *desc.Type, depth int) term {
	a.mayDraw = a.function == nil
	defer func() { a.mayDraw = false }()
	return a.expr(t, depth)
}

func (a *author) define() action {
	t := a.anyType()
	value := a.drawing(t, 2)
	local, begin := a.local(t)
	return simple(local.text+" := "+value.text, func(m *machine) { begin(m, value.eval(m)) })
}

func (a *author) tuple() action {
	t := a.anyType()
	x, ok := a.writable(t)
	if !ok {
		return a.define()
	}
	y, ok := a.writable(t)
	if !ok {
		return a.define()
	}
	first := a.expr(t, 1)
	return simple(fmt.Sprintf("%s, %s = %s, %[1]s", x.text, y.text, first.text), func(m *machine) {
		value, xs, ys := first.eval(m), x.scalars(m), y.scalars(m)
		old := load(xs)
		store(xs, value)
		store(ys, old)
	})
}

// several declares the results of a call, or a value and whether it is there.
func (a *author) several() action {
	if f := a.callable(func(f *function) bool { return len(f.results) > 1 }); f != nil {
		call := a.call(f, 1)
		first, beginFirst := a.local(f.results[0])
		second, beginSecond := a.local(f.results[1])
		return simple(first.text+", "+second.text+" := "+call.text, func(m *machine) {
			both, split := call.eval(m), len(scalars(first.typ, nil))
			beginFirst(m, both[:split])
			beginSecond(m, both[split:])
		})
	}
	t := a.anyType()
	if a.IntN(4) == 0 {
		t = typeNamed("game.Marked")
	}
	p, ok := a.partOf(a.far, t, 2)
	if !ok || !p.optional {
		return a.define()
	}
	value, beginValue := a.local(t)
	found, beginFound := a.local(boolType)
	both := simple(value.text+", "+found.text+" := "+p.text, func(m *machine) {
		beginValue(m, p.term().eval(m))
		beginFound(m, []uint64{boolBits(p.find(m) != nil)})
	})
	return inOrder(both, when(found.term(), a.block(1, 0)))
}

func when(condition term, then action) action { return either(condition, then, "", inOrder()) }

func either(condition term, then action, rest string, otherwise action) action {
	return action{"if " + condition.text + " {\n" + then.text + "}" + strings.TrimSuffix(rest, "\n") + "\n", func(m *machine) jump {
		if condition.eval(m)[0] != 0 {
			return then.run(m)
		}
		return otherwise.run(m)
	}}
}

// arm returns a block that may end in a jump.
func (a *author) arm(statements, depth int) action {
	body := a.block(statements, depth)
	if a.IntN(6) == 0 {
		return inOrder(body, a.jump())
	}
	return body
}

func (a *author) branch(depth int) action {
	condition, then := a.drawing(boolType, 2), a.arm(1+a.IntN(3), depth)
	switch n := a.IntN(6); {
	case n < 2:
		otherwise := a.arm(1+a.IntN(2), depth)
		return either(condition, then, " else {\n"+otherwise.text+"}", otherwise)
	case n == 2:
		otherwise := a.branch(0)
		return either(condition, then, " else "+otherwise.text, otherwise)
	default:
		return when(condition, then)
	}
}

func (a *author) jump() action {
	switch n := a.IntN(5); {
	case n < 2 && (a.inLoop || a.inSwitch):
		return action{"break\n", func(*machine) jump { return breaks }}
	case n < 4 && a.inLoop:
		return action{"continue\n", func(*machine) jump { return continues }}
	default:
		return a.exit()
	}
}

func (a *author) switchOn(depth int) action {
	defer func(outer scope) { a.scope = outer }(a.scope)
	a.inSwitch = true
	t := a.typeWhere((*desc.Type).Scalar)
	tag, header := a.expr(t, 1), "switch "
	if a.IntN(3) == 0 {
		t, tag = boolType, fixed("", 1)
	}
	var tests [][]term
	var bodies []action
	var clauses []string
	for range 1 + a.IntN(3) {
		values := a.pair(t, 1)[:1+a.IntN(2)]
		tests, bodies = append(tests, values), append(bodies, a.arm(a.IntN(3), depth))
		clauses = append(clauses, "case "+texts(values)+":\n"+bodies[len(bodies)-1].text)
	}
	otherwise := inOrder()
	if a.IntN(2) == 0 {
		otherwise = a.arm(1, depth)
		clauses = slices.Insert(clauses, a.IntN(len(clauses)+1), "default:\n"+otherwise.text)
	}
	return action{header + tag.text + " {\n" + strings.Join(clauses, "") + "}\n", func(m *machine) jump {
		body, equal := otherwise, func(value term) bool { return calculate("==", t, tag.eval(m)[0], value.eval(m)[0]) != 0 }
		if i := slices.IndexFunc(tests, func(values []term) bool { return slices.ContainsFunc(values, equal) }); i >= 0 {
			body = bodies[i]
		}
		if j := body.run(m); j != breaks {
			return j
		}
		return onward
	}}
}

// An opening begins a loop: start returns its number of passes, and the function that begins each.
type opening struct {
	text  string
	most  int
	start func(m *machine) (passes int, begin func(pass int))
}

// mostPasses bounds those of nested loops, to keep the interpreter quick.
const mostPasses = 150

func (a *author) loop(depth int) action {
	if a.passes*others > mostPasses {
		return a.branch(depth)
	}
	defer func(outer scope) { a.scope = outer }(a.scope)
	h := pick(a.Rand, []func() opening{a.overInteger, a.overSequence, a.overNeighbours})()
	a.inLoop, a.passes = true, a.passes*h.most
	a.deepest = max(a.deepest, a.passes)
	body := a.arm(1+a.IntN(3), depth)
	return action{"for " + h.text + " {\n" + body.text + "}\n", func(m *machine) jump {
		passes, begin := h.start(m)
		for pass := range passes {
			begin(pass)
			if j := body.run(m); j == returns {
				return j
			} else if j == breaks {
				break
			}
		}
		return onward
	}}
}

func (a *author) overInteger() opening {
	t := a.typeWhere(isInteger)
	n := operation(pick(a.Rand, []string{"min", "&", "%"}), t, a.expr(t, 1), fixed("5", 5))
	if a.IntN(3) == 0 {
		t, n = i32, fixed("3", 3)
	}
	i, begin := a.local(t)
	return opening{i.text + " := range " + n.text, 5, func(m *machine) (int, func(int)) {
		return int(max(exact(t, n.eval(m)[0]).Int64(), 0)), func(pass int) { begin(m, []uint64{uint64(pass)}) }
	}}
}

func (a *author) overSequence() opening {
	over, ok := a.sequence(mostPasses / a.passes)
	if !ok || over.typ.Elem.Name == "game.Board" { // which holds lists
		return a.overInteger()
	}
	t := over.typ
	i, beginIndex := a.local(i32)
	v, beginValue := a.local(t.Elem)
	return opening{i.text + ", " + v.text + " := range " + over.text, t.Len, func(m *machine) (int, func(int)) {
		whole := over.find(m)
		return count(t, whole), func(pass int) {
			beginIndex(m, []uint64{uint64(pass)})
			beginValue(m, load(scalars(t.Elem, part(whole, itemsOffset(t)+pass*t.Elem.Size, t.Elem))))
		}
	}}
}

func (a *author) overNeighbours() opening {
	if a.function != nil {
		return a.overInteger()
	}
	a.names++
	near, id, name := a.IntN(len(system.Near)), a.names, fmt.Sprint("m", a.names)
	a.visits, a.mates = true, slices.Clip(a.mates)
	for _, fragment := range system.Near[near].Query.Read {
		r, first := schema.Fragment(fragment), needs[desc.Need{Kind: desc.NeedNeighbourColumn, Near: near, Name: fragment}]
		a.mates = append(a.mates, plainRoot(name+"."+goName(fragment), r.Type, false, func(m *machine) []byte { return gather(m.before, r, first, m.mates[id]) }))
	}
	a.mates = append(a.mates, plainRoot(name+pick(a.Rand, []string{"", ".Entity"}), entityType, false, func(m *machine) []byte {
		return element(m.before, needs[desc.Need{Kind: desc.NeedNeighbourEntity, Near: near}], uint64(m.mates[id]))
	}))
	return opening{name + " := range " + system.Near[near].Name, others, func(m *machine) (int, func(int)) {
		found := m.neighbours(near)
		return len(found), func(pass int) { m.mates[id] = found[pass] }
	}}
}

package check

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// firstPlace returns one of the places that v is made of or may stand for. All have one root.
func (v value) firstPlace() value {
	switch {
	case v.axes != nil:
		return v.axes[0].firstPlace()
	case v.choices != nil:
		return v.choices[0].firstPlace()
	default:
		return v
	}
}

// isOutside reports whether a write to the place is made later, as an effect.
func (v value) isOutside() bool {
	r := v.firstPlace().root
	return r != nil && (r.Singleton || r.buffer != nil)
}

// isPlain reports whether the leaves of a target are variables.
func (v value) isPlain() bool {
	if v.axes != nil {
		return !slices.ContainsFunc(v.axes, func(axis value) bool { return !axis.isPlain() })
	}
	return v.choices == nil && (v.root == nil || v.isCells() && v.inRange == nil && !v.isOutside())
}

// target returns the place or variable e, which must be assignable.
func (c *checker) target(e ast.Expr) value {
	place := c.place(e)
	first := place.firstPlace()
	r := first.root
	switch {
	case !place.valid() || first.variable:
		return c.charge(e, place)
	case r == nil:
		return c.errorf(e, "%s cannot be assigned: assign to a field, or declare a variable with :=", c.text(e))
	case r.found != nil || r.mate != nil:
		return c.errorf(e, "%s is another entity's, and a kernel writes only its own row: emit an event, or add the fragment to that entity", c.text(e))
	case !r.Write && c.Schema.Lookup(r.name()).Class == desc.ClassAsset:
		return c.errorf(e, "%s is an asset, which never changes: use a buffer", c.spell(r.name()))
	case !r.Write:
		return c.errorf(e, "the system only reads %s: move it from read to write", c.spell(r.name()))
	case !c.holdable(e, place.typ):
		return value{}
	case place.isOutside():
		return place
	}
	for _, f := range r.Record.Fields {
		if f.Relation != "" && (len(first.path) == 0 || first.path[0].Field == f) {
			return c.errorf(e, "%s.%s is a relation, which a kernel cannot assign: add the fragment with its new target", c.spell(r.name()), f.Name)
		}
	}
	return place
}

// A store is one target of an assignment, and its value.
type store struct {
	at     ast.Expr
	target value
	v      operand
}

// storeAll adds an assignment. All its values are those from before it.
func (c *checker) storeAll(stores ...store) {
	var valid []store
	for _, s := range stores {
		if !s.target.valid() {
			continue
		}
		if s.v.value = c.as(s.v.at, s.v.value, s.target.typ); s.v.valid() {
			valid = append(valid, s)
		}
	}
	if !slices.ContainsFunc(valid, func(s store) bool { return !s.target.isPlain() }) {
		c.assignPlain(valid...)
		return
	}
	for i := range valid {
		valid[i].v.value = c.snapshot("value", valid[i].v.value)
	}
	for _, s := range valid {
		c.eachPlace(s.target, s.v.value, func(place, v value) { c.put(s.at, place, v) })
	}
}

func (c *checker) assignPlain(stores ...store) {
	lowered := &form.Assign{}
	for _, s := range stores {
		target := c.charge(s.at, c.load(s.at, s.target))
		if target.valid() {
			appendAssign(lowered, target, s.v.value)
		}
		for _, leaf := range target.leaves {
			c.assigned(s.at, leaf.Var)
		}
	}
	c.out = append(c.out, lowered)
}

// eachPlace calls write with each place that a target stands for and its part of v, under the condition that it does.
func (c *checker) eachPlace(target, v value, write func(place, v value)) {
	for i, axis := range target.axes {
		c.eachPlace(axis, scalar(v.leaves[i]), write)
	}
	for _, ch := range target.choices {
		c.guard(ch.when, func() { c.eachPlace(ch.value, v, write) })
	}
	if target.axes == nil && target.choices == nil {
		c.guard(target.inRange, func() { write(target, v) })
	}
}

// guard is when for the test of an index.
func (c *checker) guard(cond *form.Expr, build func()) {
	if c.when(cond, build); cond != nil {
		c.out[len(c.out)-1].(*form.If).Guard = true
	}
}

func (c *checker) put(at ast.Expr, place, v value) {
	switch {
	case place.isOutside():
		c.updateOutside(at, place, "=", v)
	case place.computed != nil:
		i := 0
		form.EachLeaf(place.typ, place.path, func(t *desc.Type, path []form.Step) {
			c.out = append(c.out, &form.Poke{At: c.fetch(place, t, path), Value: v.leaves[i]})
			i++
		})
	default:
		place.inRange = nil
		c.assignPlain(store{at, place, operand{at, v}})
	}
}

// update checks x op= y.
func (c *checker) update(at ast.Node, x ast.Expr, op token.Token, y operand) {
	target := c.target(x)
	switch {
	case target.valid() && isInteger(target.typ) && isStep(y.value):
		c.errorf(y.at, "%s is a fraction of a second, and %s is %s: count ticks, or make it a float", c.text(y.at), c.text(x), target.typ)
	case target.isOutside():
		c.accumulate(x, target, op.String(), y)
	default:
		c.storeAll(store{x, target, operand{at, c.binary(at, op, operand{x, c.load(x, target)}, y)}})
	}
}

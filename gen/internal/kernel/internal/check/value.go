package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"slices"
	"strconv"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A value is what an expression stands for. The zero value is invalid.
type value struct {
	// typ is nil for an untyped number and for none.
	typ *desc.Type
	// leaves are its scalars, in the order of their fields.
	leaves []*form.Expr
	// variable is set if the leaves are locals that may be assigned.
	variable bool

	number   constant.Value
	declared *desc.Constant // of number
	none     bool

	// A place has no leaves until it is loaded. It is at a path in a root, or one of some
	// choices, or a vector of other places. computed holds the indexes of the path's Computed
	// steps, and inRange, unless nil, says whether all its indexes are.
	root     *root
	path     []form.Step
	computed []*form.Expr
	inRange  *form.Expr
	choices  []choice
	axes     []value

	// mate is set on a neighbour, which is also its handle.
	mate *mate
	// results are those of a call that has several.
	results []value
}

func scalar(e *form.Expr) value { return value{typ: e.Type, leaves: []*form.Expr{e}} }

func (v value) valid() bool { return v.typ != nil || v.number != nil || v.none || v.results != nil }

func (v value) typeName() string {
	switch {
	case v.none:
		return "none"
	case v.results != nil:
		return "several values"
	case v.typ == nil:
		return "a number"
	default:
		return v.typ.String()
	}
}

func isFloat(t *desc.Type) bool   { return t.Kind == desc.KindFloat }
func isInteger(t *desc.Type) bool { return t.Kind == desc.KindInt || t.Kind == desc.KindUint }
func isNumber(t *desc.Type) bool  { return isFloat(t) || isInteger(t) }
func hasBits(t *desc.Type) bool   { return isInteger(t) || t.Kind == desc.KindFlags }
func isNumeric(t *desc.Type) bool { return isNumber(t) || t.Enum != nil }
func isVector(t *desc.Type) bool {
	return t != nil && slices.Contains([]string{"vec2", "vec3", "ivec2", "ivec3"}, t.Name)
}

func sameType(a, b *desc.Type) bool {
	return a == b || a.Kind == desc.KindArray && b.Kind == desc.KindArray && a.Len == b.Len && a.Elem == b.Elem && a.Index == b.Index
}

// leafCount returns how many scalars t holds, or more than maxLeaves if a kernel cannot hold it.
func leafCount(t *desc.Type) int {
	switch t.Kind {
	case desc.KindStruct:
		n := 0
		for _, f := range t.Record.Fields {
			if n += max(leafCount(f.Type), 1); n > maxLeaves {
				break
			}
		}
		return n
	case desc.KindArray:
		return min(t.Len*max(leafCount(t.Elem), 1), maxLeaves+1)
	case desc.KindList, desc.KindString:
		return maxLeaves + 1
	default:
		return 1
	}
}

func pathName(path []form.Step) string {
	name := ""
	for _, step := range path {
		switch {
		case step.Field != nil:
			name += step.Field.Name
		case step.Index == form.Length:
			name += "Len"
		default:
			name += strconv.Itoa(step.Index)
		}
	}
	return name
}

// holdable reports whether a value of type t can be handled whole.
func (c *checker) holdable(at ast.Node, t *desc.Type) bool {
	switch {
	case t.Kind == desc.KindList || t.Kind == desc.KindString:
		c.errorf(at, "%s is a %s, which a kernel cannot use whole: take its len, or an element", c.text(at), t)
	case leafCount(t) > maxLeaves:
		c.errorf(at, "%s holds a list, a string or more than %d values, so it cannot be used whole: name one part of it", c.text(at), maxLeaves)
	default:
		return true
	}
	return false
}

func zero(t *desc.Type) value {
	v := value{typ: t}
	form.EachLeaf(t, nil, func(t *desc.Type, _ []form.Step) { v.leaves = append(v.leaves, form.Constant(t, 0)) })
	return v
}

// temporary evaluates e into a new local, ahead of the statement being built.
func (c *checker) temporary(name string, e *form.Expr) *form.Expr {
	v := &form.Var{Name: name, Type: e.Type}
	c.out = append(c.out, &form.Define{Var: v, Value: e})
	return form.Read(v)
}

// share returns leaves that cost nothing to use twice.
func (c *checker) share(leaves ...*form.Expr) []*form.Expr {
	shared := slices.Clone(leaves)
	for i, e := range shared {
		if len(e.Args) > 0 {
			shared[i] = c.temporary("t", e)
		}
	}
	return shared
}

// as returns v, the value of at, as a t. Only untyped values change their type.
func (c *checker) as(at ast.Node, v value, t *desc.Type) value {
	switch {
	case !v.valid() || v.typ != nil && sameType(v.typ, t):
		return v
	case v.number != nil && isNumeric(t):
		return c.represent(at, v, t)
	case v.none && (t.Kind == desc.KindEntity || t.Kind == desc.KindTemplate):
		return zero(t)
	}
	return c.errorf(at, "%s is %s where %s is needed: %s", c.text(at), v.typeName(), t, c.remedy(at, v, t))
}

func (c *checker) remedy(at ast.Node, v value, t *desc.Type) string {
	switch {
	case c.text(at) == "dt" && t == form.Float64:
		return "use dt64"
	case c.text(at) == "dt64" && t == form.Float32:
		return "use dt"
	case v.typ != nil && isNumeric(v.typ) && isNumeric(t):
		return fmt.Sprintf("convert it with %s(%s)", c.spell(t.Name), c.text(at))
	case t == form.Bool && (v.number != nil || v.typ != nil && isNumeric(v.typ)):
		return "compare it, as in x != 0"
	case v.typ == form.Bool && isNumeric(t):
		return "choose the number with if"
	case isVector(t):
		return fmt.Sprintf("build one with %s(...)", t)
	case t.Kind == desc.KindEntity || t.Kind == desc.KindTemplate:
		return fmt.Sprintf("use another %s, or none", t)
	case v.typ != nil && v.typ.Kind == desc.KindStruct:
		return "name one of its fields"
	default:
		return "use a value of that type"
	}
}

// typed gives an untyped number its default type.
func (c *checker) typed(at ast.Node, v value) value {
	switch {
	case v.none:
		return c.errorf(at, "none has no type here: compare it with an entity or template, or assign it to one")
	case v.number == nil:
		return v
	case v.number.Kind() == constant.Int:
		return c.represent(at, v, form.Int32)
	default:
		return c.represent(at, v, form.Float32)
	}
}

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

	// Until it is loaded, part of a fragment or singleton has no leaves.
	binding *Binding
	path    []form.Step
}

func scalar(e *form.Expr) value { return value{typ: e.Type, leaves: []*form.Expr{e}} }

func (v value) valid() bool { return v.typ != nil || v.number != nil || v.none }

func (v value) typeName() string {
	switch {
	case v.none:
		return "none"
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
func isVector(t *desc.Type) bool  { return t != nil && (t.Name == "vec2" || t.Name == "vec3") }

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

// eachLeaf visits the scalars of t, each with its path after the given one.
func eachLeaf(t *desc.Type, path []form.Step, visit func(*desc.Type, []form.Step)) {
	switch path = slices.Clip(path); t.Kind {
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			eachLeaf(f.Type, append(path, form.Step{Field: f}), visit)
		}
	case desc.KindArray:
		for i := range t.Len {
			eachLeaf(t.Elem, append(path, form.Step{Index: i}), visit)
		}
	default:
		visit(t, path)
	}
}

func pathName(path []form.Step) string {
	name := ""
	for _, step := range path {
		if step.Field != nil {
			name += step.Field.Name
		} else {
			name += strconv.Itoa(step.Index)
		}
	}
	return name
}

// part returns the field or element of v that step selects, whose type is t.
func (v value) part(step form.Step, t *desc.Type) value {
	if v.binding != nil {
		return value{typ: t, binding: v.binding, path: append(slices.Clip(v.path), step)}
	}
	part, i := value{typ: t, variable: v.variable}, 0
	eachLeaf(v.typ, nil, func(_ *desc.Type, path []form.Step) {
		if path[0] == step {
			part.leaves = append(part.leaves, v.leaves[i])
		}
		i++
	})
	return part
}

// holdable reports whether a value of type t can be handled whole.
func (c *checker) holdable(at ast.Node, t *desc.Type) bool {
	switch {
	case t.Kind == desc.KindList || t.Kind == desc.KindString:
		c.errorf(at, "%s is a %s, which only a system written in Go can use", c.text(at), t)
	case leafCount(t) > maxLeaves:
		c.errorf(at, "%s holds a list, a string or more than %d values, so it cannot be used whole: name one part of it", c.text(at), maxLeaves)
	default:
		return true
	}
	return false
}

// load gives leaves to a part of a fragment or singleton.
func (c *checker) load(at ast.Node, v value) value {
	if v.binding == nil {
		return v
	}
	if !c.holdable(at, v.typ) {
		return value{}
	}
	loaded := value{typ: v.typ}
	eachLeaf(v.typ, v.path, func(t *desc.Type, path []form.Step) {
		loaded.leaves = append(loaded.leaves, form.Read(c.cell(v.binding, t, path)))
	})
	return loaded
}

type sourceKey struct {
	binding *Binding
	column  int
}

type cellKey struct {
	binding *Binding
	path    string
}

// cell returns the one variable for the scalar at path in b.
func (c *checker) cell(b *Binding, t *desc.Type, path []form.Step) *form.Var {
	key := cellKey{binding: b}
	for i := range path {
		key.path += "." + pathName(path[i:i+1])
	}
	if v := c.cells[key]; v != nil {
		return v
	}
	name := desc.Local(b.Record.Name)
	v := &form.Var{Name: name + pathName(path), Type: t, Uniform: b.Singleton, Path: path}
	source := &form.Source{Index: b.Column, Name: name, Record: b.Record, Type: b.Record.Type, Singleton: b.Singleton}
	if !b.Singleton {
		i := slices.IndexFunc(b.Record.Columns, func(column desc.Column) bool {
			return len(column.Path) <= len(path) &&
				slices.EqualFunc(column.Path, path[:len(column.Path)], func(f *desc.Field, s form.Step) bool { return f == s.Field })
		})
		column := b.Record.Columns[i]
		source.Index, source.Name, source.Type = b.Column+i, name+column.Name(""), column.Type
		v.Path = path[len(column.Path):]
	}
	if c.sources[sourceKey{b, source.Index}] == nil {
		c.sources[sourceKey{b, source.Index}] = source
	}
	v.Source, c.cells[key] = c.sources[sourceKey{b, source.Index}], v
	return v
}

func zero(t *desc.Type) value {
	v := value{typ: t}
	eachLeaf(t, nil, func(t *desc.Type, _ []form.Step) { v.leaves = append(v.leaves, form.Constant(t, 0)) })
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

package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// expr returns the loaded value of e.
func (c *checker) expr(e ast.Expr) value {
	if c.work > maxWork {
		return value{}
	}
	v := c.load(e, c.place(e))
	return c.charge(e, v)
}

// charge counts v against the limit on the size of a kernel.
func (c *checker) charge(at ast.Node, v value) value {
	if c.work > maxWork {
		return value{}
	}
	if c.work += len(v.leaves); c.work > maxWork {
		return c.errorf(at, "the kernel is too large from here on: split the system in two")
	}
	return v
}

// place returns the value of e, which is not loaded if it is in a fragment or singleton.
func (c *checker) place(e ast.Expr) value {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.place(e.X)
	case *ast.Ident:
		return c.ident(e)
	case *ast.BasicLit:
		if e.Kind == token.INT || e.Kind == token.FLOAT {
			return c.untyped(e, constant.MakeFromLiteral(e.Value, e.Kind, 0))
		}
	case *ast.SelectorExpr:
		return c.selector(e)
	case *ast.IndexExpr:
		return c.index(e)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return c.binary(e, e.Op, operand{e.X, c.expr(e.X)}, operand{e.Y, c.expr(e.Y)})
	case *ast.CallExpr:
		return c.call(e)
	case *ast.CompositeLit:
		return c.composite(e)
	}
	return c.errorf(e, "%s is not in the kernel language: use numbers, fields and operators, or a system written in Go", c.text(e))
}

// boolean returns e, which must be a bool. It is false after an error.
func (c *checker) boolean(e ast.Expr) *form.Expr {
	if v := c.as(e, c.expr(e), form.Bool); v.valid() {
		return v.leaves[0]
	}
	return form.Constant(form.Bool, 0)
}

func (c *checker) selector(e *ast.SelectorExpr) value {
	if module, ok := c.qualifier(e); ok {
		if v, ok := c.member(e, module, source.GoName(e.Sel.Name)); ok {
			return v
		}
		return c.unknown(e, module, e.Sel.Name)
	}
	v := c.place(e.X)
	if !v.valid() {
		return v
	}
	if v.typ == nil || v.typ.Kind != desc.KindStruct {
		return c.errorf(e.Sel, "%s is %s, which has no fields here: remove .%s", c.text(e.X), v.typeName(), e.Sel.Name)
	}
	if f := c.field(v.typ, e.Sel); f != nil {
		return v.part(form.Step{Field: f}, f.Type)
	}
	return value{}
}

func (c *checker) field(t *desc.Type, id *ast.Ident) *desc.Field {
	if f := t.Record.Field(source.GoName(id.Name)); f != nil {
		return f
	}
	var names []string
	for _, f := range t.Record.Fields {
		names = append(names, f.Name)
	}
	otherwise := "its fields are " + strings.Join(names, ", ")
	if len(names) == 0 {
		otherwise = "it has none"
	}
	c.errorf(id, "%s has no field %s: %s", c.spell(t.Name), id.Name, suggest(id.Name, names, otherwise))
	return nil
}

func (c *checker) index(e *ast.IndexExpr) value {
	v, i := c.place(e.X), c.expr(e.Index)
	switch {
	case !v.valid() || !i.valid():
		return value{}
	case v.typ != nil && v.typ.Kind > desc.KindArray:
		return c.load(e.X, v) // which refuses lists and strings
	case v.typ == nil || v.typ.Kind != desc.KindArray:
		return c.errorf(e, "%s is %s, not an array: remove the index", c.text(e.X), v.typeName())
	case v.typ.Index != nil && (i.typ != v.typ.Index.Type || i.leaves[0].Op != form.Const):
		enum := v.typ.Index
		return c.errorf(e.Index, "the index of %s must be a constant of type %s: write one such as %[2]s%s", c.text(e.X), c.spell(enum.Name), enum.Values[0].Name)
	case i.number != nil:
		if i = c.represent(e.Index, i, form.Int32); !i.valid() {
			return i
		}
	case i.typ == nil || !isInteger(i.typ) && i.typ.Kind != desc.KindEnum || i.leaves[0].Op != form.Const:
		return c.errorf(e.Index, "an index must be a constant integer: choose the element with if, or use a system written in Go")
	}
	n := i.leaves[0].Bits
	if n >= uint64(v.typ.Len) || isNegative(i.leaves[0]) {
		return c.errorf(e.Index, "the index %s is out of range: use 0 to %d", c.text(e.Index), v.typ.Len-1)
	}
	return v.part(form.Step{Index: int(n)}, v.typ.Elem)
}

func isNegative(k *form.Expr) bool { return k.Type.Kind == desc.KindInt && k.Type.Int(k.Bits) < 0 }

// composite checks vec3{X: 1} and the like. As in Go, fields left out are zero.
func (c *checker) composite(e *ast.CompositeLit) value {
	if e.Type == nil {
		return c.errorf(e, "this value needs its type before the brace, as in vec3{X: 1}")
	}
	t := c.wholeType(e.Type)
	switch {
	case t == nil:
		return value{}
	case t.Kind != desc.KindStruct:
		return c.errorf(e, "%s has no fields: write the value without braces", t)
	case len(e.Elts) > 0 && !isKeyed(e.Elts[0]):
		return c.construct(e, t, e.Elts)
	}
	given, ok := map[*desc.Field]value{}, true
	for _, element := range e.Elts {
		pair, _ := element.(*ast.KeyValueExpr)
		if pair == nil || !isIdent(pair.Key) {
			return c.errorf(element, "name every field or none, as in vec2{X: 1, Y: 2}")
		}
		f := c.field(t, pair.Key.(*ast.Ident))
		if _, twice := given[f]; twice {
			return c.errorf(pair, "the field %s is given twice: remove one", f.Name)
		}
		if f != nil {
			given[f] = c.as(pair.Value, c.expr(pair.Value), f.Type)
		}
		ok = ok && given[f].valid()
	}
	if !ok {
		return value{}
	}
	v := value{typ: t}
	for _, f := range t.Record.Fields {
		if !given[f].valid() {
			if hasDefault(f) {
				return c.errorf(e, "this leaves out %s, which would be zero and not its default: give it a value", f.Name)
			}
			given[f] = zero(f.Type)
		}
		v.leaves = append(v.leaves, given[f].leaves...)
	}
	return v
}

// hasDefault reports whether a field starts as anything but zero.
func hasDefault(f *desc.Field) bool {
	return f.Self || slices.ContainsFunc(f.AppendDefault(nil), func(b byte) bool { return b != 0 })
}

func isKeyed(e ast.Expr) bool {
	_, ok := e.(*ast.KeyValueExpr)
	return ok
}

func isIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

// construct builds a struct from all its fields, in order.
func (c *checker) construct(at ast.Node, t *desc.Type, args []ast.Expr) value {
	if len(args) != len(t.Record.Fields) {
		return c.errorf(at, "%s takes %d values, not %d: give one for each field", c.spell(t.Name), len(t.Record.Fields), len(args))
	}
	v, ok := value{typ: t}, true
	for i, f := range t.Record.Fields {
		part := c.as(args[i], c.expr(args[i]), f.Type)
		v.leaves, ok = append(v.leaves, part.leaves...), ok && part.valid()
	}
	if !ok {
		return value{}
	}
	return v
}

func (c *checker) convert(e *ast.CallExpr, t *desc.Type) value {
	if t.Kind == desc.KindStruct {
		if !c.holdable(e.Fun, t) {
			return value{}
		}
		return c.construct(e, t, e.Args)
	}
	if len(e.Args) != 1 {
		return c.errorf(e, "a conversion takes one value, as in %s(x)", c.text(e.Fun))
	}
	arg := e.Args[0]
	v := c.expr(arg)
	if v.number != nil && v.number.Kind() == constant.Float && isInteger(t) {
		if whole := constant.ToInt(v.number); whole.Kind() != constant.Int || !fits(whole, t) {
			v = c.represent(arg, v, form.Float64) // and then it truncates and saturates as any float does
		}
	}
	switch {
	case v.typ == nil || v.typ == t || !isNumeric(v.typ) || !isNumeric(t):
		v = c.as(arg, v, t)
		v.variable = false
		return v
	case isFloat(v.typ) && t.Enum != nil || isFloat(t) && v.typ.Enum != nil:
		return c.errorf(e, "%s does not convert to %s directly: convert it to int32 first", v.typ, t)
	}
	return scalar(c.op(form.Convert, t, v.leaves[0]))
}

func fits(whole constant.Value, t *desc.Type) bool {
	_, ok := integerBits(whole, t)
	return ok
}

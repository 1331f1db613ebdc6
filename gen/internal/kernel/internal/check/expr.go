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
	if v.results != nil {
		return c.errorf(e, "%s has %d results: give each a name with :=", c.text(e), len(v.results))
	}
	return c.charge(e, v)
}

const tooLarge = "the kernel is too large from here on: split the system in two"

// charge counts v against the limit on the size of a kernel.
func (c *checker) charge(at ast.Node, v value) value {
	if !c.spend(at, len(v.leaves)) {
		return value{}
	}
	return v
}

// spend counts some work, and reports whether the kernel is still within its limit. Passing that is one error.
func (c *checker) spend(at ast.Node, work int) bool {
	if c.work > maxWork {
		return false
	}
	if c.work += work; c.work > maxWork {
		c.errorf(at, tooLarge)
	}
	return c.work <= maxWork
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
	if v.mate != nil {
		return c.ofMate(v, e.Sel)
	}
	if axes, ok := swizzle(v, e.Sel.Name); ok {
		return axes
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

// indexes reports whether an index is of the enum that an array, which may be nil, asks for.
func (c *checker) indexes(e *ast.IndexExpr, array *desc.Type, index value) bool {
	if array == nil || array.Index == nil || index.typ == array.Index.Type {
		return true
	}
	c.errorf(e.Index, "the index of %s must be of type %s: write one such as %[2]s%s", c.text(e.X), c.spell(array.Index.Name), array.Index.Values[0].Name)
	return false
}

func (c *checker) index(e *ast.IndexExpr) value {
	if name, ok := c.among(e.X, slices.Concat(c.System.LookupRead, c.System.LookupWrite)); ok {
		return c.lookUp(e, name)
	}
	if b := c.bufferNamed(e.X); b != nil {
		index := c.expr(e.Index)
		if index.valid() && !c.indexes(e, b.Entries, index) {
			return value{}
		}
		if i := c.integerIndex(e, index); i != nil {
			return c.bufferElement(b, i)
		}
		return value{}
	}
	if d := c.Schema.Lookup(c.qualified(e.X)); d.Class == desc.ClassFragment && !c.condition && !c.inFunction() {
		return c.errorf(e, "the system does not look up %s: list it under lookup", c.text(e.X))
	}
	v, index := c.place(e.X), c.expr(e.Index)
	switch {
	case !v.valid() || !index.valid():
		return value{}
	case v.typ == nil || v.typ.Elem == nil:
		return c.errorf(e, "%s is %s, not an array: remove the index", c.text(e.X), v.typeName())
	case !c.indexes(e, v.typ, index):
		return value{}
	}
	i := c.integerIndex(e, index)
	switch {
	case i == nil:
		return value{}
	case i.Op == form.Const && (i.Bits >= uint64(v.typ.Len) || isNegative(i)):
		return c.errorf(e.Index, "the index %s is out of range: use 0 to %d", c.text(e.Index), v.typ.Len-1)
	}
	return c.element(e.X, v, i)
}

// integerIndex returns nil after an error.
func (c *checker) integerIndex(e *ast.IndexExpr, i value) *form.Expr {
	if i.number != nil {
		i = c.represent(e.Index, i, form.Int32)
	}
	switch {
	case !i.valid():
		return nil
	case i.typ == nil || !isInteger(i.typ) && i.typ.Kind != desc.KindEnum:
		c.errorf(e.Index, "an index must be an integer, not %s: convert it with int32(...)", i.typeName())
		return nil
	}
	return i.leaves[0]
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
	operands, ok := c.operands(args)
	if !ok {
		return value{}
	}
	if v, ok := c.fromVectors(at, t, operands); ok {
		return v
	}
	if len(args) != len(t.Record.Fields) {
		return c.errorf(at, "%s takes %d values, not %d: give one for each field", c.spell(t.Name), len(t.Record.Fields), len(args))
	}
	v := value{typ: t}
	for i, f := range t.Record.Fields {
		part := c.as(args[i], operands[i].value, f.Type)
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

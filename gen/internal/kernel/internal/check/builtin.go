package check

import (
	"go/ast"
	"go/constant"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file has the built-in names that a schema's own hide.

// mathFunctions are those of the prelude that work on a number, or on each axis of a vector.
var mathFunctions = map[string]operator{
	"sin": single, "cos": single, "tan": single, "asin": single, "acos": single, "atan": single, "atan2": single,
	"exp": single, "log": single, "pow": single,
	"round": {accepts: isFloat, needs: "a float or vector"}, "ceil": {accepts: isFloat, needs: "a float or vector"},
	"sign": {accepts: func(t *desc.Type) bool { return isFloat(t) || t.Kind == desc.KindInt }, needs: "a signed number or vector"},
}

var single = operator{accepts: func(t *desc.Type) bool { return t == form.Float32 }, needs: "float32 or a vector"}

// otherFunctions are the rest. The last two are the prelude's, and take what they declare.
var otherFunctions = []string{"len", "random", "axisAngle", "conjugate"}

var quatType = desc.Builtin("quat")

func (c *checker) operands(args []ast.Expr) (all []operand, ok bool) {
	ok = true
	for _, arg := range args {
		all = append(all, operand{arg, c.expr(arg)})
		ok = ok && all[len(all)-1].valid()
	}
	return all, ok
}

// laterCall checks a call of a schema's function or of one of this file. It reports whether there is such a function.
func (c *checker) laterCall(e *ast.CallExpr, name string) (value, bool) {
	declared := c.functionNamed(e.Fun)
	_, isMath := mathFunctions[name]
	switch {
	case declared != nil:
	case name == "len":
		return c.lenCall(e), true
	case name == "random" && (c.inFunction() || c.condition):
		return c.errorf(e, "only a kernel can draw a random number: draw it there, and pass it"), true
	case name == "random" && len(e.Args) > 0:
		return c.errorf(e, "wrong number of arguments: write random()"), true
	case name == "random":
		return c.random(e), true
	case effects[name] != "":
		return c.errorf(e, "%s has no value: make it a statement of a kernel", name), true
	case !isMath && !slices.Contains(otherFunctions, name) && !c.inPrelude():
		return value{}, false
	}
	args, ok := c.operands(e.Args)
	switch {
	case !ok:
		return value{}, true
	case declared != nil:
		known := len(c.errors)
		f := c.parseFunction(declared)
		if c.errors = c.errors[:known]; f == nil {
			return c.errorf(e, "the function %s has errors: mend them first", name), true
		}
		return c.inline(e, f, nil, args), true
	case isMath:
		return c.mathCall(e, name, args), true
	case name == "bits":
		return scalar(c.op(form.Reinterpret, form.Uint32, args[0].leaves[0])), true
	case name == "fromBits":
		return scalar(c.op(form.Reinterpret, form.Float32, args[0].leaves[0])), true
	default:
		return c.inline(e, preludeFunctions()[name], nil, args), true
	}
}

func (c *checker) mathCall(e *ast.CallExpr, name string, args []operand) value {
	if want := preludeFunctions()[name].typ.Params.NumFields(); len(args) != want {
		return c.errorf(e, "wrong number of arguments: %s takes %d", name, want)
	}
	if !slices.ContainsFunc(args, func(o operand) bool { return o.number == nil }) {
		args[0].value = c.as(args[0].at, args[0].value, form.Float32)
	}
	values := c.unify(true, args...)
	if values == nil {
		return value{}
	}
	result := value{typ: values[0].typ}
	if o := mathFunctions[name]; !o.accepts(elementType(result.typ)) {
		return c.refuse(e, name, o, result.typ)
	}
	for i := range values[0].leaves {
		var axes []value
		for _, v := range values {
			axes = append(axes, scalar(v.leaves[i]))
		}
		axis := c.prelude(e, name, axes...)
		if !axis.valid() {
			return axis
		}
		result.leaves = append(result.leaves, axis.leaves...)
	}
	return result
}

func (c *checker) lenCall(e *ast.CallExpr) value {
	if len(e.Args) != 1 {
		return c.errorf(e, "wrong number of arguments: write len(x)")
	}
	if b := c.bufferNamed(e.Args[0]); b != nil {
		return scalar(c.op(form.Convert, form.Int32, c.bufferLength(b)))
	}
	switch v := c.place(e.Args[0]); {
	case !v.valid():
		return v
	case v.typ == nil || v.typ.Elem == nil:
		return c.errorf(e, "len needs an array, list, string, buffer or asset, not %s: for a vector, use length", v.typeName())
	case v.typ.Kind == desc.KindArray:
		return value{number: constant.MakeInt64(int64(v.typ.Len))}
	default:
		return scalar(c.op(form.Convert, form.Int32, c.length(e, v)))
	}
}

// swizzle returns v.XY and the like, or false if name is none.
func swizzle(v value, name string) (value, bool) {
	if !isVector(v.typ) && v.typ != quatType || len(name) < 2 || len(name) > 3 {
		return value{}, false
	}
	result := value{typ: vectorOf(elementType(v.typ.Record.Fields[0].Type), len(name))}
	for _, letter := range strings.ToUpper(name) {
		f := v.typ.Record.Field(string(letter))
		if f == nil {
			return value{}, false
		}
		result.axes = append(result.axes, v.part(form.Step{Field: f}, f.Type))
	}
	return result, true
}

func vectorOf(element *desc.Type, axes int) *desc.Type {
	name := map[int]string{2: "vec2", 3: "vec3"}[axes]
	if !isFloat(element) {
		name = "i" + name
	}
	return desc.Builtin(name)
}

// fromVectors checks vec3(v2, z), quat(v3, w) and the conversion of a vector. It reports whether any argument is a vector.
func (c *checker) fromVectors(at ast.Node, t *desc.Type, args []operand) (value, bool) {
	if !isVector(t) && t != quatType || !slices.ContainsFunc(args, func(o operand) bool { return isVector(o.typ) }) {
		return value{}, false
	}
	v, element := value{typ: t}, t.Record.Fields[0].Type
	for _, arg := range args {
		if !isVector(arg.typ) {
			if arg.value = c.as(arg.at, arg.value, element); !arg.valid() {
				return value{}, true
			}
		}
		for _, leaf := range arg.leaves {
			if leaf.Type != element {
				leaf = c.op(form.Convert, element, leaf)
			}
			v.leaves = append(v.leaves, leaf)
		}
	}
	if len(v.leaves) != len(t.Record.Fields) {
		return c.errorf(at, "%s takes %d axes, not %d: pick them as in v.XY", t, len(t.Record.Fields), len(v.leaves)), true
	}
	return v, true
}

// product checks q * q and q * v.
func (c *checker) product(at ast.Node, q, y operand) value {
	switch {
	case y.typ == quatType:
		return c.prelude(at, "compose", q.value, y.value)
	case y.typ == desc.Builtin("vec3"):
		return c.prelude(at, "rotate", q.value, y.value)
	case !y.valid():
		return value{}
	default:
		return c.errorf(at, "a quat multiplies a quat or a vec3, not %s: use its fields", y.typeName())
	}
}

package check

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A function is a built-in. Those that are one operation have an operator.
type function struct {
	params string
	operator
}

var functions = map[string]function{
	"min":       {"a, b", operator{form.Min, isNumber, "numbers or vectors"}},
	"max":       {"a, b", operator{form.Max, isNumber, "numbers or vectors"}},
	"abs":       {"x", operator{form.Abs, isNumber, "a number or vector"}},
	"floor":     {"x", operator{form.Floor, isFloat, "a float or vector"}},
	"sqrt":      {"x", operator{form.Sqrt, isFloat, "a float or vector"}},
	"clamp":     {"x, lo, hi", operator{accepts: isNumber, needs: "numbers or vectors"}},
	"lerp":      {"a, b, t", operator{accepts: isFloat, needs: "floats or vectors"}},
	"dot":       {params: "a, b"},
	"cross":     {params: "a, b"},
	"length":    {params: "v"},
	"normalize": {params: "v"},
}

func (c *checker) call(e *ast.CallExpr) value {
	name := c.text(e.Fun)
	f, ok := functions[name]
	if e.Ellipsis.IsValid() {
		return c.errorf(e, "... is not in the kernel language: list the arguments")
	}
	if t := c.typeOf(e.Fun); !ok && t != nil {
		return c.convert(e, t)
	}
	if !ok {
		if v, ok := c.laterCall(e, name); ok {
			return v
		}
	}
	var args []operand
	for _, arg := range e.Args {
		args = append(args, operand{arg, c.expr(arg)})
	}
	want := strings.Count(f.params, ",") + 1
	switch {
	case !ok:
		names := slices.Concat(slices.Collect(maps.Keys(functions)), slices.Collect(maps.Keys(mathFunctions)), otherFunctions)
		for _, f := range c.Schema.Module(c.Module).Functions {
			names = append(names, desc.Local(f.Name))
		}
		slices.Sort(names)
		return c.notType(e.Fun, "function", names, "the functions are "+strings.Join(names, ", "))
	case len(args) < want || len(args) > want && f.op != form.Min && f.op != form.Max:
		return c.errorf(e, "wrong number of arguments: write %s(%s)", name, f.params)
	case slices.ContainsFunc(args, func(o operand) bool { return !o.valid() }):
		return value{}
	case f.accepts == nil:
		return c.geometry(name, args)
	case !slices.ContainsFunc(args, func(o operand) bool { return o.number == nil }):
		return c.constantCall(e, name, args)
	}
	values := c.unify(true, args...)
	if values == nil {
		return value{}
	}
	if t := values[0].typ; !f.accepts(elementType(t)) {
		return c.refuse(e, name, f.operator, t)
	}
	return c.apply(name, values)
}

func (c *checker) apply(name string, args []value) value {
	x := args[0]
	switch op := functions[name].op; {
	case name == "clamp":
		return c.each(form.Min, c.each(form.Max, x, args[1]), args[2])
	case name == "lerp":
		x.leaves = c.share(x.leaves...)
		return c.each(form.Add, x, c.each(form.Mul, c.each(form.Sub, args[1], x), args[2]))
	case op == form.Abs && x.typ.Kind == desc.KindUint:
		return scalar(x.leaves[0])
	case len(args) == 1:
		return c.each(op, x)
	default:
		for i, y := range args[1:] {
			if x = c.each(op, x, y); i%maxDepth == maxDepth-1 {
				x.leaves = c.share(x.leaves...) // a long list is no deep tree
			}
		}
		return x
	}
}

func (c *checker) constantCall(at ast.Node, name string, args []operand) value {
	var values []value
	for _, arg := range args {
		values = append(values, arg.value)
	}
	switch name {
	case "clamp":
		return c.foldCall(at, form.Min, []value{c.foldCall(at, form.Max, values[:2]), values[2]})
	case "lerp":
		span := operand{at, c.binary(at, token.SUB, args[1], args[0])}
		return c.binary(at, token.ADD, args[0], operand{at, c.binary(at, token.MUL, span, args[2])})
	default:
		return c.foldCall(at, functions[name].op, values)
	}
}

// geometry checks the functions that take only vectors.
func (c *checker) geometry(name string, args []operand) value {
	for _, arg := range args {
		if (!isVector(arg.typ) || !isFloat(elementType(arg.typ))) && (arg.typ != quatType || name == "cross") {
			return c.errorf(arg.at, "%s needs a vec2 or vec3, not %s: build one with vec3(x, y, z)", name, arg.typeName())
		}
	}
	values := c.unify(false, args...)
	if values == nil {
		return value{}
	}
	if name == "dot" {
		return scalar(c.reduce(form.Add, c.each(form.Mul, values...).leaves))
	}
	v := value{typ: values[0].typ, leaves: c.share(values[0].leaves...)}
	if name == "cross" {
		return c.cross(v, c.share(values[1].leaves...))
	}
	length := c.op(form.Sqrt, form.Float32, c.reduce(form.Add, c.each(form.Mul, v, v).leaves))
	if name == "length" {
		return scalar(length)
	}
	return c.normalize(v, c.temporary("length", length))
}

func (c *checker) cross(v value, b []*form.Expr) value {
	a := v.leaves
	area := func(i, j int) *form.Expr {
		return c.op(form.Sub, form.Float32, c.op(form.Mul, form.Float32, a[i], b[j]), c.op(form.Mul, form.Float32, a[j], b[i]))
	}
	if len(a) == 2 {
		return scalar(area(0, 1))
	}
	return value{typ: v.typ, leaves: []*form.Expr{area(1, 2), area(2, 0), area(0, 1)}}
}

func (c *checker) normalize(v value, length *form.Expr) value {
	unit, divide, nought := value{typ: v.typ}, &form.Assign{}, form.Constant(form.Float32, 0)
	for i, f := range v.typ.Record.Fields {
		axis := c.temporary("unit"+f.Name, nought)
		unit.leaves = append(unit.leaves, axis)
		divide.Targets = append(divide.Targets, axis.Var)
		divide.Values = append(divide.Values, c.op(form.Div, form.Float32, v.leaves[i], length))
	}
	c.out = append(c.out, &form.If{Cond: c.op(form.Ne, form.Bool, length, nought), Then: []form.Stmt{divide}})
	return unit
}

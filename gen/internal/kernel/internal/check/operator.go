package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An operand is a value with the text that errors point at.
type operand struct {
	at ast.Node
	value
}

// An operator applies to the scalar types that accepts likes, which needs describes.
type operator struct {
	op      form.Op
	accepts func(*desc.Type) bool
	needs   string
}

func isBool(t *desc.Type) bool    { return t == form.Bool }
func isOrdered(t *desc.Type) bool { return isNumber(t) || t.Kind == desc.KindEnum }
func isAny(*desc.Type) bool       { return true }

var operators = map[token.Token]operator{
	token.ADD:     {form.Add, isNumber, "numbers or vectors"},
	token.SUB:     {form.Sub, isNumber, "numbers or vectors"},
	token.MUL:     {form.Mul, isNumber, "numbers or vectors"},
	token.QUO:     {form.Div, isNumber, "numbers or vectors"},
	token.REM:     {form.Rem, isInteger, "integers"},
	token.AND:     {form.And, hasBits, "integers or flags"},
	token.OR:      {form.Or, hasBits, "integers or flags"},
	token.XOR:     {form.Xor, hasBits, "integers or flags"},
	token.AND_NOT: {form.AndNot, hasBits, "integers or flags"},
	token.SHL:     {form.Shl, hasBits, "an integer or flags"},
	token.SHR:     {form.Shr, hasBits, "an integer or flags"},
	token.LAND:    {form.And, isBool, "bools"},
	token.LOR:     {form.Or, isBool, "bools"},
	token.EQL:     {form.Eq, isAny, ""},
	token.NEQ:     {form.Ne, isAny, ""},
	token.LSS:     {form.Lt, isOrdered, "numbers or enums"},
	token.LEQ:     {form.Le, isOrdered, "numbers or enums"},
	token.GTR:     {form.Gt, isOrdered, "numbers or enums"},
	token.GEQ:     {form.Ge, isOrdered, "numbers or enums"},
}

var unaryOperators = map[token.Token]operator{
	token.ADD: {form.Add, isNumber, "a number or vector"},
	token.SUB: {form.Neg, isNumber, "a number or vector"},
	token.XOR: {form.Not, hasBits, "an integer or flags"},
	token.NOT: {form.Not, isBool, "a bool"},
}

// op builds an operation whose result has type t.
func (c *checker) op(op form.Op, t *desc.Type, args ...*form.Expr) *form.Expr {
	if slices.ContainsFunc(args, func(e *form.Expr) bool { return e.Op != form.Const }) {
		return &form.Expr{Op: op, Type: t, Args: args}
	}
	x, y := args[0].Bits, args[len(args)-1].Bits
	switch {
	case op == form.And:
		return form.Constant(t, x&y)
	case op == form.Or:
		return form.Constant(t, x|y)
	case op == form.Not && t == form.Bool:
		return form.Constant(t, x^1)
	case op == form.Not:
		return form.Constant(t, ^x)
	}
	// A typed constant behaves as a variable does: it wraps, rounds and has a -0.
	k := c.temporary("k", args[0])
	c.definitions[k.Var] = args[0]
	return &form.Expr{Op: op, Type: t, Args: append([]*form.Expr{k}, args[1:]...)}
}

// elementType returns the type of a vector's axes, and any other type as it is.
func elementType(t *desc.Type) *desc.Type {
	if isVector(t) {
		return t.Record.Fields[0].Type
	}
	return t
}

func (c *checker) refuse(at ast.Node, what string, o operator, t *desc.Type) value {
	remedy := "convert it, or use another operation"
	switch {
	case isVector(t):
		remedy = "use an axis, or its length"
	case t.Kind == desc.KindStruct:
		remedy = "use its fields"
	case t == form.Bool:
		remedy = "bools have &&, ||, !, == and !="
	case o.needs == "bools" || o.needs == "a bool":
		remedy = "compare it, as in x != 0"
	}
	return c.errorf(at, "%s needs %s, not %s: %s", what, o.needs, t, remedy)
}

func (c *checker) unary(e *ast.UnaryExpr) value {
	o, ok := unaryOperators[e.Op]
	if !ok {
		return c.errorf(e, "the operator %s is not in the kernel language: remove it", e.Op)
	}
	v := c.expr(e.X)
	if v.number != nil && (o.op != form.Not || e.Op == token.XOR && v.number.Kind() == constant.Int) {
		return c.untyped(e, constant.UnaryOp(e.Op, v.number, 0))
	}
	if v = c.typed(e.X, v); !v.valid() {
		return v
	}
	if !o.accepts(elementType(v.typ)) {
		return c.refuse(e, e.Op.String(), o, v.typ)
	}
	if e.Op == token.ADD {
		return value{typ: v.typ, leaves: v.leaves}
	}
	return c.each(o.op, v)
}

// each applies op to the leaves of values of one type, position by position.
func (c *checker) each(op form.Op, values ...value) value {
	result := value{typ: values[0].typ}
	for i, leaf := range values[0].leaves {
		var args []*form.Expr
		for _, v := range values {
			args = append(args, v.leaves[i])
		}
		t := leaf.Type
		if op >= form.Eq {
			t = form.Bool
		}
		result.leaves = append(result.leaves, c.op(op, t, args...))
	}
	return result
}

// unify gives the operands one type, or returns nil after an error. With spread,
// a float32 beside a vector stands for each of its axes.
func (c *checker) unify(spread bool, operands ...operand) []value {
	if slices.ContainsFunc(operands, func(o operand) bool { return !o.valid() }) {
		return nil
	}
	var t *desc.Type
	for _, o := range operands {
		// The time step is the one to blame in a mismatch, because it has a twin.
		if t == nil && !isStep(o.value) || spread && !isVector(t) && isVector(o.typ) {
			t = o.typ
		}
	}
	for _, o := range operands {
		if o.typ != nil && (t == nil || isStep(o.value) && isInteger(t)) {
			t = o.typ
		}
	}
	if t == nil {
		if t = c.typed(operands[0].at, operands[0].value).typ; t == nil {
			return nil
		}
	}
	values, ok := make([]value, len(operands)), true
	for i, o := range operands {
		if !spread || !isVector(t) || isVector(o.typ) {
			values[i] = c.as(o.at, o.value, t)
		} else if axis := c.as(o.at, o.value, elementType(t)); axis.valid() {
			values[i] = value{typ: t, leaves: slices.Repeat(c.share(axis.leaves...), len(t.Record.Fields))}
		}
		ok = ok && values[i].valid()
	}
	if !ok {
		return nil
	}
	return values
}

func isStep(v value) bool {
	return len(v.leaves) == 1 && v.leaves[0].Op == form.Load && v.leaves[0].Var.Param
}

func (c *checker) binary(at ast.Node, tok token.Token, x, y operand) value {
	o, ok := operators[tok]
	switch {
	case !ok:
		return c.errorf(at, "the operator %s is not in the kernel language: remove it", tok)
	case x.number != nil && y.number != nil && tok != token.LAND && tok != token.LOR:
		return c.fold(at, tok, x.number, y.number)
	case o.op == form.Mul && x.typ == quatType:
		return c.product(at, x, y)
	case o.op == form.Shl || o.op == form.Shr:
		return c.shift(tok, x, y)
	}
	values := c.unify(o.op == form.Mul || o.op == form.Div || o.op == form.Rem, x, y)
	if values == nil {
		return value{}
	}
	t := values[0].typ
	if !o.accepts(elementType(t)) || isVector(t) && o.op >= form.Lt {
		return c.refuse(at, tok.String(), o, t)
	}
	result := c.each(o.op, values...)
	switch {
	case o.op < form.Eq:
		return result
	case len(result.leaves) == 0:
		return truth(o.op == form.Eq)
	case o.op == form.Ne:
		return scalar(c.reduce(form.Or, result.leaves))
	default:
		return scalar(c.reduce(form.And, result.leaves))
	}
}

// reduce joins terms with op, from left to right.
func (c *checker) reduce(op form.Op, terms []*form.Expr) *form.Expr {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = c.op(op, sum.Type, sum, term)
	}
	return sum
}

func (c *checker) shift(tok token.Token, x, y operand) value {
	o, v, count := operators[tok], c.typed(x.at, x.value), c.typed(y.at, y.value)
	switch {
	case !v.valid() || !count.valid():
		return value{}
	case !hasBits(v.typ):
		return c.refuse(x.at, tok.String(), o, v.typ)
	case !isInteger(count.typ):
		return c.errorf(y.at, "the count of a shift must be an integer, not %s: convert it with uint32(...)", count.typ)
	}
	n := count.leaves[0]
	switch {
	case n.Op == form.Const && n.Bits >= uint64(8*v.typ.Size):
		return c.errorf(y.at, "%s has %d bits: shift it by 0 to %d", v.typ, 8*v.typ.Size, 8*v.typ.Size-1)
	case n.Op == form.Const:
		n = form.Constant(form.Uint32, n.Bits)
	case n.Type.Kind == desc.KindInt && n.Type.Size == 8: // a negative count is a huge one, where Go would panic
		n = c.op(form.Convert, form.Uint64, n)
	case n.Type.Kind == desc.KindInt:
		n = c.op(form.Convert, form.Uint32, n)
	}
	return scalar(c.op(o.op, v.typ, v.leaves[0], n))
}

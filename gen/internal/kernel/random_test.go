package kernel_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A term is an expression's text and its meaning.
type term struct {
	text string
	eval func(m *machine) []uint64
}

func texts(terms []term) string {
	var all []string
	for _, t := range terms {
		all = append(all, t.text)
	}
	return strings.Join(all, ", ")
}

func evaluate(m *machine, terms []term) (values [][]uint64) {
	for _, t := range terms {
		values = append(values, t.eval(m))
	}
	return values
}

func joined(v ...[]uint64) []uint64 { return slices.Concat(v...) }

var self = term{"self", func(m *machine) []uint64 { return []uint64{m.number(entities, m.row)} }}

func fixed(text string, bits uint64) term {
	return term{text, func(*machine) []uint64 { return []uint64{bits} }}
}

// untyped returns a literal that suits t, which is a number, an enum or flags.
func (a *author) untyped(t *desc.Type) term {
	bits := randomBits(a.Rand, t)
	if t.Kind != desc.KindFloat {
		return fixed("("+exact(t, bits).String()+")", bits)
	}
	f := t.Float(bits)
	if f == 0 || math.IsNaN(f) || math.IsInf(f, 0) {
		return fixed("0", 0)
	}
	return fixed("("+strconv.FormatFloat(f, 'e', -1, 8*t.Size)+")", bits)
}

var named = map[string][]term{
	"float32":      {fixed("dt", floatBits(f32, 1.0/60)), fixed("Gravity", floatBits(f32, 9.8)), fixed("float32(Drag)", floatBits(f32, -0.25))},
	"float64":      {fixed("dt64", math.Float64bits(1.0/60))},
	"int32":        {fixed("int32(MaxUnits / core.Limit)", 9)},
	"uint8":        {fixed("Slot", 2)},
	"bool":         {fixed("true", 1), fixed("false", 0), fixed("Hard", 1)},
	"template":     {fixed("Soldier", uint64(desc.ID("game.Soldier"))), fixed("template(none)", 0)},
	"entity":       {fixed("entity(none)", 0)},
	"game.Team":    {fixed("TeamRed", 1), fixed("team_blue", 2)},
	"game.Buttons": {fixed("ButtonsJump", 1), fixed("ButtonsDuck", 4)},
	"core.Mode":    {fixed("core.ModeSwim", 1)},
}

func (a *author) leaf(t *desc.Type, depth int) term {
	switch n := a.IntN(12); {
	case n == 0 && named[t.Name] != nil:
		if k := pick(a.Rand, named[t.Name]); a.function == nil || !strings.HasPrefix(k.text, "dt") {
			return k
		}
	case n == 1 && (isInteger(t) || t.Kind == desc.KindFloat):
		return a.literal(t, 0)
	case n < 4 && t == f32 && a.mayDraw:
		return term{"random()", func(m *machine) []uint64 { return []uint64{m.random()} }}
	case n < 4 && t == entityType && a.function == nil:
		return self
	case n == 2 && t == i32:
		if p, ok := a.sequence(math.MaxInt); ok && p.typ.Kind != desc.KindArray {
			return term{"len(" + p.text + ")", func(m *machine) []uint64 { return []uint64{uint64(count(p.typ, p.find(m)))} }}
		}
	case n == 3 && t == i32 && a.function == nil:
		return term{"len(Kinds)", func(m *machine) []uint64 {
			return []uint64{m.number(needs[desc.Need{Kind: desc.NeedLength, Name: "game.Kinds"}], 0)}
		}}
	}
	if p, ok := a.readable(t, depth); ok {
		return p.term()
	}
	return a.literal(t, 0)
}

// literal returns a constant, or a struct that is built from its fields.
func (a *author) literal(t *desc.Type, depth int) term {
	switch {
	case t.Kind == desc.KindStruct:
		var fields []term
		for _, f := range t.Record.Fields {
			fields = append(fields, a.expr(f.Type, depth))
		}
		return term{"(" + goName(t.Name) + "{" + texts(fields) + "})", func(m *machine) []uint64 { return joined(evaluate(m, fields)...) }}
	case isArithmetic(t):
		literal := a.untyped(t)
		return term{t.Name + "(" + literal.text + ")", literal.eval}
	default:
		return pick(a.Rand, named[t.Name])
	}
}

func apply(format string, f func(args ...[]uint64) []uint64, args ...term) term {
	var texts []any
	for _, arg := range args {
		texts = append(texts, arg.text)
	}
	return term{fmt.Sprintf(format, texts...), func(m *machine) []uint64 { return f(evaluate(m, args)...) }}
}

func operation(op string, t *desc.Type, args ...term) term {
	format := "(%s " + strings.ReplaceAll(op, "%", "%%") + " %s)"
	switch {
	case op == "neg", op == "not":
		format = map[string]string{"neg": "(-%s)", "not": "(^%s)"}[op]
	case 'a' <= op[0] && op[0] <= 'z':
		format = op + "(%s" + strings.Repeat(", %s", len(args)-1) + ")"
	}
	return apply(format, func(v ...[]uint64) []uint64 { return axes(op, t, v[0], v[len(v)-1]) }, args...)
}

// pair returns two operands of type t, of which one may be a literal.
func (a *author) pair(t *desc.Type, depth int) []term {
	pair := []term{a.expr(t, depth), a.expr(t, depth)}
	if a.IntN(4) == 0 && (isInteger(t) || t.Kind == desc.KindFloat || t.Enum != nil) {
		pair[a.IntN(2)] = a.untyped(t)
	}
	return pair
}

func (a *author) expr(t *desc.Type, depth int) term {
	if depth--; depth < 0 || a.IntN(6) == 0 {
		return a.leaf(t, depth+1+a.IntN(2))
	}
	if f := a.callable(func(f *function) bool { return slices.Equal(f.results, []*desc.Type{t}) }); f != nil && a.IntN(3) == 0 {
		return a.call(f, depth)
	}
	switch t.Kind {
	case desc.KindBool:
		return a.boolean(depth)
	case desc.KindStruct:
		return a.composite(t, depth)
	case desc.KindEntity, desc.KindTemplate, desc.KindArray:
		return a.leaf(t, depth+1)
	case desc.KindEnum:
		return a.conversion(t, depth)
	}
	ops := []string{"+", "-", "*", "/", "+", "-", "*", "min", "max", "neg", "abs", "clamp", "convert", "convert"}
	switch {
	case t == buttons:
		ops = []string{"&", "|", "^", "&^", "not", "<<", ">>", "convert"}
	case isInteger(t):
		if ops = append(ops, "%", "&", "|", "^", "&^", "not", "<<", ">>"); t.Kind == desc.KindInt {
			ops = append(ops, "sign")
		}
	case t == f32:
		ops = append(ops, "floor", "sqrt", "lerp", "dot", "length", "round", "ceil", "sign", "twin", "twin", "twin")
	default:
		ops = append(ops, "floor", "sqrt", "lerp", "round", "ceil", "sign")
	}
	return a.arithmetic(pick(a.Rand, ops), t, depth)
}

func (a *author) arithmetic(op string, t *desc.Type, depth int) term {
	if isLong(t) && !a.wild && strings.Contains("*/%", op) {
		op = "-"
	}
	switch vector := pick(a.Rand, []*desc.Type{vec2, vec3}); op {
	case "convert":
		return a.conversion(t, depth)
	case "twin":
		return a.transcendental(t, depth)
	case "neg", "not", "abs", "floor", "sqrt", "round", "ceil", "sign":
		return operation(op, t, a.expr(t, depth))
	case "<<", ">>":
		return a.shift(op, t, depth)
	case "clamp":
		return apply("clamp(%s, %s, %s)", func(v ...[]uint64) []uint64 {
			return axes("min", t, axes("max", t, v[0], v[1]), v[2])
		}, append(a.pair(t, depth), a.leaf(t, 0))...)
	case "lerp":
		by := t
		if !t.Scalar() {
			by = f32
		}
		return apply("lerp(%s, %s, %s)", func(v ...[]uint64) []uint64 {
			return axes("+", t, v[0], axes("*", t, axes("-", t, v[1], v[0]), v[2]))
		}, append(a.pair(t, depth), a.leaf(by, 0))...)
	case "dot":
		return apply("dot(%s, %s)", func(v ...[]uint64) []uint64 { return dot(v[0], v[1]) }, a.pair(vector, depth)...)
	case "length":
		return apply("length(%s)", func(v ...[]uint64) []uint64 { return length(v[0]) }, a.expr(vector, depth))
	default:
		return operation(op, t, a.pair(t, depth)...)
	}
}

func (a *author) shift(op string, t *desc.Type, depth int) term {
	n := a.Uint64N(uint64(8 * t.Size))
	count := fixed(fmt.Sprint(n), n)
	if a.IntN(3) > 0 {
		if p, ok := a.readable(a.typeWhere(isInteger), 0); ok {
			count = p.term() // the bits of a negative count are 128 or more
		}
	}
	return operation(op, t, a.expr(t, depth), count)
}

func (a *author) conversion(to *desc.Type, depth int) term {
	from := typeNamed(pick(a.Rand, scalarTypes))
	mixes := func(x, y *desc.Type) bool { return x.Kind == desc.KindFloat && (y.Enum != nil || isLong(y) && !a.wild) }
	if !isInteger(from) && from.Kind != desc.KindFloat && from.Enum == nil || mixes(from, to) || mixes(to, from) {
		from = desc.Builtin("int32")
	}
	return apply(goName(to.Name)+"(%s)", func(v ...[]uint64) []uint64 { return []uint64{convert(from, to, v[0][0])} }, a.expr(from, depth))
}

func (a *author) composite(t *desc.Type, depth int) term {
	switch {
	case t == quat:
		return a.quaternion(depth)
	case swizzled[t] == nil || a.IntN(12) == 0:
		return a.literal(t, depth)
	default:
		return a.vector(t, depth)
	}
}

func (a *author) vector(t *desc.Type, depth int) term {
	axis, ops := t.Record.Fields[0].Type, []string{"+", "-", "*", "/", "neg", "abs", "min", "clamp", "sign", "scale", "scale", "make", "convert"}
	if axis == f32 {
		ops = append(ops, "lerp", "normalize", "cross", "rotate", "round", "twin")
	} else {
		ops = append(ops, "%", "&")
	}
	switch op := pick(a.Rand, ops); {
	case op == "scale":
		pair := []term{a.expr(t, depth), a.expr(axis, depth)}
		a.Shuffle(2, func(i, j int) { pair[i], pair[j] = pair[j], pair[i] })
		return operation(pick(a.Rand, []string{"*", "/", "max"}), t, pair...)
	case op == "normalize":
		return apply("normalize(%s)", func(v ...[]uint64) []uint64 { return normalize(v[0]) }, a.expr(t, depth))
	case op == "cross" && t == vec3:
		return apply("cross(%s, %s)", func(v ...[]uint64) []uint64 { return cross(v[0], v[1]) }, a.pair(t, depth)...)
	case op == "rotate" && t == vec3:
		return a.rotation(depth)
	case op == "convert":
		from := map[*desc.Type]*desc.Type{vec2: ivec2, vec3: ivec3, ivec2: vec2, ivec3: vec3}[t]
		return apply(t.Name+"(%s)", func(v ...[]uint64) (converted []uint64) {
			for _, bits := range v[0] {
				converted = append(converted, convert(from.Record.Fields[0].Type, axis, bits))
			}
			return converted
		}, a.expr(from, depth))
	case op == "make" && len(t.Record.Fields) == 3:
		return apply(t.Name+"(%s, %s)", joined, a.expr(swizzled[t][0], depth), a.expr(axis, depth))
	case op == "cross" || op == "rotate" || op == "make":
		return apply(t.Name+"(%s, %s)", joined, a.pair(axis, depth)...)
	default:
		return a.arithmetic(op, t, depth)
	}
}

func (a *author) boolean(depth int) term {
	switch a.IntN(8) {
	case 0, 1:
		return operation(pick(a.Rand, []string{"&&", "||", "&&", "||", "==", "!="}), boolType, a.pair(boolType, depth)...)
	case 2:
		return apply("(!%s)", func(v ...[]uint64) []uint64 { return []uint64{v[0][0] ^ 1} }, a.expr(boolType, depth))
	}
	t, ops := a.anyType(), []string{"==", "!="}
	if !t.Scalar() {
		return apply("(%s != %s)", func(v ...[]uint64) []uint64 {
			differs := uint64(0)
			for i, s := range scalars(t, nil) {
				differs |= calculate("!=", s.typ, v[0][i], v[1][i])
			}
			return []uint64{differs}
		}, a.pair(t, depth)...)
	}
	if isInteger(t) || t.Kind == desc.KindFloat || t.Kind == desc.KindEnum {
		ops = append(ops, "<", "<=", ">", ">=")
	}
	return operation(pick(a.Rand, ops), t, a.pair(t, depth)...)
}

package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A term is an expression's text and its meaning.
type term struct {
	text string
	eval func(state []uint64) []uint64
}

// An action is some statements' text and their meaning.
type action struct {
	text string
	run  func(state []uint64)
}

// An author makes up a kernel.
type author struct {
	*rand.Rand
	places []place
	slots  int
	// wild allows what does not vectorize.
	wild bool
	// favourites are the types that most of the kernel uses, so that its statements depend on each other.
	favourites []*desc.Type
}

func typeNamed(name string) *desc.Type {
	if e := schema.Lookup(name).Enum; e != nil {
		return e.Type
	}
	return desc.Builtin(name)
}

var (
	vec2, vec3 = desc.Builtin("vec2"), desc.Builtin("vec3")
	buttons    = typeNamed("game.Buttons")
)

func isLong(t *desc.Type) bool    { return t.Size == 8 && isInteger(t) }
func isInteger(t *desc.Type) bool { return t.Kind == desc.KindInt || t.Kind == desc.KindUint }

// randomKernel returns a kernel, and the size of the state that it needs.
func randomKernel(rng *rand.Rand) (action, int) {
	a := &author{Rand: rng, slots: len(cells), wild: rng.IntN(8) == 0}
	for range 1 + rng.IntN(3) {
		a.favourites = append(a.favourites, typeNamed(pick(rng, append([]string{"float32", "float32", "float64", "vec2", "vec3"}, scalarTypes...))))
	}
	a.places = slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.packed && !a.wild })
	if rng.IntN(4) > 0 {
		body := a.block(1+rng.IntN(6), 3)
		return body, a.slots
	}
	// More values than there are registers stay live across branches.
	var parts []action
	first := len(a.places)
	for range 8 + rng.IntN(16) {
		parts = append(parts, a.define())
	}
	parts = append(parts, a.branch(2), a.branch(1))
	for _, local := range a.places[first:] {
		target, op := a.place(local.typ, true), "-"
		if !isInteger(local.typ) && local.typ.Kind != desc.KindFloat && local.typ.Kind != desc.KindStruct {
			op = ""
		}
		parts = append(parts, update(target, op, local.term()))
	}
	return sequence(parts), a.slots
}

func (a *author) anyType() *desc.Type {
	if a.IntN(4) > 0 {
		return pick(a.Rand, a.favourites)
	}
	return typeNamed(pick(a.Rand, scalarTypes))
}

func (a *author) typeWhere(ok func(*desc.Type) bool) *desc.Type {
	for {
		if t := a.anyType(); ok(t) {
			return t
		}
	}
}

func (a *author) place(t *desc.Type, writable bool) place {
	var fit []place
	for _, p := range a.places {
		if p.typ == t && (p.writable || !writable) {
			fit = append(fit, p)
		}
	}
	if a.IntN(3) == 0 { // a recent local, if there is one
		fit = fit[max(len(fit)-4, 0):]
	}
	return pick(a.Rand, fit)
}

func (p place) term() term {
	return term{p.text, func(state []uint64) (value []uint64) {
		for _, slot := range p.slots {
			value = append(value, state[slot])
		}
		return value
	}}
}

func (p place) set(state, value []uint64) {
	for i, slot := range p.slots {
		state[slot] = value[i]
	}
}

func fixed(text string, bits uint64) term {
	return term{text, func([]uint64) []uint64 { return []uint64{bits} }}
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

func (a *author) leaf(t *desc.Type) term {
	switch n := a.IntN(12); {
	case n == 0 && named[t.Name] != nil:
		return pick(a.Rand, named[t.Name])
	case n == 1 && (isInteger(t) || t.Kind == desc.KindFloat):
		literal := a.untyped(t)
		return term{t.Name + "(" + literal.text + ")", literal.eval}
	default:
		return a.place(t, false).term()
	}
}

func apply(format string, f func(args ...[]uint64) []uint64, args ...term) term {
	var texts []any
	for _, arg := range args {
		texts = append(texts, arg.text)
	}
	return term{fmt.Sprintf(format, texts...), func(state []uint64) []uint64 {
		var values [][]uint64
		for _, arg := range args {
			values = append(values, arg.eval(state))
		}
		return f(values...)
	}}
}

func operation(op string, t *desc.Type, args ...term) term {
	format := "(%s " + strings.ReplaceAll(op, "%", "%%") + " %s)"
	switch op {
	case "neg", "not":
		format = map[string]string{"neg": "(-%s)", "not": "(^%s)"}[op]
	case "min", "max", "abs", "floor", "sqrt":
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
		return a.leaf(t)
	}
	switch t.Kind {
	case desc.KindBool:
		return a.boolean(depth)
	case desc.KindStruct:
		return a.vector(t, depth)
	case desc.KindEntity, desc.KindTemplate:
		return a.leaf(t)
	case desc.KindEnum:
		return a.conversion(t, depth)
	}
	ops := []string{"+", "-", "*", "/", "+", "-", "*", "min", "max", "neg", "abs", "clamp", "convert", "convert"}
	switch {
	case t == buttons:
		ops = []string{"&", "|", "^", "&^", "not", "<<", ">>", "convert"}
	case isInteger(t):
		ops = append(ops, "%", "&", "|", "^", "&^", "not", "<<", ">>")
	case t == f32:
		ops = append(ops, "floor", "sqrt", "lerp", "dot", "length")
	default:
		ops = append(ops, "floor", "sqrt", "lerp")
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
	case "neg", "not", "abs", "floor", "sqrt":
		return operation(op, t, a.expr(t, depth))
	case "<<", ">>":
		return a.shift(op, t, depth)
	case "clamp":
		return apply("clamp(%s, %s, %s)", func(v ...[]uint64) []uint64 {
			return axes("min", t, axes("max", t, v[0], v[1]), v[2])
		}, append(a.pair(t, depth), a.leaf(t))...)
	case "lerp":
		by := t
		if !t.Scalar() {
			by = f32
		}
		return apply("lerp(%s, %s, %s)", func(v ...[]uint64) []uint64 {
			return axes("+", t, v[0], axes("*", t, axes("-", t, v[1], v[0]), v[2]))
		}, append(a.pair(t, depth), a.leaf(by))...)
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
		count = a.place(a.typeWhere(isInteger), false).term() // the bits of a negative count are 128 or more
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

func (a *author) vector(t *desc.Type, depth int) term {
	switch op := pick(a.Rand, []string{"+", "-", "*", "/", "neg", "abs", "min", "clamp", "lerp", "scale", "scale", "normalize", "cross", "make"}); {
	case op == "scale":
		pair := []term{a.expr(t, depth), a.expr(f32, depth)}
		a.Shuffle(2, func(i, j int) { pair[i], pair[j] = pair[j], pair[i] })
		return operation(pick(a.Rand, []string{"*", "/", "max"}), t, pair...)
	case op == "normalize":
		return apply("normalize(%s)", func(v ...[]uint64) []uint64 { return normalize(v[0]) }, a.expr(t, depth))
	case op == "cross" && t == vec3:
		return apply("cross(%s, %s)", func(v ...[]uint64) []uint64 { return cross(v[0], v[1]) }, a.pair(t, depth)...)
	case op == "cross" || op == "make":
		args := append(a.pair(f32, depth), a.leaf(f32))[:len(t.Record.Fields)]
		return apply(t.Name+"(%s"+strings.Repeat(", %s", len(args)-1)+")", func(v ...[]uint64) []uint64 { return slices.Concat(v...) }, args...)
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
		return apply("(%s != %s)", func(v ...[]uint64) []uint64 { return []uint64{slices.Max(axes("!=", t, v[0], v[1]))} }, a.pair(t, depth)...)
	}
	if isInteger(t) || t.Kind == desc.KindFloat || t.Kind == desc.KindEnum {
		ops = append(ops, "<", "<=", ">", ">=")
	}
	return operation(pick(a.Rand, ops), t, a.pair(t, depth)...)
}

func sequence(parts []action) action {
	text := ""
	for _, part := range parts {
		text += part.text
	}
	return action{text, func(state []uint64) {
		for _, part := range parts {
			part.run(state)
		}
	}}
}

func (a *author) block(statements, depth int) action {
	visible := len(a.places)
	var parts []action
	for range statements {
		switch n := a.IntN(10); {
		case n < 2:
			parts = append(parts, a.define())
		case n < 5 && depth > 0:
			parts = append(parts, a.branch(depth-1))
		case n == 5:
			parts = append(parts, a.tuple())
		default:
			t, op := a.anyType(), ""
			if a.IntN(2) == 0 && (isInteger(t) || t.Kind == desc.KindFloat || !t.Scalar()) {
				op = pick(a.Rand, []string{"+", "-"})
			}
			parts = append(parts, update(a.place(t, true), op, a.expr(t, 3)))
		}
	}
	a.places = a.places[:visible]
	return sequence(parts)
}

func update(target place, op string, value term) action {
	result := value
	if op != "" {
		result = operation(op, target.typ, target.term(), value)
	}
	return action{fmt.Sprintf("%s %s= %s\n", target.text, op, value.text), func(state []uint64) { target.set(state, result.eval(state)) }}
}

func (a *author) define() action {
	t := a.anyType()
	value, local := a.expr(t, 2), place{text: fmt.Sprint("v", a.slots), typ: t, writable: true}
	for range len(a.place(t, false).slots) {
		local.slots = append(local.slots, a.slots)
		a.slots++
	}
	a.places = append(a.places, local)
	return action{local.text + " := " + value.text + "\n", update(local, "", value).run}
}

func (a *author) tuple() action {
	t := a.anyType()
	x, y := a.place(t, true), a.place(t, true)
	first := a.expr(t, 1)
	return action{fmt.Sprintf("%s, %s = %s, %[1]s\n", x.text, y.text, first.text), func(state []uint64) {
		old := x.term().eval(state)
		x.set(state, first.eval(state))
		y.set(state, old)
	}}
}

func (a *author) branch(depth int) action {
	condition, then, otherwise := a.boolean(1), a.block(1+a.IntN(3), depth), sequence(nil)
	text := "if " + condition.text + " {\n" + then.text + "}\n"
	switch n := a.IntN(6); {
	case n < 2:
		otherwise = a.block(1+a.IntN(2), depth)
		text = strings.TrimSpace(text) + " else {\n" + otherwise.text + "}\n"
	case n == 2:
		otherwise = a.branch(0)
		text = strings.TrimSpace(text) + " else " + otherwise.text
	}
	return action{text, func(state []uint64) {
		if condition.eval(state)[0] != 0 {
			then.run(state)
		} else {
			otherwise.run(state)
		}
	}}
}

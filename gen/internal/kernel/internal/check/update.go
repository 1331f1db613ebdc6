package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file checks writes to singletons and buffers. They are made when all rows have run.

// accumulators are the operators that may join a row's value with what a singleton or buffer holds.
var accumulators = map[string]operator{
	"+": operators[token.ADD], "-": operators[token.SUB], "|": operators[token.OR], "&": operators[token.AND], "^": operators[token.XOR],
	"||": operators[token.LOR], "&&": operators[token.LAND], "min": functions["min"].operator, "max": functions["max"].operator,
}

const howToAccumulate = "use ++, +=, -=, |=, &= or ^=, or write x = min(x, y), x = max(x, y), x = x || y or x = x && y"

// selfUpdate takes x = min(x, y) and the like apart.
func selfUpdate(x, right ast.Expr) (op string, y ast.Expr, ok bool) {
	var args []ast.Expr
	switch e := ast.Unparen(right).(type) {
	case *ast.CallExpr:
		op, args = types.ExprString(e.Fun), e.Args
	case *ast.BinaryExpr:
		op, args = e.Op.String(), []ast.Expr{e.X, e.Y}
	}
	i := slices.IndexFunc(args, func(arg ast.Expr) bool { return spelling(arg) == spelling(x) })
	if _, known := accumulators[op]; !known || len(args) != 2 || i < 0 || i == 1 && op == "-" {
		return "", nil, false
	}
	return op, args[1-i], true
}

// spelling returns e without its layout.
func spelling(e ast.Expr) string {
	text := types.ExprString(ast.Unparen(e))
	for n := range ast.Preorder(e) {
		if literal, ok := n.(*ast.CompositeLit); ok { // ExprString leaves out what is in the braces
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					text, element = text+" "+types.ExprString(pair.Key), pair.Value
				}
				text += " " + types.ExprString(element)
			}
		}
	}
	return text
}

// accumulate checks x op= y for a place outside the row.
func (c *checker) accumulate(x ast.Expr, target value, op string, y operand) {
	o, known := accumulators[op]
	if !known {
		c.errorf(x, "rows run in no order, so %s cannot take %s=: %s", c.text(x), op, howToAccumulate)
		return
	}
	if !o.accepts(elementType(target.typ)) {
		c.refuse(x, op, o, target.typ)
		return
	}
	v := c.as(y.at, y.value, target.typ)
	if !v.valid() {
		return
	}
	if op == "-" {
		op, v = "+", c.each(form.Neg, v)
	}
	c.eachPlace(target, c.snapshot("term", v), func(place, v value) { c.updateOutside(x, place, form.Operator(op), v) })
}

func (c *checker) updateOutside(at ast.Node, place value, op form.Operator, v value) {
	site := form.Site{Kind: form.Update, Name: place.root.name(), Operator: op}
	form.EachLeaf(place.typ, place.path, func(t *desc.Type, path []form.Step) {
		site.Values, site.Paths = append(site.Values, t), append(site.Paths, slices.Clone(path))
	})
	switch {
	case place.computed != nil || place.inList():
		c.errorf(at, "%s is in a list, or at a computed index of an array of over %d, outside the row: use a buffer of its own", c.text(at), maxChoices)
	case place.root.buffer != nil:
		c.effect(site, form.Constant(entityType, 0), place.root.index, v.leaves...)
	case op == "=":
		c.errorf(at, "every row would set %s: %s", c.text(at), howToAccumulate)
	default:
		for i, leaf := range v.leaves {
			c.addTerm(at, c.cell(place.root, site.Values[i], site.Paths[i]), op, leaf)
		}
	}
}

func (v value) inList() bool {
	outer := v.root.typ()
	for _, step := range v.path {
		switch {
		case step.Field != nil:
			outer = step.Field.Type
		case outer.Kind != desc.KindArray:
			return true
		default:
			outer = outer.Elem
		}
	}
	return false
}

// A reduction gathers a row's term for one scalar of a singleton.
type reduction struct {
	cell, term *form.Var
	op         form.Operator
}

func (c *checker) addTerm(at ast.Node, cell *form.Var, op form.Operator, v *form.Expr) {
	i := slices.IndexFunc(c.reductions, func(r reduction) bool { return r.cell == cell })
	if i < 0 {
		i = len(c.reductions)
		c.reductions = append(c.reductions, reduction{cell, &form.Var{Name: "term", Type: cell.Type}, op})
	}
	r := c.reductions[i]
	if r.op != op {
		c.errorf(at, "%s is joined with %s above and with %s here: use a field for each", c.text(at), r.op, op)
	}
	c.out = append(c.out, form.Set(r.term, c.op(accumulators[string(op)].op, cell.Type, form.Read(r.term), v)))
}

// identity returns the bits of the term that changes nothing.
func (r reduction) identity() uint64 {
	t, bits := r.cell.Type, uint64(0)
	switch {
	case r.op == "&&":
		bits = 1
	case r.op == "&":
		bits = math.MaxUint64
	case r.op != "min" && r.op != "max":
	case isFloat(t):
		bits = map[int]uint64{4: 0x7f80_0000, 8: 0x7ff0 << 48}[t.Size]
		if r.op == "max" {
			bits |= 1 << (8*t.Size - 1)
		}
	case t.Kind == desc.KindInt:
		if bits = 1 << (8*t.Size - 1); r.op == "min" {
			bits--
		}
	case r.op == "min":
		bits = math.MaxUint64
	}
	return form.Constant(t, bits).Bits
}

// finishReductions gives each its start before the body, and its store after it.
func (c *checker) finishReductions(p *form.Program) {
	for i, r := range c.reductions {
		if at := c.reads[r.cell]; at != nil {
			c.errorf(at, "%s is written by this kernel when all rows have run, so it cannot read it: read it in a later system", c.text(at))
		}
		t, bits := r.cell.Type, r.identity()
		start := form.Constant(t, bits)
		if isFloat(t) && bits != 0 { // no constant is infinite
			sign := form.Constant(t, map[int]uint64{4: uint64(math.Float32bits(1)), 8: math.Float64bits(1)}[t.Size]|bits&(1<<(8*t.Size-1)))
			one := &form.Var{Name: "one", Type: t}
			c.first = append(c.first, &form.Define{Var: one, Value: sign})
			nought := &form.Var{Name: "nought", Type: t}
			c.first = append(c.first, &form.Define{Var: nought, Value: form.Constant(t, 0)})
			start = c.op(form.Div, t, form.Read(one), form.Read(nought))
		}
		c.first = append(c.first, &form.Define{Var: r.term, Value: start})
		terms := c.whole(form.Source{Index: c.need(desc.Need{Kind: desc.NeedTerms, Column: i}), Name: "terms", Type: t})
		c.out = append(c.out, form.Set(terms, form.Read(r.term)))
		p.Reductions = append(p.Reductions, form.Reduction{Site: len(c.sites), Identity: bits})
		c.sites = append(c.sites, form.Site{Kind: form.Update, Name: r.cell.Source.Record.Name, Values: []*desc.Type{t}, Paths: [][]form.Step{r.cell.Path}, Operator: r.op})
	}
}

package portable

import (
	"fmt"
	"go/token"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

var tokens = map[form.Op]token.Token{
	form.Add: token.ADD, form.Sub: token.SUB, form.Mul: token.MUL, form.Div: token.QUO, form.Rem: token.REM,
	form.And: token.AND, form.Or: token.OR, form.Xor: token.XOR, form.AndNot: token.AND_NOT,
	form.Shl: token.SHL, form.Shr: token.SHR,
	form.Eq: token.EQL, form.Ne: token.NEQ, form.Lt: token.LSS, form.Le: token.LEQ, form.Gt: token.GTR, form.Ge: token.GEQ,
}

// infix returns the operator of e if Go spells it as a bare binary expression.
func infix(e *form.Expr) (token.Token, bool) {
	tok, ok := tokens[e.Op]
	switch {
	case e.Type == form.Bool && e.Op == form.And:
		return token.LAND, true
	case e.Type == form.Bool && e.Op == form.Or:
		return token.LOR, true
	case e.Type.Kind == desc.KindFloat:
		return tok, e.Op == form.Add || e.Op == form.Sub
	case e.Op == form.Div || e.Op == form.Rem:
		return tok, e.Args[1].Op == form.Const && e.Args[1].Bits != 0
	default:
		return tok, ok
	}
}

// expr returns e, which is untyped if it is a constant.
func (w *Writer) expr(e *form.Expr) *jen.Statement { return w.within(e, token.LowestPrec) }

// within returns e, in parentheses if it binds less tightly than least.
func (w *Writer) within(e *form.Expr, least int) *jen.Statement {
	code, precedence := w.bare(e)
	if precedence < least {
		return jen.Parens(code)
	}
	return code
}

// typed returns e for a place that does not give a constant its type.
func (w *Writer) typed(e *form.Expr) *jen.Statement {
	hasType := e.Op != form.Const || e.Type == form.Bool || e.Type.Kind == desc.KindEntity ||
		e.Constant != nil && e.Constant.TypeName != "" || e.Constant == nil && len(valueNames(e)) > 0
	if hasType {
		return w.expr(e)
	}
	return w.goType(e.Type).Call(w.expr(e))
}

func (w *Writer) bare(e *form.Expr) (*jen.Statement, int) {
	if tok, ok := infix(e); ok {
		return w.binary(e, tok), tok.Precedence()
	}
	switch e.Op {
	case form.Const:
		return w.constant(e)
	case form.Load:
		if s := e.Var.Source; s != nil && s.Visit != nil && len(e.Var.Path) == 0 {
			return w.variable(e.Var), token.UnaryPrec // it starts with *
		}
		return w.variable(e.Var), token.HighestPrec
	case form.Neg:
		return jen.Op("-").Add(w.within(e.Args[0], token.HighestPrec)), token.UnaryPrec
	case form.Not:
		op := "^"
		if e.Type == form.Bool {
			op = "!"
		}
		return jen.Op(op).Add(w.within(e.Args[0], token.HighestPrec)), token.UnaryPrec
	default:
		return w.primary(e), token.HighestPrec
	}
}

func (w *Writer) binary(e *form.Expr, tok token.Token) *jen.Statement {
	least := tok.Precedence()
	if e.Op >= form.Eq {
		least++ // a == b == c is legal, but hard to read
	}
	left := w.within(e.Args[0], least)
	if (e.Op == form.Shl || e.Op == form.Shr) && e.Args[0].Op == form.Const {
		left = w.goType(e.Type).Call(w.expr(e.Args[0]))
	}
	return left.Op(tok.String()).Add(w.within(e.Args[1], tok.Precedence()+1))
}

func (w *Writer) primary(e *form.Expr) *jen.Statement {
	switch {
	case e.Op == form.Row:
		return jen.Uint32().Call(w.absoluteRow())
	case e.Op == form.Address:
		return w.address(e.Source)
	case e.Op == form.Convert && e.Args[0].Type.Kind == desc.KindEntity:
		return w.within(e.Args[0], token.HighestPrec).Dot("Bits").Call()
	case e.Type.Kind == desc.KindFloat && (e.Op == form.Mul || e.Op == form.Div):
		// The conversion rounds, which keeps the compiler from fusing it into a sum.
		return w.goType(e.Type).Call(w.binary(e, tokens[e.Op]))
	}
	var args []jen.Code
	for _, arg := range e.Args {
		args = append(args, w.expr(arg))
	}
	return w.function(e).Call(args...)
}

func (w *Writer) function(e *form.Expr) *jen.Statement {
	float := e.Type.Kind == desc.KindFloat
	switch e.Op {
	case form.Reinterpret:
		if float {
			return jen.Qual("math", "Float32frombits")
		}
		return jen.Qual("math", "Float32bits")
	case form.Min:
		return jen.Id("min")
	case form.Max:
		return jen.Id("max")
	case form.Sqrt:
		return jen.Qual(detmathPath, "Sqrt")
	case form.Floor:
		return jen.Qual(supportPath, "Floor")
	case form.Div:
		return jen.Qual(supportPath, "Quotient")
	case form.Rem:
		return jen.Qual(supportPath, "Remainder")
	case form.Abs:
		if float {
			return jen.Qual(supportPath, "Abs"+strconv.Itoa(8*e.Type.Size))
		}
		return jen.Qual(supportPath, "AbsInt")
	}
	if !float && e.Args[0].Type.Kind == desc.KindFloat {
		return jen.Qual(detmathPath, "ToInt").Types(w.goType(e.Type))
	}
	return w.goType(e.Type)
}

func (w *Writer) variable(v *form.Var) *jen.Statement {
	switch s := v.Source; {
	case w.params[v] != nil:
		return w.params[v]()
	case s == nil:
		return jen.Id(w.local(v))
	case s.Visit != nil:
		return w.at(jen.Id(w.source(s)), w.variable(s.Visit.Candidate), form.Ref{Elem: s.Type, Path: v.Path})
	case v.InRow():
		return w.follow(jen.Id(w.source(s)).Index(w.row), s.Type, v.Path)
	case len(v.Path) == 0:
		return jen.Parens(jen.Op("*").Id(w.source(s)))
	default:
		return w.follow(jen.Id(w.source(s)), s.Type, v.Path)
	}
}

func (w *Writer) constant(e *form.Expr) (*jen.Statement, int) {
	if e.Constant != nil {
		return w.qualified(e.Constant.Name), token.HighestPrec
	}
	if names := valueNames(e); len(names) > 0 {
		code, precedence := w.qualified(names[0]), token.HighestPrec
		for _, name := range names[1:] {
			code, precedence = code.Op("|").Add(w.qualified(name)), token.OR.Precedence()
		}
		return code, precedence
	}
	if e.Type == form.Pointer {
		return jen.Nil(), token.HighestPrec
	}
	var text string
	switch t := e.Type; t.Kind {
	case desc.KindEntity:
		return jen.Parens(w.goType(t).Values()), token.HighestPrec // parentheses, for the header of an if
	case desc.KindBool:
		text = strconv.FormatBool(e.Bits != 0)
	case desc.KindFloat:
		text = strconv.FormatFloat(t.Float(e.Bits), 'g', -1, 8*t.Size)
	case desc.KindInt:
		text = strconv.FormatInt(t.Int(e.Bits), 10)
	case desc.KindUint, desc.KindEnum:
		text = strconv.FormatUint(e.Bits, 10)
	default:
		if text = "0"; e.Bits != 0 {
			text = fmt.Sprintf("%#x", e.Bits)
		}
	}
	return jen.Id(text), token.UnaryPrec
}

// valueNames returns the qualified names that make up an enum or flags constant, if there are any.
func valueNames(e *form.Expr) []string {
	enum := e.Type.Enum
	var names []string
	switch {
	case e.Type.Kind == desc.KindEnum:
		if i, named := enum.Find(e.Bits); named {
			names = append(names, enum.Name+enum.Values[i].Name)
		}
	case e.Type.Kind == desc.KindFlags && e.Bits&^enum.Mask() == 0:
		for i, v := range enum.Values {
			if e.Bits&enum.Bits(i) != 0 {
				names = append(names, enum.Name+v.Name)
			}
		}
	}
	return names
}

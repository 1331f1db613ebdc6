package portable

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
)

func (w *Writer) block(body []form.Stmt) []jen.Code {
	var code []jen.Code
	for _, s := range body {
		switch s := s.(type) {
		case *form.Define:
			code = append(code, w.define(s)...)
		case *form.Assign:
			code = append(code, w.assign(s)...)
		case *form.If:
			code = append(code, w.branch(s))
		case *form.Loop:
			code = append(code, jen.For(w.expr(s.While)).Block(w.block(s.Body)...))
		case *form.Visit:
			code = append(code, w.visit(s))
		case *form.Block:
			w.labels[s] = w.namer.fresh("block")
			code = append(code, jen.Id(w.labels[s]).Op(":").Line().Switch().Block(jen.Default().Block(w.block(s.Body)...)))
		case *form.Exit:
			code = append(code, jen.Break().Id(w.labels[s.Block]))
		case *form.Poke:
			code = append(code, w.guarded(s.At, func(scalar *jen.Statement) jen.Code { return scalar.Op("=").Add(w.expr(s.Value)) }))
		case *form.Effect:
			code = append(code, w.effect(s)...)
		}
	}
	return code
}

func (w *Writer) define(s *form.Define) []jen.Code {
	name := w.local(s.Var)
	switch zero := jen.Var().Id(name).Add(w.goType(s.Var.Type)); {
	case s.Value.Op == form.Fetch:
		return []jen.Code{zero, w.guarded(s.Value, func(scalar *jen.Statement) jen.Code { return jen.Id(name).Op("=").Add(scalar) })}
	case s.Value.Op == form.Const && s.Value.Bits == 0:
		return []jen.Code{zero}
	default:
		return []jen.Code{jen.Id(name).Op(":=").Add(w.typed(s.Value))}
	}
}

func (w *Writer) assign(s *form.Assign) []jen.Code {
	var each, targets, values []jen.Code
	ordered := true // no value reads a target that comes before its own
	for i, target := range s.Targets {
		s.Values[i].Walk(func(e *form.Expr) { ordered = ordered && (e.Op != form.Load || !slices.Contains(s.Targets[:i], e.Var)) })
		each = append(each, w.update(target, s.Values[i]))
		targets, values = append(targets, w.variable(target)), append(values, w.expr(s.Values[i]))
	}
	if ordered {
		return each
	}
	return []jen.Code{jen.List(targets...).Op("=").List(values...)}
}

// update returns one assignment, in its shortest form.
func (w *Writer) update(target *form.Var, e *form.Expr) jen.Code {
	tok, ok := infix(e)
	if !ok || e.Type == form.Bool || e.Args[0].Var != target {
		return w.variable(target).Op("=").Add(w.expr(e))
	}
	if by := e.Args[1]; (e.Op == form.Add || e.Op == form.Sub) && by.Op == form.Const && by.Constant == nil && isOne(by) {
		return w.variable(target).Op(tok.String() + tok.String())
	}
	return w.variable(target).Op(tok.String() + "=").Add(w.expr(e.Args[1]))
}

func isOne(k *form.Expr) bool {
	if k.Type == form.Float32 || k.Type == form.Float64 {
		return k.Type.Float(k.Bits) == 1
	}
	return k.Bits == 1
}

func (w *Writer) branch(s *form.If) *jen.Statement {
	code := jen.If(w.expr(s.Cond)).Block(w.block(s.Then)...)
	if len(s.Else) == 0 {
		return code
	}
	if next, ok := s.Else[0].(*form.If); ok && len(s.Else) == 1 {
		return code.Else().Add(w.branch(next))
	}
	return code.Else().Block(w.block(s.Else)...)
}

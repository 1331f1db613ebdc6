package portable

import (
	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func support(name string) *jen.Statement { return jen.Qual(supportPath, name) }

func unsafePointer() *jen.Statement { return jen.Qual("unsafe", "Pointer") }

func isList(t *desc.Type) bool { return t.Elem != nil && t.Kind != desc.KindArray }

// follow returns the scalar at a path in a value of type t. computed are the indexes of its Computed steps.
func (w *Writer) follow(code *jen.Statement, t *desc.Type, path []form.Step, computed ...*form.Expr) *jen.Statement {
	for _, step := range path {
		if step.Field != nil {
			code, t = code.Dot(step.Field.Name), step.Field.Type
			continue
		}
		if isList(t) { // its own type hides its fields from other packages
			code = jen.Parens(jen.Op("*").Add(w.goType(t))).Call(unsafePointer().Call(jen.Op("&").Add(code)))
			if step.Index == form.Length {
				return code.Dot("n")
			}
			code.Dot("items")
		}
		if t = t.Elem; step.Index == form.Computed {
			code, computed = code.Index(w.expr(computed[0])), computed[1:]
		} else {
			code.Index(jen.Lit(step.Index))
		}
	}
	return code
}

// at returns the scalar at a path in one of a run of values.
func (w *Writer) at(values, index jen.Code, ref form.Ref, computed ...*form.Expr) *jen.Statement {
	element := support("KernelAt").Types(w.goType(ref.Elem)).Call(values, index)
	switch {
	case len(ref.Path) == 0:
		element = jen.Op("*").Add(element)
	case isList(ref.Elem):
		element = jen.Parens(jen.Op("*").Add(element))
	}
	return w.follow(element, ref.Elem, ref.Path, computed...)
}

// guarded returns the statement that uses the scalar of a Fetch, if that is there.
func (w *Writer) guarded(fetch *form.Expr, use func(scalar *jen.Statement) jen.Code) jen.Code {
	return jen.If(w.expr(fetch.Args[0])).Block(use(w.at(w.expr(fetch.Args[1]), w.expr(fetch.Args[2]), *fetch.Ref, fetch.Args[3:]...)))
}

func (w *Writer) address(s *form.Source) *jen.Statement {
	if w.condition {
		return unsafePointer().Call(jen.Id(w.source(s)))
	}
	return support("KernelPointer").Call(jen.Id("cols"), jen.Lit(s.Index))
}

// absoluteRow returns the row's index in its columns.
func (w *Writer) absoluteRow() *jen.Statement { return jen.Id("lo").Op("+").Add(w.row) }

func (w *Writer) visit(s *form.Visit) jen.Code {
	run, candidate := w.namer.fresh("run"), w.local(s.Candidate)
	while := func(cond *jen.Statement) jen.Code {
		if s.While == nil {
			return cond
		}
		return cond.Op("&&").Parens(w.expr(s.While))
	}
	last := w.namer.fresh("end")
	return jen.For(
		jen.Id(run).Op(":=").Add(support("KernelCandidates")).Call(jen.Id("cols"), jen.Lit(s.Firsts), jen.Lit(s.Ranges), w.absoluteRow()),
		while(jen.Id(run).Dot("Hi").Op("!=").Lit(0)), jen.Id(run).Op("=").Id(run).Dot("Next").Call(),
	).Block(jen.For(
		jen.List(jen.Id(candidate), jen.Id(last)).Op(":=").List(jen.Id(run).Dot("Lo"), jen.Id(run).Dot("Hi")),
		while(jen.Id(candidate).Op("<").Id(last)), jen.Id(candidate).Op("++"),
	).Block(w.block(s.Body)...))
}

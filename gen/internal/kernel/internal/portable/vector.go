package portable

import (
	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Assembly cannot be preempted, so it is given at most so many rows at once, and fewer if each runs a loop.
const (
	blockRows        = 32768
	loopingBlockRows = 1024
)

// VectorEntry returns the entry point that gives the assembly every whole Group of
// rows, and the declaration of the assembly. After the range, that takes
// one parameter for each of the program's Uniforms. Go runs the rows that it leaves.
func (w *Writer) VectorEntry(params []*form.Var) (entry, stub jen.Code) {
	name := w.stem + "KernelVector"
	declared := rangeParams()
	args := []jen.Code{jen.Id("cols"), jen.Id("lo"), jen.Id("lo").Op("+").Id("rows")}
	vector := w.prologue()
	for i, v := range w.program.Uniforms() {
		declared = append(declared, jen.Id(params[i].Name).Add(w.goType(params[i].Type)))
		switch arg := w.variable(v); {
		case v.Type == params[i].Type:
			args = append(args, arg)
		case v.Type == form.Bool:
			args = append(args, jen.Qual(supportPath, "LaneMask").Call(arg))
		case v.Type.Kind == desc.KindEntity:
			args = append(args, arg.Dot("Bits").Call())
		default:
			args = append(args, w.goType(params[i].Type).Call(arg))
		}
	}
	vector = append(vector, jen.Id(name).Call(args...))
	for _, s := range sourcesOf(w.program.Body) {
		if s == w.program.Again {
			i, end := jen.Id("i"), jen.Id("lo").Op("+").Id("rows")
			next := func(from jen.Code) jen.Code {
				return support("KernelAgain").Call(jen.Id("cols"), jen.Lit(s.Index), from, end)
			}
			vector = append(vector, jen.For(i.Clone().Op(":=").Add(next(jen.Id("lo"))), i.Clone().Op("<").Add(end), i.Clone().Op("=").Add(next(i))).Block(
				w.callLoop(i, i.Clone().Op("+").Lit(1))))
		}
	}
	vector = append(vector, jen.Id("lo").Op("+=").Id("rows"))
	entry = function(w.stem+"Kernel", entryDoc,
		w.inBlocks(),
		jen.If(
			jen.Id("rows").Op(":=").Parens(jen.Id("hi").Op("-").Id("lo")).Op("&^").Lit(form.Group-1),
			jen.Id("rows").Op(">").Lit(0).Op("&&").Qual(supportPath, "Vector"),
		).Block(vector...),
		w.callLoop(jen.Id("lo"), jen.Id("hi")),
	)
	stub = jen.Commentf("%s needs hi-lo to be a positive multiple of %d.", name, form.Group).Line().
		Comment("//").Line().Comment("//go:noescape").Line().Func().Id(name).Params(declared...)
	return entry, stub
}

// inBlocks returns the loop in which the entry point calls itself for all blocks but the last.
// The call is what matters: Go checks for preemption where a Go function begins.
func (w *Writer) inBlocks() jen.Code {
	rows := blockRows
	form.Each(w.program.Body, func(s form.Stmt) {
		switch s.(type) {
		case *form.Loop, *form.Visit:
			rows = loopingBlockRows
		}
	})
	call := jen.Id(w.stem+"Kernel").Call(jen.Id("cols"), jen.Id("lo"), jen.Id("lo").Op("+").Lit(rows), jen.Id("dt"), jen.Id("dt64"))
	return jen.For(jen.Empty(), jen.Id("hi").Op("-").Id("lo").Op(">").Lit(rows), jen.Id("lo").Op("+=").Lit(rows)).
		Block(call.Comment("assembly cannot be preempted, but this call can"))
}

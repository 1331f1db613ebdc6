package portable

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Condition returns the function that evaluates the program's one result on a world.
func (w *Writer) Condition() jen.Code {
	p := w.program
	w.condition = true
	var code []jen.Code
	body := append(slices.Clip(p.Body), &form.If{Cond: p.Results[0]})
	sources := sourcesOf(body)
	form.Walk(body, func(e *form.Expr) {
		if e.Op == form.Address && !slices.Contains(sources, e.Source) {
			sources = append(sources, e.Source)
		}
	}, nil)
	for _, s := range sources {
		owner := jen.Id("w")
		if module := desc.ModuleOf(s.Record.Name); module != w.Module {
			owner.Dot(source.GoName(module))
		}
		code = append(code, jen.Id(w.source(s)).Op(":=").Add(owner).Dot(desc.Local(s.Record.Name)).Call())
	}
	code = append(append(code, w.block(p.Body)...), jen.Return(w.expr(p.Results[0])))
	return jen.Comment(w.stem + "When reports whether the system is to run.").Line().
		Func().Id(w.stem + "When").Params(jen.Id("w").Op("*").Id("World")).Bool().Block(code...)
}

// Function returns the Go function that is named as the writer's stem.
func Function(target Target, name string, p *form.Program, s form.Signature) jen.Code {
	w := newWriter(target, name, p)
	var params, types, results []jen.Code
	for i, t := range s.Params {
		param := w.namer.fresh(s.Names[i])
		params = append(params, jen.Id(param).Add(w.goType(t)))
		for _, leaf := range s.Leaves[i] {
			w.params[leaf] = func() *jen.Statement { return w.follow(jen.Id(param), t, leaf.Path) }
		}
	}
	code, leaves := w.block(p.Body), p.Results
	for _, t := range s.Results {
		types = append(types, w.goType(t))
		if t.Kind != desc.KindStruct && t.Kind != desc.KindArray {
			results, leaves = append(results, w.expr(leaves[0])), leaves[1:]
			continue
		}
		result := w.namer.fresh("whole")
		code, results = append(code, jen.Var().Id(result).Add(w.goType(t))), append(results, jen.Id(result))
		form.EachLeaf(t, nil, func(_ *desc.Type, path []form.Step) {
			code, leaves = append(code, w.follow(jen.Id(result), t, path).Op("=").Add(w.expr(leaves[0]))), leaves[1:]
		})
	}
	return jen.Func().Id(name).Params(params...).Params(types...).Block(append(code, jen.Return(results...))...)
}

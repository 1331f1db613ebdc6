package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// near gives a Go system the iterator of its i-th search. A neighbour is a row of the search's sorted columns.
func (h host) near(s *desc.System, i int) {
	d, system := s.Near[i], desc.Local(s.Name)
	q := query{h.file, origin{h.g.model.Pos(d), "near " + d.Name + " of system " + system}, d.Query, system + d.Name}
	item, cursor, found := q.stem+"Row", selector("n"), selector("found")
	next := func() *jen.Statement { return cursor().Dot("Next").Call() }
	h.onBehalfOf(q.origin).method(d.Name, "yields the neighbours of a row, as they were when the system began.").
		Params(jen.Id("r").Id(system+"Row")).Qual("iter", "Seq").Types(jen.Id(item)).Block(
		jen.Return(jen.Func().Params(jen.Id("yield").Func().Params(jen.Id(item)).Bool()).Block(
			jen.Var().Add(cursor()).Add(support("Neighbours")),
			jen.Id("t").Op(":=").Add(cast(jen.Id(q.tableType()), cursor().Dot("Start").Call(h.system(), jen.Lit(i), unsafePointer().Call(jen.Id("r").Dot("t")), jen.Id("r").Dot("i")))),
			jen.For(found().Op(":=").Add(next()), jen.Len(found()).Op(">").Lit(0), found().Op("=").Add(next())).Block(
				jen.For(jen.List(jen.Id("_"), jen.Id("i")).Op(":=").Range().Add(found())).Block(
					jen.If(jen.Op("!").Id("yield").Call(jen.Id(item).Values(jen.Id("t"), jen.Int().Call(jen.Id("i"))))).Block(jen.Return()))))))
	q.rowType()
}

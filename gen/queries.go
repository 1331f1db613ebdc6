package gen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitQueries() {
	f := g.newFile("queries")
	for _, d := range g.module.Queries {
		o, name := g.originOf(d, "query", d.Name), desc.Local(d.Name)
		q := query{f, o, d, name}
		handle := q.queryType(g.docOf(d, name+"Query", "selects the entities of "+d.Name+"."))
		w := f.worldHost(o)
		field := w.handle(d.Name, "Query", pointerTo(ecs("Query")), jen.Id("b").Dot("Query").Call(jen.Lit(d.Name)))
		w.method(name, "returns the query.").Params().Id(handle.typeName).Block(jen.Return(jen.Id(handle.typeName).Values(field())))
		untyped := jen.Id("q").Dot("Query")
		q.emit(handle, support("Enter").Call(untyped), support("Leave").Call(untyped))
	}
}

// A query gets a row type, a chunk type and two iterators.
type query struct {
	*file
	origin origin
	desc   *desc.Query
	stem   string
}

func (q query) queryType(doc string) receiver {
	name := q.stem + "Query"
	q.typeDecl(q.origin, name, doc).Struct(pointerTo(ecs("Query")))
	return q.receiver(q.origin, "q", name)
}

func (q query) tableType() string { return lowerFirst(q.stem) + "Table" }

func (q query) optional(r *desc.Record) bool { return slices.Contains(q.desc.Optional, r.Name) }

func (q query) writable(r *desc.Record) bool { return slices.Contains(q.desc.Write, r.Name) }

// emit gives owner the iterators. They range over spans, and call leave, if any, on every way out.
func (q query) emit(owner receiver, spans, leave jen.Code) {
	q.iterators(owner, spans, leave)
	q.rowType()
	q.chunkType()
}

func (q query) rowType() {
	g, table, accessed := q.g, q.tableType(), q.desc.Accessed()
	q.typeDecl(q.origin, table, table+" is the start of a support.Span's Columns.").StructFunc(func(group *jen.Group) {
		for _, a := range g.schema.Addresses(q.desc, nil) {
			switch a.Kind {
			case desc.AddressEntities:
				group.Id("entities").Add(unsafePointer())
			case desc.AddressMarks:
				group.Id(g.stem(a.Record.Name)).Id(g.columnType(q.origin, a.Record, rawColumns))
			case desc.AddressFragment:
				group.Id("has" + g.stem(a.Record.Name)).Add(pointerTo(support("Fragment")))
			}
		}
	})
	entity := desc.Builtin("entity")
	row := q.receiver(q.origin, "r", q.stem+"Row")
	q.typeDecl(q.origin, row.typeName, row.typeName+" is one entity of a loop, and is valid only inside it.").StructFunc(func(group *jen.Group) {
		group.Id("t").Op("*").Id(table)
		group.Id("i").Int()
		for _, r := range q.blockMarked() {
			group.Id(q.markField(r)).Op("*").Uint32()
		}
	})
	row.onBehalfOf(origin{}).method("Entity", "returns the row's handle.").Params().Add(ecs("Entity")).Block(
		jen.Return(jen.Op("*").Add(q.element(jen.Id("r").Dot("t").Dot("entities"), jen.Id("r").Dot("i"), entity))))
	for _, name := range accessed {
		q.rowAccessors(row, g.schema.Fragment(name), g.shortName(name, accessed))
	}
}

func (q query) chunkType() {
	g, table, accessed, entity := q.g, q.tableType(), q.desc.Accessed(), desc.Builtin("entity")
	chunk := q.receiver(q.origin, "c", q.stem+"Chunk")
	q.typeDecl(q.origin, chunk.typeName, chunk.typeName+" is a contiguous run of matching rows, and is valid only inside its loop.").Struct(
		jen.Id("t").Op("*").Id(table), jen.List(jen.Id("lo"), jen.Id("n")).Int())
	chunk.onBehalfOf(origin{}).method("Len", "returns the length of every slice of the chunk.").Params().Int().Block(jen.Return(jen.Id("c").Dot("n")))
	chunk.onBehalfOf(origin{}).method("Entities", "returns the rows' handles.").Params().Add(readOnly(ecs("Entity"))).Block(
		jen.Return(q.slice(selector("c"), jen.Id("c").Dot("t").Dot("entities"), entity)))
	for _, name := range accessed {
		q.chunkAccessors(chunk, g.schema.Fragment(name), g.shortName(name, accessed))
	}
	q.sparingWrites(chunk)
}

// sparingWrites lets a chunk's loop read a fragment that it may write, and write single rows, so that it marks only those.
func (q query) sparingWrites(chunk receiver) {
	free := func(name string) bool {
		_, taken := q.g.claims[claim{chunk.typeName, name}]
		return !taken
	}
	for _, name := range q.desc.Write {
		r, read := q.g.schema.Fragment(name), "Read"+q.g.shortName(name, q.desc.Accessed())
		if len(r.Columns) > 0 && free(read) {
			q.chunkColumns(q.chunkSite(chunk, r, false), read, "to read, which costs copies and checksums nothing")
		}
	}
	if len(q.desc.Write) == 0 || !free("Row") {
		return
	}
	at := func() *jen.Statement { return jen.Parens(jen.Id("c").Dot("lo").Op("+").Id("i")) }
	fields := []jen.Code{jen.Id("c").Dot("t"), jen.Id("c").Dot("lo").Op("+").Id("i")}
	for _, r := range q.blockMarked() {
		fields = append(fields, markOf(jen.Id("c").Dot("t").Dot(q.g.stem(r.Name)).Dot("marks"), at()))
	}
	chunk.method("Row", "returns its i-th row.").Params(jen.Id("i").Int()).Id(q.stem+"Row").Block(
		jen.Id("_").Op("=").Id("c").Dot("Entities").Call().Index(jen.Id("i")), jen.Return(jen.Id(q.stem+"Row").Values(fields...)))
}

// iterators use no defer, which would keep them from being inlined.
func (q query) iterators(owner receiver, spans, leave jen.Code) {
	on, off := q.desc.Toggles(q.g.schema)
	filtered := len(on)+len(off) > 0 || q.desc.Watches()
	span, lo, hi := selector("span"), jen.Id("lo"), jen.Id("hi")
	iterator := func(name, doc, item string, loop ...jen.Code) {
		owner.method(name, doc).Params().Qual("iter", "Seq").Types(jen.Id(item)).Block(
			jen.Return(jen.Func().Params(jen.Id("yield").Func().Params(jen.Id(item)).Bool()).Block(
				jen.For(jen.List(jen.Id("_"), span()).Op(":=").Range().Add(spans)).Block(
					append([]jen.Code{jen.Id("t").Op(":=").Add(cast(jen.Id(q.tableType()), span().Dot("Columns")))}, loop...)...),
				leave)))
	}
	stop := func(condition *jen.Statement, item string, fields ...jen.Code) *jen.Statement {
		return jen.If(condition.Op("!").Id("yield").Call(jen.Id(item).Values(append([]jen.Code{jen.Id("t")}, fields...)...))).Block(leave, jen.Return())
	}
	matches := jen.Null()
	chunks := stop(jen.Null(), q.stem+"Chunk", span().Dot("Lo"), span().Dot("Hi").Op("-").Add(span()).Dot("Lo"))
	if filtered {
		matches = span().Dot("Matches").Call(jen.Id("i")).Op("&&")
		chunks = jen.For(
			jen.List(lo, hi).Op(":=").Add(span()).Dot("Run").Call(span().Dot("Lo")), jen.Add(lo).Op("<").Add(hi), jen.List(lo, hi).Op("=").Add(span()).Dot("Run").Call(hi),
		).Block(stop(jen.Null(), q.stem+"Chunk", lo, jen.Add(hi).Op("-").Add(lo)))
	}
	i, fields, block := selector("i"), []jen.Code{jen.Id("i")}, []jen.Code{}
	for _, r := range q.blockMarked() {
		fields = append(fields, jen.Id(q.markField(r)))
		block = append(block, jen.Id(q.markField(r)).Op(":=").Add(markOf(jen.Id("t").Dot(q.g.stem(r.Name)).Dot("marks"), i())))
	}
	first, visit := jen.List(i(), hi).Op(":=").List(span().Dot("Lo"), span().Dot("Hi")), stop(matches, q.stem+"Row", fields...)
	rows := jen.For(first, i().Op("<").Add(hi), i().Op("++")).Block(visit)
	if len(block) > 0 {
		end := jen.Id("end").Op(":=").Min(i().Op("+").Lit(1<<desc.BlockShift), hi) // a span begins at a block
		rows = jen.For(first, i().Op("<").Add(hi), jen.Empty()).Block(append(block, jen.For(end, i().Op("<").Id("end"), i().Op("++")).Block(visit))...)
	}
	iterator("Rows", "yields each matching entity.", q.stem+"Row", rows)
	iterator("Chunks", "yields the matching entities as runs of columns, which is the fastest way over them in Go.", q.stem+"Chunk", chunks)
}

func (q query) rowAccessors(row receiver, r *desc.Record, name string) {
	table := selector("r").dot("t")
	s := site{
		receiver: row, at: cells{q.file, r, table.dot(q.g.stem(r.Name)), selector("r").dot("i")}, name: name, writable: q.writable(r), viewsEnd: "the loop ends",
		fragment: table.dot("has" + q.g.stem(r.Name)), entity: func() *jen.Statement { return jen.Id("r").Dot("Entity").Call() },
	}
	if slices.Contains(q.blockMarked(), r) {
		s.blockMark = selector("r").dot(q.markField(r))
	}
	if q.optional(r) {
		present := s.fragment().Op("!=").Nil()
		s.guard, s.missing, s.hideOff = []jen.Code{present}, "the entity lacks it", true
		row.method("Has"+name, "reports whether the entity has the fragment.").Params().Bool().Block(jen.Return(present))
		if r.Toggle {
			row.method(name+"On", "reports whether the entity has the toggle and it is on.").Params().Bool().Block(
				jen.Return(jen.Add(present).Op("&&").Op("!").Add(s.at.off())))
		}
	}
	s.accessors()
}

// chunkSite has the addresses of a fragment's columns in a chunk.
func (q query) chunkSite(chunk receiver, r *desc.Record, writable bool) site {
	table := selector("c").dot("t")
	s := site{receiver: chunk, at: cells{record: r, columns: table.dot(q.g.stem(r.Name))}, writable: writable}
	if q.optional(r) {
		s.guard, s.missing = []jen.Code{table().Dot("has" + q.g.stem(r.Name)).Op("!=").Nil()}, "the chunk lacks it"
	}
	return s
}

func (q query) chunkAccessors(chunk receiver, r *desc.Record, name string) {
	s := q.chunkSite(chunk, r, q.writable(r))
	if q.optional(r) {
		chunk.method("Has"+name, "reports whether the chunk's entities have the fragment.").Params().Bool().Block(jen.Return(s.guard...))
	}
	if len(r.Columns) > 0 {
		q.chunkColumns(s, name, "")
	}
	if r.Toggle && (q.optional(r) || s.writable) {
		s.getter(name+"Off", "returns the column that is true where the toggle is off.",
			sliceType(jen.Bool(), s.writable), q.slice(selector("c"), s.at.columns().Dot("off"), desc.Builtin("bool")),
			s.ifWritable(markedSlice(selector("c"), s.at.columns(), toggleBit(r))))
	}
}

// chunkColumns emits the accessor of a fragment's values. purpose ends its doc comment.
func (q query) chunkColumns(s site, name, purpose string) {
	r, columns := s.at.record, s.at.columns
	doc := func(what string) string { return strings.TrimSpace("returns the fragment's "+what+" "+purpose) + "." }
	if r.Packed {
		s.getter(name, doc("one column"), sliceType(q.goType(r.Type), s.writable), q.slice(selector("c"), columns().Dot("packed"), r.Type),
			s.ifWritable(markedSlice(selector("c"), columns(), bitsOf(r, nil))))
		return
	}
	kind := readSlices
	if s.writable {
		kind = writeSlices
	}
	typ := jen.Id(q.g.columnType(q.origin, r, kind))
	s.getter(name, doc("columns"), typ, jen.Add(typ).Values(jen.Op("&").Add(columns()), jen.Id("c").Dot("lo"), jen.Id("c").Dot("n")))
}

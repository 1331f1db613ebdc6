package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// The types that give a fragment's columns a shape. Each package makes its own,
// for imported fragments too, so that no module exports raw pointers.
type columnKind int

const (
	rawColumns  columnKind = iota // positionColumns: one address for each column
	readSlices                    // PositionReadSlices
	writeSlices                   // PositionSlices
	rowGetter                     // positionColumns.get
	rowSetter                     // positionColumns.set
)

type columnKey struct {
	record *desc.Record
	kind   columnKind
}

type columnUse struct {
	columnKey
	origin origin
}

// sharedMethods returns the get and set methods that are worth having: those of the fragments
// that a query or a Go system reads or writes. The world's own accessor is shorter without one.
func (g *generator) sharedMethods() map[columnKey]bool {
	shared := map[columnKey]bool{}
	use := func(kind columnKind, names ...[]string) {
		for _, name := range slices.Concat(names...) {
			shared[columnKey{g.schema.Fragment(name), kind}] = true
		}
	}
	queries := slices.Clone(g.module.Queries)
	for _, s := range g.module.Systems {
		if s.Kernel == "" && g.hasViews() {
			queries = append(queries, s.AllQueries()...)
			use(rowGetter, s.LookupRead, s.LookupWrite)
			use(rowSetter, s.LookupWrite)
		}
	}
	for _, q := range queries {
		use(rowGetter, q.Accessed())
		use(rowSetter, q.Write)
	}
	return shared
}

// columnType returns the name of such a type or method, and has it emitted.
func (g *generator) columnType(o origin, r *desc.Record, kind columnKind) string {
	if key := (columnKey{r, kind}); !g.hasColumns[key] {
		if g.own(r.Name) {
			o = g.recordOrigin(r)
		}
		g.hasColumns[key], g.columnTypes = true, append(g.columnTypes, columnUse{key, o})
	}
	stem := g.stem(r.Name)
	return [...]string{lowerFirst(stem) + "Columns", stem + "ReadSlices", stem + "Slices", "get", "set"}[kind]
}

func (g *generator) emitColumns() {
	f := g.newFile("columns")
	for _, use := range g.columnTypes {
		r, o := use.record, use.origin
		c := f.receiver(o, "c", g.columnType(o, r, rawColumns)).byPointer()
		row := cells{f, r, selector("c"), selector("i")}
		switch use.kind {
		case rawColumns:
			f.rawColumns(c, r)
		case rowGetter:
			c.method("get", "").Params(jen.Id("i").Int()).Add(f.goType(r.Type)).Block(jen.Return(row.load(nil)))
		case rowSetter:
			c.method("set", "").Params(jen.Id("i").Int(), jen.Id("v").Add(f.goType(r.Type))).Block(row.store(nil, selector("v"))...)
		default:
			f.slices(use)
		}
	}
}

// columnName names a column in its raw type. Schema names are exported, so they
// never clash with the names here.
func columnName(c desc.Column) string {
	if len(c.Path) == 0 {
		return "packed"
	}
	return c.Name("")
}

func (f *file) rawColumns(c receiver, r *desc.Record) {
	f.typeDecl(c.origin, c.typeName, c.typeName+" holds the addresses of "+r.Name+" in one table.").StructFunc(func(group *jen.Group) {
		group.Id("marks").Add(unsafePointer())
		for _, column := range r.Columns {
			o := c.origin
			if f.g.own(r.Name) && len(column.Path) > 0 {
				o = f.g.fieldOrigin(r, column.Path[0])
			}
			group.Id(f.g.claim(c.typeName, columnName(column), o)).Add(unsafePointer())
		}
		if r.Toggle {
			group.Id("off").Add(unsafePointer())
		}
	})
}

func (f *file) slices(use columnUse) {
	r, o := use.record, use.origin
	name := f.g.columnType(o, r, use.kind)
	f.typeDecl(o, name, name+" has one slice for each column of "+r.Name+" in a chunk.").Struct(
		jen.Id("c").Op("*").Id(f.g.columnType(o, r, rawColumns)), jen.List(jen.Id("lo"), jen.Id("n")).Int())
	v, seen := f.receiver(o, "v", name), map[string]bool{}
	for i, column := range r.Columns {
		if seen[columnName(column)] {
			continue // reported with the raw type
		}
		seen[columnName(column)] = true
		writable := use.kind == writeSlices && column.Path[0].Relation == ""
		mark := jen.Code(jen.Null())
		if writable {
			mark = markedSlice(selector("v"), jen.Id("v").Dot("c"), desc.ColumnBit(i))
		}
		v.method(columnName(column), "returns the column "+column.Name(".")+".").Params().Add(sliceType(f.goType(column.Type), writable)).Block(mark,
			jen.Return(f.slice(selector("v"), jen.Id("v").Dot("c").Dot(columnName(column)), column.Type)))
	}
}

func sliceType(element jen.Code, writable bool) *jen.Statement {
	if writable {
		return jen.Index().Add(element)
	}
	return readOnly(element)
}

// slice returns the part of a column that belongs to a chunk, or to its slices type.
func (f *file) slice(chunk place, column jen.Code, t *desc.Type) *jen.Statement {
	return jen.Qual("unsafe", "Slice").Call(f.element(column, chunk().Dot("lo"), t), chunk().Dot("n"))
}

// element returns a typed pointer to one row of a column.
func (f *file) element(column jen.Code, row *jen.Statement, t *desc.Type) *jen.Statement {
	if !t.Scalar() || t.Size > 1 {
		row.Op("*").Add(f.sizeOf(t))
	}
	return cast(f.goType(t), jen.Qual("unsafe", "Add").Call(column, row))
}

// cells spells the parts of one row of one fragment. A nil path is the whole fragment.
type cells struct {
	*file
	record       *desc.Record
	columns, row place
}

// pointer returns the address of a leaf.
func (c cells) pointer(path leaf) *jen.Statement {
	if c.record.Packed {
		return jen.Parens(jen.Op("&").Add(c.variable(path)))
	}
	return c.element(c.columns().Dot(path.name()), c.row(), path.typ())
}

// variable returns a leaf, or any part of a packed fragment, as an addressable expression.
func (c cells) variable(path leaf) *jen.Statement {
	if !c.record.Packed {
		return jen.Op("*").Add(c.pointer(path))
	}
	whole := c.element(c.columns().Dot("packed"), c.row(), c.record.Type)
	if len(path) == 0 {
		return jen.Op("*").Add(whole)
	}
	return path.in(whole)
}

func (c cells) off() *jen.Statement {
	return jen.Op("*").Add(c.element(c.columns().Dot("off"), c.row(), desc.Builtin("bool")))
}

func (c cells) typeAt(path leaf) *desc.Type {
	if len(path) == 0 {
		return c.record.Type
	}
	return path.typ()
}

func (c cells) load(path leaf) *jen.Statement {
	t := c.typeAt(path)
	if c.record.Packed || t.Kind != desc.KindStruct {
		return c.variable(path)
	}
	var fields []jen.Code
	for _, field := range t.Record.Fields {
		fields = append(fields, jen.Id(field.Name).Op(":").Add(c.load(append(slices.Clip(path), field))))
	}
	return c.goType(t).Add(lines("{", fields...))
}

// store assigns up to four columns in one statement. Go then loads their
// addresses before it stores, and need not load them again after each store.
func (c cells) store(path leaf, value place) []jen.Code {
	t := c.typeAt(path)
	if c.record.Packed || t.Kind != desc.KindStruct {
		return []jen.Code{c.variable(path).Op("=").Add(value())}
	}
	var all []leaf
	for _, field := range t.Record.Fields {
		all = append(all, append(slices.Clip(path), field).leaves()...)
	}
	var statements []jen.Code
	for group := range slices.Chunk(all, 4) {
		var targets, values []jen.Code
		for i, l := range group {
			target := jen.Null()
			if i > 0 {
				target = jen.Line()
			}
			targets, values = append(targets, target.Add(c.variable(l))), append(values, l[len(path):].in(value()))
		}
		statements = append(statements, jen.List(targets...).Op("=").List(values...))
	}
	if len(all) > inlinedColumns && len(all) <= forcedColumns {
		return []jen.Code{inlined(statements...)}
	}
	return statements
}

// A row's setter of up to inlinedColumns is within Go's budget. Beyond forcedColumns, a call costs little beside the stores.
const inlinedColumns, forcedColumns = 4, 8

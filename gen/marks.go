package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Every way to write a fragment sets bits in the mark of its row's block, from which the
// runtime learns what to copy and hash. A write without one would be a silent desync.

// bitsOf returns the bits of the columns at and below a path, which is nil for the whole fragment.
func bitsOf(r *desc.Record, path leaf) (bits uint32) {
	for i, c := range r.Columns {
		if r.Packed || len(c.Path) >= len(path) && slices.Equal(c.Path[:len(path)], path) {
			bits |= desc.ColumnBit(i)
		}
	}
	return bits
}

func toggleBit(r *desc.Record) uint32 { return desc.ColumnBit(len(r.Columns)) }

func bitsLiteral(bits uint32) *jen.Statement { return jen.Lit(int(bits)) }

// markOf returns the address of the mark of a row's block.
func markOf(marks, row *jen.Statement) *jen.Statement {
	return jen.Parens(jen.Op("*").Uint32()).Call(jen.Qual("unsafe", "Add").Call(marks, row.Op(">>").Lit(desc.BlockShift).Op("*").Lit(4)))
}

// mark returns the statement that goes with a write.
func (s site) mark(bits uint32) jen.Code {
	mark := markOf(s.at.columns().Dot("marks"), s.at.row())
	switch {
	case s.params != nil:
		return jen.Op("*").Add(mark).Op("|=").Add(bitsLiteral(bits))
	case s.blockMark != nil:
		mark = s.blockMark()
	}
	return support("Mark").Call(mark, bitsLiteral(bits))
}

// markedSlice returns a chunk's writable part of a column, after marking its rows.
func markedSlice(chunk place, columns *jen.Statement, bits uint32) jen.Code {
	return support("MarkRows").Call(columns.Dot("marks"), chunk().Dot("lo"), chunk().Dot("n"), bitsLiteral(bits))
}

// blockMarked returns the fragments whose marks a row carries, so that a loop finds them once
// for each block. Go keeps a struct in registers only up to four words, which leaves room for two.
func (q query) blockMarked() (records []*desc.Record) {
	for _, name := range q.desc.Accessed() {
		if r := q.g.schema.Fragment(name); q.writable(r) && !q.optional(r) && r.Width() > 0 && len(records) < 2 {
			records = append(records, r)
		}
	}
	return records
}

func (q query) markField(r *desc.Record) string { return "mark" + q.g.stem(r.Name) }

// inlined wraps statements that Go would find too long to inline. It inlines a function literal
// that is called once whatever its length, and counts only the call against the function around it.
func inlined(body ...jen.Code) *jen.Statement {
	return support("Inline").Call(jen.Func().Params().Block(body...))
}

package store

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file is for those who keep a copy of some columns, and must know when it is out of date.

// column returns the index of a fragment's i-th column in the span's table, or that of the handles if r is nil.
func (s Span) column(r *desc.Record, i int) int {
	if r == nil {
		return 0
	}
	t := s.view.table
	return t.first(&t.w.fragments[r.Index]) + i
}

// Column returns the address of row 0 in a fragment's i-th column, or among the handles if r is nil.
func (s Span) Column(r *desc.Record, i int) unsafe.Pointer {
	return s.view.table.columns[s.column(r, i)].base
}

// Filtered reports whether some of the span's rows may not match.
func (s Span) Filtered() bool { return len(s.view.zero)+len(s.view.nonzero) > 0 }

// Stamp brings up to date the stamps of the spans' tables, and ends the epoch, which it returns. No system's code may be running.
func (w *World) Stamp(spans []Span) uint64 {
	for _, s := range spans {
		s.view.table.collect()
	}
	return w.endEpoch()
}

// WrittenAfter reports whether a [Span.Column] may have been written after an epoch, up to the last [World.Stamp].
func (s Span) WrittenAfter(r *desc.Record, i int, epoch uint64) bool {
	t := s.view.table
	if r != nil && !t.has(&t.w.fragments[r.Index]) {
		return false
	}
	return t.rowStamps.After(epoch) || t.tracks[s.column(r, i)].stamps.After(epoch)
}

// TableOf returns a small number that stands, until the step ends, for the table of the query's span that has those Columns.
func (q *Query) TableOf(columns unsafe.Pointer) int {
	return int((*(**table)(unsafe.Add(columns, q.addresses*int(unsafe.Sizeof(columns))))).id)
}

// AccessedWrittenAfter is [Span.WrittenAfter] for all the columns that the span's query accesses.
func (s Span) AccessedWrittenAfter(epoch uint64) bool {
	t := s.view.table
	return t.rowStamps.After(epoch) || slices.ContainsFunc(s.view.sources, func(column int) bool { return column >= 0 && t.tracks[column].stamps.After(epoch) })
}

package store

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// An Access is what a world keeps for one system of its schema: its queries,
// its place in each queue of events that it reads, and its logs of removals.
//
// Begin, End and Skip may be called only while no system runs.
type Access struct {
	w *World
	// Queries follows desc.System.AllQueries.
	Queries  []*Query
	readers  []reader // the events of desc.System.Read, in that order
	removals []*Removals

	Undeclared Undeclared
}

// A reader is one system's place in one queue.
type reader struct {
	events *Events
	cursor *int
	// end is the queue's length when the system began, so that it sees its own events next time.
	end int
}

// Access returns that of one of the schema's systems.
func (w *World) Access(d *desc.System) *Access {
	if a := w.systems[d]; a != nil {
		return a
	}
	a := &Access{w: w}
	for _, q := range d.AllQueries() {
		a.Queries = append(a.Queries, w.newQuery(q, d))
	}
	for _, name := range d.Read {
		if decl := w.layout.schema.Lookup(name); decl.Class == desc.ClassEvent {
			q := &w.events[decl.Record.Index]
			a.readers = append(a.readers, reader{events: q, cursor: &q.cursors[slices.Index(w.layout.Readers(decl.Record), d)]})
		}
	}
	for _, f := range w.fragmentsNamed(d.Removed) {
		a.removals = append(a.removals, &f.removals[slices.Index(f.mourners, d)])
	}
	if w.systems == nil {
		w.systems = map[*desc.System]*Access{}
	}
	w.systems[d] = a
	return a
}

// Begin settles which events and changes the system is about to see. It also
// brings the queries' spans up to date, so that other threads only read them.
func (a *Access) Begin() {
	for i := range a.readers {
		a.readers[i].end = a.readers[i].events.items.len
	}
	for _, q := range a.Queries {
		if len(q.watched) > 0 {
			q.watch()
		} else {
			q.Spans()
		}
	}
}

// End notes that the system has seen them. It comes before the system's deferred changes are applied.
func (a *Access) End() {
	for _, q := range a.Queries {
		if len(q.watched) > 0 {
			q.remember()
		}
	}
	for _, r := range a.removals {
		r.reset()
	}
	for _, r := range a.readers {
		*r.cursor = r.end
	}
}

// Skip is for a system whose condition is false. It misses its events, which would otherwise pile up.
func (a *Access) Skip() {
	for _, r := range a.readers {
		*r.cursor = r.events.items.len
	}
	for _, r := range a.removals {
		a.w.thin(r)
	}
}

// Unread returns the events of the system's i-th reader that it has not seen.
func Unread[T any](a *Access, i int) []T {
	r := &a.readers[i]
	if borrow.Checked {
		return LendSlice(a.w.lender, borrow.UntilLoopEnds, Values[T](&r.events.items)[*r.cursor:r.end], false)
	}
	return Values[T](&r.events.items)[*r.cursor:r.end:r.end]
}

// Removed returns the log of the i-th of desc.System.Removed.
func Removed[T any](a *Access, i int) ([]Entity, []T) {
	return Values[Entity](&a.removals[i].entities), Values[T](&a.removals[i].values)
}

// CompareTables orders spans as every query does, and is 0 for spans of one table.
func CompareTables(a, b Span) int {
	if a.view.table == b.view.table {
		return 0
	}
	return strings.Compare(string(a.view.table.key), string(b.view.table.key))
}

// SameTable reports whether two spans, of any queries, are of one table.
func SameTable(a, b Span) bool { return a.view.table == b.view.table }

// TableMatches reports whether q has the table of a span of any query.
func TableMatches(s Span, q *Query) bool { return q.matches(s.view.table) }

// TableHas reports whether the entities of a span have a fragment.
func TableHas(s Span, f *Fragment) bool { return s.view.table.has(f) }

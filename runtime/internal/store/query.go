package store

import (
	"bytes"
	"slices"
	"sort"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Query keeps the tables that match its terms, in key order.
type Query struct {
	w *World
	// spans is current while version is the world's.
	spans   []Span
	version uint64
	// awake holds the views of the tables that are, and mostSpans bounds the spans.
	awake     []*view
	mostSpans int

	desc              *desc.Query
	required, without []*Fragment
	on, off           []*Fragment
	// watched holds the changed terms, then the added ones.
	watched []*Fragment
	// system owns the query, or is nil for one of the world.
	system *desc.System
	// addresses is how many a span has. Its table follows them.
	addresses int
}

// A Span is a run of rows of one table.
type Span struct {
	// Columns points at the addresses that desc.Schema.Addresses lists.
	Columns unsafe.Pointer
	Lo, Hi  int
	view    *view
}

// A view is one query's window on one table.
type view struct {
	query *Query
	table *table
	bases []unsafe.Pointer
	// sources holds each base's column in the table, or one of the constants below.
	sources []int
	// filter is what loops test. In a query that watches it is the watch byte alone,
	// which takes in the toggles as they were when the system began.
	filter
	toggles filter
	viewWatch
	// cap is the table's when the view's own bytes were made.
	cap int
}

// A row passes a filter if it is 0 in all of zero and not in any of nonzero. Both are parts of a view's bases.
type filter struct{ zero, nonzero []unsafe.Pointer }

const (
	fixed   = -1 - iota // set once: nil, a *Fragment or a singleton
	marksOf             // those of the fragment whose first column is next
	ownMask             // the view's watch bytes
	allOnes             // a toggle that is absent counts as off
)

// Query returns a query that the schema declares for the world.
func (w *World) Query(name string) *Query { return w.newQuery(w.layout.schema.Lookup(name).Query, nil) }

func (w *World) newQuery(d *desc.Query, system *desc.System) *Query {
	on, off := d.Toggles(w.layout.schema)
	q := &Query{
		w: w, desc: d, system: system, version: w.version - 1,
		required: w.fragmentsNamed(d.Required()), on: w.fragmentsNamed(on), off: w.fragmentsNamed(off),
		watched: w.fragmentsNamed(slices.Concat(d.Changed, d.Added)),
		without: slices.DeleteFunc(w.fragmentsNamed(d.Without), func(f *Fragment) bool { return f.record.Toggle }),
	}
	for _, t := range w.sorted {
		q.consider(t)
	}
	w.queries = append(w.queries, q)
	if len(q.watched) > 0 {
		w.watching = append(w.watching, q)
	}
	return q
}

func (w *World) fragmentsNamed(names []string) []*Fragment {
	fragments := make([]*Fragment, len(names))
	for i, name := range names {
		fragments[i] = w.Fragment(name)
	}
	return fragments
}

func (q *Query) matches(t *table) bool {
	return !slices.ContainsFunc(q.without, t.has) && !slices.ContainsFunc(q.required, func(f *Fragment) bool { return !t.has(f) })
}

func (q *Query) consider(t *table) {
	if !q.matches(t) {
		return
	}
	v := q.newView(t)
	t.views = append(t.views, v)
	q.reserveSpans(1)
	q.awake = slices.Grow(q.awake, q.mostSpans-len(q.awake))
	if t.isAwake {
		q.wake(v)
	}
	q.version = q.w.version - 1
}

func (q *Query) newView(t *table) *view {
	addresses := q.w.layout.schema.Addresses(q.desc, q.system)
	// A generated struct that ends in a tag's empty struct is one word longer.
	v := &view{query: q, table: t, bases: make([]unsafe.Pointer, len(addresses)+1), sources: make([]int, len(addresses))}
	q.addresses, v.bases[len(addresses)] = len(addresses), unsafe.Pointer(t)
	for i, a := range addresses {
		v.sources[i], v.bases[i] = q.locate(t, a)
	}
	ofKind := func(kind desc.AddressKind) []unsafe.Pointer {
		at := func(kind desc.AddressKind) int {
			return sort.Search(len(addresses), func(i int) bool { return addresses[i].Kind >= kind })
		}
		return v.bases[at(kind):at(kind+1)]
	}
	v.filter = filter{ofKind(desc.AddressOn), ofKind(desc.AddressOff)}
	if q.desc.Watches() {
		v.toggles, v.filter, v.columns = v.filter, filter{zero: ofKind(desc.AddressWatch)}, q.watchedColumns(t)
	}
	v.refresh()
	return v
}

// locate returns the source of an address in t, and the address itself if that is fixed.
func (q *Query) locate(t *table, a desc.Address) (source int, base unsafe.Pointer) {
	switch a.Kind {
	case desc.AddressEntities:
		return 0, nil
	case desc.AddressWatch:
		return ownMask, nil
	case desc.AddressSingleton:
		return fixed, q.w.Singleton(a.Record.Name)
	}
	switch m := t.member(&q.w.fragments[a.Record.Index]); {
	case m == nil && a.Kind == desc.AddressOff:
		return allOnes, nil
	case m == nil:
		return fixed, nil
	case a.Kind == desc.AddressMarks:
		return marksOf, nil
	case a.Kind == desc.AddressFragment:
		return fixed, unsafe.Pointer(m.Fragment)
	default:
		return m.first + a.Column, nil
	}
}

// refresh follows the table's columns when they move.
func (v *view) refresh() {
	t := v.table
	for i, source := range v.sources {
		switch {
		case source >= 0:
			v.bases[i] = t.columns[source].base
		case source == marksOf:
			v.bases[i] = t.marksAt(v.sources[i+1])
		case source == fixed || v.cap == t.cap && v.bases[i] != nil:
		case source == ownMask:
			v.bases[i] = memory.Allocate(t.cap)
			v.unchanged, v.hidden, v.watched = bytesAt(v.bases[i], t.cap), make([]byte, t.cap), 0
			v.query.reserveSpans(track.Blocks(t.cap)/2 - track.Blocks(v.cap)/2)
		default:
			v.bases[i] = addressOf(bytes.Repeat([]byte{1}, t.cap))
		}
	}
	v.cap = t.cap
}

// Spans returns the matching tables that have rows.
func (q *Query) Spans() []Span {
	if q.version != q.w.version {
		q.rebuild()
	}
	return q.spans
}

func (q *Query) rebuild() {
	q.spans, q.version = q.spans[:0], q.w.version
	for _, v := range q.awake {
		if v.table.len > 0 {
			q.spans = append(q.spans, Span{unsafe.Pointer(&v.bases[0]), 0, v.table.len, v})
		}
	}
	q.w.restIfCrowded(len(q.awake)-len(q.spans), len(q.awake))
}

// Enter begins a loop over the query, which World.Leave must end.
func (q *Query) Enter() []Span {
	q.w.depth++
	return q.Spans()
}

// World returns the world that it selects from.
func (q *Query) World() *World { return q.w }

func (q *Query) filtered() bool { return len(q.on)+len(q.off) > 0 || q.desc.Watches() }

// Count returns how many rows of the spans match.
func Count(spans []Span) int {
	n := 0
	for _, s := range spans {
		for lo, hi := s.Run(s.Lo); lo < hi; lo, hi = s.Run(hi) {
			n += hi - lo
		}
	}
	return n
}

// Matches reports whether a row passes the query's toggles and watches.
func (s Span) Matches(row int) bool { return s.view.passes(row) }

func (f *filter) passes(row int) bool {
	for _, p := range f.zero {
		if *(*bool)(unsafe.Add(p, row)) {
			return false
		}
	}
	for _, p := range f.nonzero {
		if !*(*bool)(unsafe.Add(p, row)) {
			return false
		}
	}
	return true
}

// skip returns a row from lo to hi before which none passes. It makes long runs of rows that are switched off cheap.
func (f *filter) skip(lo, hi int) int {
	if len(f.zero) == 0 {
		return lo
	}
	if i := bytes.IndexByte(bytesAt(f.zero[0], hi)[lo:], 0); i >= 0 {
		return lo + i
	}
	return hi
}

// Run returns the first run of matching rows at or after from. It is empty at the end.
func (s Span) Run(from int) (lo, hi int) {
	if len(s.view.zero)+len(s.view.nonzero) == 0 {
		return from, s.Hi
	}
	for lo = from; lo < s.Hi && !s.Matches(lo); {
		lo = s.view.skip(lo+1, s.Hi)
	}
	for hi = lo; hi < s.Hi && s.Matches(hi); {
		hi++
	}
	return lo, hi
}

// entities yields the living entities that match, inside a loop of its own.
func (q *Query) entities(yield func(Entity) bool) {
	defer q.w.Leave()
	for _, s := range q.Enter() {
		for i, e := range s.view.table.entities()[s.Lo:s.Hi] {
			if s.Matches(s.Lo+i) && q.w.Alive(e) && !yield(e) {
				return
			}
		}
	}
}

// Entities yields the living entities that match q, or all of them if q is nil,
// in iteration order. It is a loop, so structural changes are deferred.
func (w *World) Entities(q *Query, yield func(Entity) bool) {
	if q == nil {
		if w.everything == nil {
			w.everything = w.newQuery(&desc.Query{}, nil)
		}
		q = w.everything
	}
	q.mustBeOf(w)
	q.entities(yield)
}

func (q *Query) mustBeOf(w *World) {
	if q == nil || q.w != w {
		panic("ecs: the query is nil or of another world: use one of this world's")
	}
}

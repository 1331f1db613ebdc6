package store

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Query keeps the tables that match its terms, in key order.
type Query struct {
	w *World
	// spans is current while version is the world's.
	spans   []Span
	version uint64
	views   []*view

	desc              *desc.Query
	required, without []*Fragment
	on, off           []*Fragment
	// watched holds the changed terms, then the added ones.
	watched []*Fragment
	// system owns the query, or is nil for one of the world.
	system *desc.System
}

// A Span is a run of rows of one table.
type Span struct {
	// Columns is the address of the query's column addresses: the handles; for
	// each fragment of desc.Query.Accessed its value columns, its toggle byte and,
	// if it is optional or has a relation, its *Fragment, all nil where it is
	// absent; the toggles that must be on; a byte that is 0 where a watched
	// fragment changed; the toggles that must be off; and a kernel's singletons.
	Columns unsafe.Pointer
	Lo, Hi  int
	view    *view
}

// A view is one query's window on one table.
type view struct {
	table *table
	bases []unsafe.Pointer
	// sources holds each base's column in the table, or one of the constants below.
	sources []int
	// filter is what loops test. In a query that watches it is the watch byte alone,
	// which takes in the toggles as they were when the system began.
	filter
	toggles filter
	// mask is where bases has the watch byte, and hidden marks the rows that toggles ruled out.
	mask   int
	hidden []byte
	// cap is the table's when the view's own bytes were made.
	cap int
}

// A row passes a filter if it is 0 in all of zero and not in any of nonzero. Both are parts of a view's bases.
type filter struct{ zero, nonzero []unsafe.Pointer }

const (
	fixed   = -1 - iota // set once: nil, a *Fragment or a singleton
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
	at, _ := slices.BinarySearchFunc(q.views, t.key, func(v *view, key tableKey) int { return strings.Compare(string(v.table.key), string(key)) })
	q.views = slices.Insert(q.views, at, v)
	q.spans = slices.Grow(q.spans[:0], len(q.views))
	q.version = q.w.version - 1
}

func (q *Query) newView(t *table) *view {
	v := &view{table: t}
	v.add(0, nil)
	for _, f := range q.w.fragmentsNamed(q.desc.Accessed()) {
		first, handle := t.first(f), unsafe.Pointer(f)
		for i := range f.visible() {
			if first < 0 {
				v.add(fixed, nil)
			} else {
				v.add(first+i, nil)
			}
		}
		if first < 0 {
			handle = nil
		}
		if len(f.relations) > 0 || slices.Contains(q.desc.Optional, f.record.Name) {
			v.add(fixed, handle)
		}
	}
	zero := len(v.bases)
	for _, f := range q.on {
		v.add(t.first(f)+len(f.cells), nil)
	}
	if q.desc.Watches() {
		v.mask = len(v.bases)
		v.add(ownMask, nil)
	}
	nonzero := len(v.bases)
	for _, f := range q.off {
		if first := t.first(f); first >= 0 {
			v.add(first+len(f.cells), nil)
		} else {
			v.add(allOnes, nil)
		}
	}
	end := len(v.bases)
	if q.system != nil && q.system.Kernel != "" {
		for _, name := range q.system.Read {
			v.add(fixed, q.w.Singleton(name))
		}
	}
	v.add(fixed, nil) // a generated struct that ends in a tag's empty struct is one word longer
	v.zero, v.nonzero = v.bases[zero:nonzero], v.bases[nonzero:end]
	if q.desc.Watches() {
		v.toggles, v.filter = filter{v.bases[zero:v.mask], v.nonzero}, filter{zero: v.bases[v.mask:nonzero]}
	}
	v.refresh()
	return v
}

func (v *view) add(source int, base unsafe.Pointer) {
	v.sources, v.bases = append(v.sources, source), append(v.bases, base)
}

// refresh follows the table's columns when they move.
func (v *view) refresh() {
	t := v.table
	for i, source := range v.sources {
		switch {
		case source >= 0:
			v.bases[i] = t.bases[source]
		case source == fixed || v.cap == t.cap && v.bases[i] != nil:
		case source == ownMask:
			v.bases[i], v.hidden = allocate(t.cap), make([]byte, t.cap)
		default:
			v.bases[i] = unsafe.Pointer(unsafe.SliceData(bytes.Repeat([]byte{1}, t.cap)))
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
	for _, v := range q.views {
		if v.table.len > 0 {
			q.spans = append(q.spans, Span{unsafe.Pointer(&v.bases[0]), 0, v.table.len, v})
		}
	}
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

// Run returns the first run of matching rows at or after from. It is empty at the end.
func (s Span) Run(from int) (lo, hi int) {
	if len(s.view.zero)+len(s.view.nonzero) == 0 {
		return from, s.Hi
	}
	for lo = from; lo < s.Hi && !s.Matches(lo); {
		lo++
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
		for row, e := range s.view.table.entities() {
			if s.Matches(row) && q.w.Alive(e) && !yield(e) {
				return
			}
		}
	}
}

// Entities yields the living entities that match q, or all of them if q is nil,
// in iteration order. It is a loop, so structural changes are deferred.
func (w *World) Entities(q *Query, yield func(Entity) bool) {
	if q != nil {
		q.mustBeOf(w)
		q.entities(yield)
		return
	}
	w.Enter()
	defer w.Leave()
	for _, t := range w.sorted {
		for _, e := range t.entities() {
			if w.Alive(e) && !yield(e) {
				return
			}
		}
	}
}

func (q *Query) mustBeOf(w *World) {
	if q == nil || q.w != w {
		panic("ecs: the query is nil or of another world: use one of this world's")
	}
}

package store

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// wholeTables returns the query's tables if a batch can move each in one piece:
// no loop is running, every row matches, and no row needs attention of its own.
func (q *Query) wholeTables(w *World) (tables []*table, ok bool) {
	q.mustBeOf(w)
	if borrow.Checked {
		w.lender.changing()
	}
	if w.depth > 0 || q.filtered() {
		return nil, false
	}
	w.selected = w.selected[:0]
	for _, s := range q.Spans() {
		w.selected = append(w.selected, s.view.table)
	}
	return w.selected, true
}

// each calls change on every matching entity, and counts the calls that succeed.
func (q *Query) each(change func(Entity) bool) int {
	n := 0
	for e := range q.entities {
		if change(e) {
			n++
		}
	}
	return n
}

// DespawnBatch despawns every entity that matches q, and returns how many.
func (w *World) DespawnBatch(q *Query) int {
	tables, ok := q.wholeTables(w)
	for _, t := range tables {
		ok = ok && !t.hooked
	}
	if !ok || w.links > 0 {
		return q.each(w.Despawn)
	}
	n := 0
	for _, t := range tables {
		w.releaseAll(t.entities())
		n, t.len = n+t.len, 0
	}
	if w.live -= n; n > 0 {
		w.version++
	}
	return n
}

// AddBatch calls Add on every entity that matches q, and returns how many took it.
func AddBatch(f *Fragment, q *Query, value unsafe.Pointer) int {
	w := f.w
	tables, ok := q.wholeTables(w)
	if !ok || len(f.relations) > 0 {
		return q.each(func(e Entity) bool { return f.Add(e, value) })
	}
	n := Count(q.Spans())
	for _, t := range tables {
		if t.has(f) {
			f.overwrite(t, 0, t.len, value)
		}
	}
	for _, t := range tables {
		if !t.has(f) {
			edge := w.edge(t, f)
			lo := w.moveAll(edge)
			edge.added.fill(lo, edge.added.to.len-lo, value)
		}
	}
	return n
}

// RemoveBatch calls Remove on every entity that matches q, and returns how many had it.
func RemoveBatch(f *Fragment, q *Query) int {
	w := f.w
	tables, ok := q.wholeTables(w)
	if w.depth > 0 && w.pending.empty() && !q.filtered() && !f.hooked() { // no earlier change can bear on these
		n := 0
		for _, s := range q.Spans() {
			if t := s.view.table; t.has(f) {
				w.pending.strips = append(w.pending.strips, strip{t, t.len, f})
				n += t.len
			}
		}
		return n
	}
	if !ok || f.hooked() {
		return q.each(f.Remove)
	}
	n := 0
	for _, t := range tables {
		if t.has(f) {
			n += t.len
			w.moveAll(w.edge(t, f))
		}
	}
	return n
}

// A strip is a deferred removal of a fragment from the first rows of a table, which were all that it had.
type strip struct {
	table    *table
	rows     int
	fragment *Fragment
}

// spellOut turns the strips into an op for each row, ahead of the other ops.
func (q *opQueue) spellOut() {
	later := len(q.ops)
	for _, s := range q.strips {
		for _, e := range s.table.entities()[:s.rows] {
			q.add(op{kind: opRemove, entity: e, fragment: s.fragment}, nil, 0)
		}
	}
	slices.Reverse(q.ops[:later])
	slices.Reverse(q.ops[later:])
	slices.Reverse(q.ops)
	q.strips = q.strips[:0]
}

// applyStrips moves their tables whole, unless a spawn has added rows that must keep the fragment.
func (w *World) applyStrips() {
	q := &w.pending
	if slices.ContainsFunc(q.strips, func(s strip) bool { return s.table.len != s.rows }) {
		q.spellOut()
	}
	for _, s := range q.strips {
		w.moveAll(w.edge(s.table, s.fragment))
	}
}

// removeRun applies the first of the deferred ops, a removal. If they go on to
// take the fragment from every row of its table in order, it moves the table in
// one piece, which leaves the same state. It returns how many ops it applied.
func (f *Fragment) removeRun(ops []op) int {
	w, e := f.w, ops[0].entity
	s := w.slots[e.index]
	t := w.tables[s.table()]
	whole := s.row == 0 && f.at[s.table()] != nil && !f.hooked() && len(ops) >= t.len
	for row := 1; whole && row < t.len; row++ {
		o := &ops[row]
		whole = o.kind == opRemove && o.fragment == f && o.entity == t.entities()[row]
	}
	if !whole {
		f.remove(e)
		return 1
	}
	n := t.len
	w.moveAll(w.edge(t, f))
	return n
}

package store

import "unsafe"

// wholeTables returns the query's tables if a batch can move each in one piece:
// no loop is running, every row matches, and no row needs attention of its own.
func (q *Query) wholeTables(w *World) (tables []*table, ok bool) {
	q.mustBeOf(w)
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
		for _, e := range t.entities() {
			w.release(e)
		}
		n, t.len = n+t.len, 0
	}
	w.live -= n
	w.version++
	return n
}

// AddBatch calls Add on every entity that matches q, and returns how many took it.
func (f *Fragment) AddBatch(q *Query, value unsafe.Pointer) int {
	w := f.w
	tables, ok := q.wholeTables(w)
	if !ok || len(f.relations) > 0 {
		return q.each(func(e Entity) bool { return f.Add(e, value) })
	}
	n := Count(q.Spans())
	for _, t := range tables {
		if first := t.first(f); first >= 0 {
			f.fill(t.columns[first:][:f.visible()], 0, t.len, value)
		}
	}
	for _, t := range tables {
		if f.at[t.id] == nil {
			edge := w.edge(t, f)
			lo := w.moveAll(t, edge.to, edge.first, edge.first, edge.end)
			f.fill(edge.to.columns[edge.first:edge.end], lo, edge.to.len-lo, value)
		}
	}
	return n
}

// fill sets n rows of the value columns, and zeroes the columns after them.
func (f *Fragment) fill(columns []column, lo, n int, value unsafe.Pointer) {
	for i, c := range f.cells {
		rows := columns[i].rows(lo, n)
		copy(rows, bytesAt(unsafe.Add(value, c.offset), c.size))
		repeat(rows, c.size)
	}
	for _, c := range columns[len(f.cells):] {
		clear(c.rows(lo, n))
	}
}

// RemoveBatch calls Remove on every entity that matches q, and returns how many had it.
func (f *Fragment) RemoveBatch(q *Query) int {
	w := f.w
	tables, ok := q.wholeTables(w)
	if !ok || f.hooked() {
		return q.each(f.Remove)
	}
	n := 0
	for _, t := range tables {
		if f.at[t.id] != nil {
			n += t.len
			edge := w.edge(t, f)
			w.moveAll(t, edge.to, edge.first, edge.end, edge.first)
		}
	}
	return n
}

// removeRun applies the first of the deferred ops, a removal. If they go on to
// take the fragment from every row of its table in order, it moves the table in
// one piece, which leaves the same state and those ops with nothing to do.
func (f *Fragment) removeRun(ops []op) {
	w, e := f.w, ops[0].entity
	s := w.slots[e.index]
	t := w.tables[s.table]
	whole := s.row == 0 && f.at[s.table] != nil && !f.hooked() && len(ops) >= t.len
	for row := 1; whole && row < t.len; row++ {
		o := &ops[row]
		whole = o.kind == opRemove && o.fragment == f && o.entity == t.entities()[row]
	}
	if !whole {
		f.remove(e)
		return
	}
	edge := w.edge(t, f)
	w.moveAll(t, edge.to, edge.first, edge.end, edge.first)
}

// moveAll appends all rows of from to another table, and returns the first of
// them. The columns before split line up, as do those from each table's resume.
func (w *World) moveAll(from, to *table, split, fromResume, toResume int) int {
	lo := to.extend(from.len)
	transferAll(to.columns, from.columns[:split], lo, from.len)
	transferAll(to.columns[toResume:], from.columns[fromResume:], lo, from.len)
	from.len = 0
	w.adopt(to, lo)
	w.version++
	return lo
}

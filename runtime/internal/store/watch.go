package store

import "unsafe"

// watch decides, before the query's system runs, which rows changed or are new.
func (q *Query) watch() {
	for _, s := range q.Spans() {
		v, t := s.view, s.view.table
		unchanged := bytesAt(v.bases[v.mask], t.len)
		unchanged[0] = 1
		repeat(unchanged, 1)
		for i, f := range q.watched {
			columns, seen := t.columns[t.first(f):], f.watcher(q.system).seen
			for row, b := range columns[seen].rows(0, t.len) {
				unchanged[row] &= b
			}
			if i < len(q.desc.Changed) {
				for k := range f.cells {
					compare(unchanged, f.columns[k], columns[k], columns[seen+1+k])
				}
			}
		}
		if len(q.on)+len(q.off) > 0 {
			for row := range unchanged {
				if v.hidden[row] = 0; !v.toggles.passes(row) {
					v.hidden[row], unchanged[row] = 1, 1
				}
			}
		}
	}
}

// compare clears the byte of each row that differs between a column and its
// shadow. Most rows do not change, so it rules out a block at a time.
func compare(unchanged []byte, c *codec, now, shadow column) {
	const block = 64
	for lo := 0; lo < len(unchanged); lo += block {
		n := min(block, len(unchanged)-lo)
		if string(now.rows(lo, n)) == string(shadow.rows(lo, n)) {
			continue
		}
		for row := lo; row < lo+n; row++ {
			if !sameValue(c, now.at(row), shadow.at(row)) {
				unchanged[row] = 0
			}
		}
	}
}

func sameValue(c *codec, a, b unsafe.Pointer) bool {
	if c.flat && c.size == 4 {
		return *(*[4]byte)(a) == *(*[4]byte)(b)
	}
	return c.equal(a, b, 1)
}

// remember refreshes the shadows after the system has run. Rows that a toggle
// hid keep theirs, so a change made while hidden is reported later.
func (q *Query) remember() {
	for _, s := range q.Spans() {
		t, hidden := s.view.table, s.view.hidden[:s.Hi]
		for lo := 0; lo < t.len; lo++ {
			hi := t.len
			if len(q.on)+len(q.off) > 0 {
				for hi = lo; hi < t.len && hidden[hi] == 0; {
					hi++
				}
			}
			if hi > lo {
				q.rememberRows(t, lo, hi-lo)
			}
			lo = hi
		}
	}
}

func (q *Query) rememberRows(t *table, lo, n int) {
	for _, f := range q.watched {
		columns, watcher := t.columns[t.first(f):], f.watcher(q.system)
		seen := columns[watcher.seen].rows(lo, n)
		seen[0] = 1
		repeat(seen, 1)
		if watcher.valued {
			for k := range f.cells {
				copy(columns[watcher.seen+1+k].rows(lo, n), columns[k].rows(lo, n))
			}
		}
	}
}

// Removals logs, for one system, the entities that lost a fragment and its last values.
type Removals struct {
	entities, values Array
	// watcher is set if the system also watches the fragment. Then only what it
	// has seen is logged, so that every removal pairs with an addition.
	watcher *watcher
}

func (r *Removals) reset() { r.entities.len, r.values.len = 0, 0 }

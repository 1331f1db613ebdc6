package store

// This file carries what changed and added terms know of one entity over to another copy of it.

// Unnoticed returns a bit for each query with such terms that matches e, and has yet to see it as it is.
func (w *World) Unnoticed(e Entity) (queries uint64) {
	s := w.slots[e.index]
	for i, q := range w.watching {
		if t := w.tables[s.table()]; q.matches(t) && q.differs(t, int(s.row)) {
			queries |= 1 << (i % 64)
		}
	}
	return queries
}

// Notice has every such query take e as seen, but for those that Unnoticed returned.
func (w *World) Notice(e Entity, unnoticed uint64) {
	s := w.slots[e.index]
	for i, q := range w.watching {
		if t := w.tables[s.table()]; q.matches(t) && unnoticed>>(i%64)&1 == 0 {
			q.rememberRows(t, int(s.row), 1)
		}
	}
}

func (q *Query) differs(t *table, row int) bool {
	for i, f := range q.watched {
		columns, seen := t.columns[t.first(f):], f.watcher(q.system).seen
		if columns[seen].rows(row, 1)[0] == 0 {
			return true
		}
		for k := 0; i < len(q.desc.Changed) && k < len(f.cells); k++ {
			if !sameValue(f.columns[k], columns[k].at(row), columns[seen+1+k].at(row)) {
				return true
			}
		}
	}
	return false
}

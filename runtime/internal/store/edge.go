package store

import (
	"slices"
	"unsafe"
)

// An edge leads to the table with one fragment more or less.
type edge struct {
	// kept copies the columns that both tables have.
	kept plan
	// added fills the fragment's columns, if to is the one that has it.
	added plan
}

func (f *Fragment) cachedEdge(table tableID) *edge {
	if uint(table) < uint(len(f.edges)) {
		return f.edges[table]
	}
	return nil
}

func (w *World) edge(t *table, f *Fragment) *edge {
	if e := f.cachedEdge(t.id); e != nil {
		return e
	}
	indexes, first := t.key.indexes(), t.first(f)
	if first >= 0 {
		indexes = slices.DeleteFunc(indexes, func(i int) bool { return i == f.index })
	} else {
		indexes = append(indexes, f.index)
	}
	to := w.table(keyOf(indexes))
	e := &edge{}
	// Columns are in the schema's order, so the two tables line up around the fragment's.
	if first >= 0 {
		e.kept.addColumns(0, 0, first)
		e.kept.addColumns(first, first+len(f.columns), len(to.columns)-first)
	} else {
		first = to.first(f)
		e.kept.addColumns(0, 0, first)
		e.kept.addColumns(first+len(f.columns), first, len(t.columns)-first)
		e.added.addFragment(member{Fragment: f, first: first}, 0, zeroed)
	}
	e.kept.attach(to, t)
	e.added.attach(to, nil)
	to.allowOrigins(t.origins)
	f.coverEdges()
	f.edges[t.id] = e
	return e
}

func (f *Fragment) coverEdges() {
	f.edges = append(f.edges, make([]*edge, len(f.w.tables)-len(f.edges))...)
}

// move takes the entity of a slot along an edge, and returns its new row. It
// repeats removeRow to save a call.
func (w *World) move(index uint32, e *edge) int {
	if to := e.kept.to; to.len == to.room {
		to.grow(1)
	}
	to, from, s := e.kept.to, e.kept.from, &w.slots[index]
	row, moved, last := int(s.row), to.len, from.len-1
	to.len, from.len = moved+1, last
	w.version++
	s.moveTo(to.id, moved)
	e.kept.eight.copyRow(moved, row)
	e.kept.four.copyRow(moved, row)
	w.slotsTrack.marks.Set(index)
	to.rowMarks.Set(uint32(moved))
	if row != last {
		filler := entityAt(unsafe.Add(from.handles, 8*last)).index
		from.self.eight.copyRow(row, last)
		from.self.four.copyRow(row, last)
		w.slots[filler].row = uint32(row)
		w.slotsTrack.marks.Set(filler)
		from.rowMarks.Set(uint32(row))
	}
	if len(from.self.rest) > 0 {
		e.kept.copyRest(moved, row)
		from.self.copyRest(row, last)
	}
	return moved
}

// moveAll takes every row along an edge, and returns the first of them.
func (w *World) moveAll(e *edge) int {
	from, to := e.kept.from, e.kept.to
	w.version++
	if to.len == 0 && from.len >= tradeRows && from.cap >= to.cap {
		to.reserve(from.cap)
		w.trade(to, from, e.kept.pairs)
		return 0
	}
	lo := to.extend(from.len)
	w.copyRows(to, from, e.kept.pairs, lo)
	from.len = 0
	w.adopt(to, lo)
	return lo
}

// tradeRows is the fewest rows for which trade is cheaper than copying them.
const tradeRows = 256

// trade moves a table into an empty one of its capacity without touching a row: they swap the
// memory of the columns that both have, and their ids, so that the slots stay right.
func (w *World) trade(to, from *table, pairs []pair) {
	for _, c := range pairs {
		to.columns[c.to], from.columns[c.from] = from.columns[c.from], to.columns[c.to]
	}
	to.wake()
	to.len, from.len = from.len, 0
	to.rowStamps.SetAll(w.epoch)
	to.columnsMoved()
	from.columnsMoved()
	w.renumber(to, from.id)
}

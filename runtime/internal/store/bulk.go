package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// bulkRows is the fewest rows whose structural change is worth sharing among workers, a column each.
const bulkRows = 2048

func (w *World) runColumns(j pool.Job, columns, rows int) {
	if rows >= bulkRows {
		w.pool.Run(j, columns, "a structural change")
		return
	}
	for i := range columns {
		j.RunPart(i)
	}
}

// A rowCopy copies a run of rows of each of its columns.
type rowCopy struct {
	to, from []column
	// pairs says which columns. If it is nil they are all, in order.
	pairs []pair
	lo, n int
}

func (c *rowCopy) RunPart(i int) {
	p := pair{i, i}
	if c.pairs != nil {
		p = c.pairs[i]
	}
	copy(c.to[p.to].rows(c.lo, c.n), c.from[p.from].rows(0, c.n))
}

// copyRows copies every row of from to row lo of to and on.
func (w *World) copyRows(to, from *table, pairs []pair, lo int) {
	w.rowCopy = rowCopy{to.columns, from.columns, pairs, lo, from.len}
	columns := len(from.columns)
	if pairs != nil {
		columns = len(pairs)
	}
	w.runColumns(&w.rowCopy, columns, from.len)
}

// A refill is the rows that a run of despawns has yet to copy into its holes, in order.
type refill struct {
	columns []column
	moves   []rowMove
}

type rowMove struct{ to, from uint32 }

func (r *refill) RunPart(i int) {
	switch c := r.columns[i]; c.size {
	case 1:
		moveRows[uint8](c.base, r.moves)
	case 4:
		moveRows[uint32](c.base, r.moves)
	case 8:
		moveRows[uint64](c.base, r.moves)
	default:
		for _, m := range r.moves {
			copy(c.rows(int(m.to), 1), c.rows(int(m.from), 1))
		}
	}
}

func moveRows[T uint8 | uint32 | uint64](base unsafe.Pointer, moves []rowMove) {
	size := unsafe.Sizeof(T(0))
	for _, m := range moves {
		*(*T)(unsafe.Add(base, uintptr(m.to)*size)) = *(*T)(unsafe.Add(base, uintptr(m.from)*size))
	}
}

// runRows is the fewest despawns that are quicker column by column than row by row.
const runRows = 16

// despawnRun applies the first of the deferred ops, a despawn, with those that
// follow in the same table, and returns how many.
func (w *World) despawnRun(ops []op) int {
	id := w.slots[ops[0].entity.index].table()
	t, n := w.tables[id], 1
	for !t.hooked && w.links == 0 && n < len(ops) && ops[n].kind == opDespawn && w.slots[ops[n].entity.index].table() == id {
		n++
	}
	if n < runRows {
		for i := range n {
			w.destroy(ops[i].entity)
		}
		return n
	}
	r, handles := &w.refill, t.entities()
	r.columns, r.moves = t.columns[1:], resized(r.moves, n, cap(w.pending.ops))[:0]
	w.freed = resized(w.freed, n, cap(w.pending.ops))
	for i := range n {
		e := ops[i].entity
		t.len, w.freed[i] = t.len-1, e.index
		if row := w.slots[e.index].row; int(row) != t.len {
			filler := handles[t.len]
			handles[row], w.slots[filler.index].row = filler, row
			w.slotsTrack.marks.Set(filler.index)
			t.rowMarks.Set(row)
			r.moves = append(r.moves, rowMove{row, uint32(t.len)})
		}
		w.release(e)
	}
	w.version++
	w.runColumns(r, len(r.columns), len(r.moves))
	return n
}

package store

// bulkRows is the fewest rows whose structural change is worth sharing among workers, a column each.
const bulkRows = 2048

func (w *World) runColumns(j job, columns, rows int) {
	if rows >= bulkRows {
		w.runParts(j, columns, "")
		return
	}
	for i := range columns {
		j.runPart(i)
	}
}

// A rowCopy copies a run of rows of each of its columns.
type rowCopy struct {
	to, from []column
	// pairs says which columns. If it is nil they are all, in order.
	pairs []pair
	lo, n int
}

func (c *rowCopy) runPart(i int) {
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

func (r *refill) runPart(i int) {
	c := r.columns[i]
	for _, m := range r.moves {
		copyValue(c.at(int(m.to)), c.at(int(m.from)), c.size)
	}
}

// despawnRun applies the first of the deferred ops, a despawn. With several workers
// it takes along those that follow in the same table, which then have nothing to do.
func (w *World) despawnRun(ops []op) {
	id := w.slots[ops[0].entity.index].table
	t := w.tables[id]
	if w.config.Workers <= 1 || len(ops) < bulkRows || t.hooked || w.links > 0 {
		w.destroy(ops[0].entity)
		return
	}
	r, handles := &w.refill, t.entities()
	r.columns, r.moves = t.columns[1:], r.moves[:0]
	for i := 0; i < len(ops) && ops[i].kind == opDespawn && w.slots[ops[i].entity.index].table == id; i++ {
		e := ops[i].entity
		t.len--
		if row := w.slots[e.index].row; int(row) != t.len {
			filler := handles[t.len]
			handles[row], w.slots[filler.index].row = filler, row
			r.moves = append(r.moves, rowMove{row, uint32(t.len)})
		}
		w.release(e)
	}
	w.version++
	w.runColumns(r, len(r.columns), len(r.moves))
}

package store

import "unsafe"

// holeBatch is how many despawns have their rows filled together.
const holeBatch = 256

// despawnRun applies the first of the deferred ops, a despawn, and those after it
// that are of the same table, and returns how many. The state is as if each had
// been applied alone. But the holes are filled a column at a time, so that their
// cache misses overlap: in a large table nearly every hole is one in every column.
func (w *World) despawnRun(ops []op) int {
	id := w.slots[ops[0].entity.index].table
	t := w.tables[id]
	if t.hooked || w.links > 0 {
		w.destroy(ops[0].entity)
		return 1
	}
	var holes [holeBatch]uint32
	n := 0
	for n < min(len(ops), holeBatch) && ops[n].kind == opDespawn && w.slots[ops[n].entity.index].table == id {
		n++
	}
	handles, last := t.entities(), t.len-1
	for i := range ops[:n] {
		holes[i] = w.slots[ops[i].entity.index].row
		w.warmed |= byte(w.slots[handles[last-i].index].row)
	}
	for _, c := range t.columns {
		w.warmed |= c.warm(holes[:n])
	}
	for i := range ops[:n] {
		row, filler := w.slots[ops[i].entity.index].row, handles[last-i]
		holes[i], handles[row], w.slots[filler.index].row = row, filler, row
		w.release(ops[i].entity)
	}
	for _, c := range t.columns[1:] {
		c.fillHoles(holes[:n], last)
	}
	t.len -= n
	return n
}

// warm reads the rows, because the misses of reads overlap and those of writes hardly do.
func (c column) warm(rows []uint32) (sum byte) {
	for _, row := range rows {
		sum |= *(*byte)(c.at(int(row)))
	}
	return sum
}

// fillHoles copies row last to the first hole, the row before it to the second, and so on.
func (c column) fillHoles(holes []uint32, last int) {
	switch c.size {
	case 1:
		fillHoles[uint8](c.base, holes, last)
	case 4:
		fillHoles[uint32](c.base, holes, last)
	case 8:
		fillHoles[uint64](c.base, holes, last)
	default:
		for i, row := range holes {
			copy(c.rows(int(row), 1), c.rows(last-i, 1))
		}
	}
}

func fillHoles[T uint8 | uint32 | uint64](base unsafe.Pointer, holes []uint32, last int) {
	rows := unsafe.Slice((*T)(base), last+1)
	for i, row := range holes {
		rows[row] = rows[last-i]
	}
}

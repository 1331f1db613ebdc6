package store

import "unsafe"

// CopyFrom makes w's state and assets those of src. It gives w's tables the ids
// that they have in src, so that slots and columns are copied as plain memory.
func (w *World) CopyFrom(src *World) {
	w.MustBeIdle("CopyFrom")
	src.MustBeIdle("CopyFrom")
	if w.layout.schema.Fingerprint != src.layout.schema.Fingerprint {
		panic("ecs: CopyFrom a world of another schema: use AppendSnapshot and Load, which migrates")
	}
	if w == src {
		return
	}
	w.unlinkAll()
	transfer := func(to, from []byte) { copy(to, from) }
	if len(w.systems) == 0 && src.rowBytes() >= streamedSave { // a world without a schedule is a save
		transfer = stream
	}
	for _, from := range src.tables[1:] {
		if int(from.id) >= len(w.tables) || w.tables[from.id].key != from.key {
			w.renumber(w.table(from.key), from.id)
		}
		t := w.tables[from.id]
		if t.len = 0; from.len > t.cap {
			t.reserve(from.cap) // so that a copy grows only when its source did
		}
		if t.len = from.len; t.len > 0 {
			t.allowOrigins(from.origins)
			for i, c := range from.columns {
				transfer(t.columns[i].rows(0, t.len), c.rows(0, t.len))
			}
		}
	}
	for _, t := range w.tables[len(src.tables):] {
		t.len = 0
	}
	w.setSlots(resizedSlots(w.slots, len(src.slots), cap(src.slots)))
	transfer(slotBytes(w.slots), slotBytes(src.slots))
	w.free, w.live, w.tick, w.seed, w.tickRate = src.free, src.live, src.tick, src.seed, src.tickRate
	w.copyValues(src)
	if src.links > 0 {
		w.linkAll()
	}
	w.copyBirths(src)
	w.setAssets(src.assets)
	w.setCatalog(src.catalog)
	w.replaced()
}

// rowBytes returns the size of all rows.
func (w *World) rowBytes() int {
	n := 0
	for _, t := range w.sorted {
		n += t.len * t.width
	}
	return n
}

func slotBytes(slots []slot) []byte {
	return bytesAt(unsafe.Pointer(unsafe.SliceData(slots)), len(slots)*int(unsafe.Sizeof(slot{})))
}

func (w *World) copyValues(src *World) {
	for i := range w.singletons {
		w.singletons[i].copyFrom(&src.singletons[i])
	}
	for i := range w.buffers {
		w.buffers[i].copyFrom(&src.buffers[i])
	}
	for i := range w.events {
		w.events[i].copyFrom(&src.events[i])
	}
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			to, from := &w.fragments[i].removals[k], &src.fragments[i].removals[k]
			to.entities.copyFrom(&from.entities)
			to.values.copyFrom(&from.values)
		}
	}
}

package store

import "unsafe"

// This file gives kernels the memory beyond their rows. What it returns holds until the structure changes.

// Slots returns the address of the slots, as desc.NeedSlots describes them, and their number.
func (w *World) Slots() (unsafe.Pointer, int) {
	return unsafe.Pointer(unsafe.SliceData(w.slots)), len(w.slots)
}

// Elements returns the address of those of a buffer or asset, and their number.
func (w *World) Elements(name string) (unsafe.Pointer, int) {
	a := w.array(name)
	return a.data, a.len
}

// AppendColumns appends, for each table, the address of the fragment's i-th column or nil.
// If i is negative, that is any address where the table has the fragment.
func (f *Fragment) AppendColumns(dst []unsafe.Pointer, i int) []unsafe.Pointer {
	for _, columns := range f.at {
		if columns != nil && i >= 0 {
			columns = f.cellAt(columns, i, 0)
		}
		dst = append(dst, columns)
	}
	return dst
}

// A Place is a row of a table. That of an entity which is dead or lacks a fragment is zero.
type Place struct{ Table, Row uint32 }

// Locate is Find for many entities. It clears the bool of each that it does not find.
func (f *Fragment) Locate(entities []Entity, places []Place, found []bool) {
	slots, at := f.slots, f.at
	places, found = places[:len(entities)], found[:len(entities)]
	for i, e := range entities {
		if uint(e.index) < uint(len(slots)) {
			if s := &slots[e.index]; s.gen == e.gen && at[s.table()] != nil {
				places[i] = Place{uint32(s.table()), s.row}
				continue
			}
		}
		places[i], found[i] = Place{}, false
	}
}

// WriteCell returns the address of an element, and stamps its block.
func (b *Buffer) WriteCell(i int) unsafe.Pointer {
	b.WroteCell(i)
	return unsafe.Add(b.values.data, i*b.values.codec.size)
}

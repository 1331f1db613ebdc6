package store

import (
	"cmp"
	"fmt"
	"math"
)

// An Entity is a handle: a slot's index and the generation of its owner, in 8
// bytes. It is comparable, and the zero value is never alive.
type Entity struct{ index, gen uint32 }

// EntityFromBits is the inverse of Bits.
func EntityFromBits(bits uint64) Entity { return Entity{uint32(bits), uint32(bits >> 32)} }

// Bits returns the handle as serializers write it.
func (e Entity) Bits() uint64 { return uint64(e.gen)<<32 | uint64(e.index) }

// Index is small, and unique among the living, so it can index a slice.
func (e Entity) Index() uint32 { return e.index }

// Generation tells apart the successive owners of an index.
func (e Entity) Generation() uint32 { return e.gen }

// IsZero reports whether e is the handle of no entity.
func (e Entity) IsZero() bool { return e == Entity{} }

// Compare orders handles by index, then generation, for deterministic tie-breaks.
func (e Entity) Compare(other Entity) int {
	return cmp.Compare(uint64(e.index)<<32|uint64(e.gen), uint64(other.index)<<32|uint64(other.gen))
}

// String returns index and generation as "12v3", or "none".
func (e Entity) String() string {
	if e.IsZero() {
		return "none"
	}
	return fmt.Sprintf("%dv%d", e.index, e.gen)
}

// A slot locates an entity, in 12 bytes. A dead slot has table 0, which has no
// columns, the generation of its next owner, and the next free slot as its row.
type slot struct{ gen, table, row uint32 }

const (
	noSlot = math.MaxUint32
	// doomed is the generation of a slot whose despawn is deferred. No handle has it.
	doomed = math.MaxUint32
	// retired is the generation of a slot that has used up its generations.
	retired = 0
)

// Alive reports whether e was spawned and not yet despawned.
func (w *World) Alive(e Entity) bool {
	return uint(e.index) < uint(len(w.slots)) && w.slots[e.index].gen == e.gen && w.slots[e.index].table != 0 && e.gen != doomed
}

// allocate takes the slot that was freed last, or a new one.
func (w *World) allocate(table, row uint32) Entity {
	if w.free == noSlot {
		w.addSlot()
	}
	return w.takeFree(table, row)
}

func (w *World) takeFree(table, row uint32) Entity {
	i := w.free
	s := &w.slots[i]
	w.free, s.table, s.row = s.row, table, row
	return Entity{i, s.gen}
}

func (w *World) addSlot() {
	n := len(w.slots)
	if n == cap(w.slots) {
		w.reserveSlots(max(2*n, 64))
	}
	w.slots, w.free = append(w.slots, slot{gen: 1, row: noSlot}), uint32(n)
}

func (w *World) reserveSlots(n int) {
	if n > cap(w.slots) {
		w.slots = append(make([]slot, 0, n), w.slots...)
	}
}

func (w *World) release(e Entity) {
	if e.gen+1 == doomed {
		w.slots[e.index] = slot{gen: retired}
		return
	}
	w.slots[e.index] = slot{gen: e.gen + 1, row: w.free}
	w.free = e.index
}

// occupant returns the handle stored with a slot's row, also if it is doomed.
func (w *World) occupant(index uint32) Entity {
	s := w.slots[index]
	return w.tables[s.table].entities()[s.row]
}

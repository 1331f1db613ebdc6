package store

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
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
type slot struct {
	gen  uint32
	home home
	row  uint32
}

// A home is a table and the origin of an entity in it. It is one word so that one store writes
// both: as two fields they made restoring and batch despawns a fifth slower.
type home uint32

func homeOf(table tableID, origin Origin) home { return home(origin)<<16 | home(table) }

func (s slot) table() tableID { return tableID(s.home) }
func (s slot) origin() Origin { return Origin(s.home >> 16) }

// moveTo keeps the origin.
func (s *slot) moveTo(table tableID, row int) { s.home, s.row = homeOf(table, s.origin()), uint32(row) }

const (
	noSlot = math.MaxUint32
	// doomed is the generation of a slot whose despawn is deferred. No handle has it.
	doomed = math.MaxUint32
	// retired is the generation of a slot that has used up its generations.
	retired = 0
)

// Alive reports whether e was spawned and not yet despawned.
func (w *World) Alive(e Entity) bool {
	return uint(e.index) < uint(len(w.slots)) && w.slots[e.index].gen == e.gen && w.slots[e.index].home != 0 && e.gen != doomed
}

// reuseSlots gives free slots, the last freed first, to consecutive rows, and returns how many it had.
func (w *World) reuseSlots(entities []Entity, at home, row uint32) int {
	slots, free, n := w.slots, w.free, 0
	for ; n < len(entities) && uint(free) < uint(len(slots)); n++ {
		s := &slots[free]
		entities[n], free = Entity{free, s.gen}, s.row
		s.home, s.row = at, row+uint32(n)
	}
	w.free = free
	return n
}

// growSlots makes room for n new slots. Many grow by only half, since each copy that a history keeps has as much room.
func (w *World) growSlots(n int) {
	if need := len(w.slots) + n; need > cap(w.slots) {
		room := cap(w.slots)
		w.reserveSlots(max(need, room+max(min(room, 1<<16), room/2), 64))
	}
}

func (w *World) reserveSlots(n int) {
	if n > cap(w.slots) {
		old := w.slots
		grown := make([]slot, n)
		copy(grown, old) // right after make, so that Go does not clear this part first
		memory.PreferHugePages(grown)
		w.setSlots(grown[:len(old)])
	}
}

// setSlots replaces the slots. Those between their length and capacity must be zero.
func (w *World) setSlots(slots []slot) {
	w.slots, w.slotsTrack.marks = slots, w.slotsTrack.marks.Resized(cap(slots))
	for i := range w.fragments {
		w.fragments[i].slots = slots[:cap(slots)]
	}
}

// resizedSlots is resized, and clears the slots that it cuts off.
func resizedSlots(slots []slot, n, capacity int) []slot {
	clear(slots[min(n, len(slots)):])
	return resized(slots, n, capacity)
}

// vacated returns the slot that e leaves, and the head of the free list with it.
func vacated(e Entity, free uint32) (slot, uint32) {
	if e.gen+1 == doomed {
		return slot{gen: retired}, free
	}
	return slot{gen: e.gen + 1, row: free}, e.index
}

func (w *World) release(e Entity) {
	w.slots[e.index], w.free = vacated(e, w.free)
	w.slotsTrack.marks.Set(e.index)
}

func (w *World) releaseAll(entities []Entity) {
	slots, free := w.slots, w.free
	for _, e := range entities {
		slots[e.index], free = vacated(e, free)
	}
	w.free = free
	w.markSlots(entities)
}

// occupant returns the handle stored with a slot's row, also if it is doomed.
func (w *World) occupant(index uint32) Entity {
	s := w.slots[index]
	return w.tables[s.table()].entities()[s.row]
}

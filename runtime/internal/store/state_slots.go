package store

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// slotsKind is the slots with their free list, and the births, which are written with them.
// Slots are copied as plain memory, so tablesKind gives a copy's tables their ids in the source.
type slotsKind struct{}

// slotTracking is what is kept beside the slots.
type slotTracking struct {
	tracked
	// marks covers their capacity.
	marks track.Marks
	// collected is the world's version when the marks were last taken, and hashed the digest's epoch.
	collected, hashed uint64
}

func columnOf[T slot | link | uint64](values []T) column {
	return column{unsafe.Pointer(unsafe.SliceData(values)), int(unsafe.Sizeof(values[0]))}
}

// markSlots marks those of many entities.
func (w *World) markSlots(entities []Entity) {
	marks := w.slotsTrack.marks
	if len(entities) >= len(w.slots)/4 {
		marks.Add(0, len(w.slots), 1)
		return
	}
	for _, e := range entities {
		marks.Set(e.index)
	}
}

func (w *World) collectSlots() {
	s := &w.slotsTrack
	s.stamps.Reserve(cap(w.slots))
	if s.collected != w.version {
		s.marks.Stamp(&s.stamps, len(w.slots), w.epoch)
		s.collected = w.version
	}
}

// resizeSlots keeps the slots that fit.
func (w *World) resizeSlots(n, room int) {
	if n > cap(w.slots) {
		w.reserveSlots(room)
	}
	w.slots = resizedSlots(w.slots, n, room)
}

func (slotsKind) reset(w *World) {
	w.resizeSlots(0, 0)
	w.free, w.live = noSlot, 0
}

func (slotsKind) copy(w, src *World, since equalAt) {
	had, set := len(w.slots), &w.rowSet
	w.resizeSlots(len(src.slots), cap(src.slots))
	w.free, w.live = src.free, src.live
	w.matchBirths(src.born != nil)
	toCopy(set, had, len(w.slots), cap(w.slots), &w.slotsTrack.stamps, &src.slotsTrack.stamps, since)
	columnOf(w.slots).copyBlocks(columnOf(src.slots), set, false)
	if src.born != nil {
		columnOf(w.born).copyBlocks(columnOf(src.born), set, false)
	}
	w.slotsTrack.stamps.SetEach(set, w.epoch)
}

func (slotsKind) save(w *World, tape *track.Tape, after uint64) {
	for _, n := range [...]int{len(w.slots), cap(w.slots), int(int32(w.free)), w.live, len(w.born)} {
		tape.WriteInt(n)
	}
	set := writtenAfter(&w.rowSet, len(w.slots), cap(w.slots), &w.slotsTrack.stamps, after)
	tape.WriteSet(set)
	columnOf(w.slots).saveBlocks(tape, set, false)
	if len(w.born) > 0 {
		columnOf(w.born).saveBlocks(tape, set, false)
	}
}

func (slotsKind) load(w *World, r *track.Reader, _ *World) {
	w.resizeSlots(r.Int(), r.Int())
	w.free, w.live = uint32(r.Int()), r.Int()
	births := r.Int() > 0
	w.matchBirths(births)
	set := readSet(&w.rowSet, r, len(w.slots), cap(w.slots))
	columnOf(w.slots).loadBlocks(r, set)
	if births {
		columnOf(w.born).loadBlocks(r, set)
	}
	w.slotsTrack.stamps.SetEach(set, w.epoch)
}

// encode writes the next handles in the order that they will be given out, and then the retired slots.
func (slotsKind) encode(w *World, e *encoder) {
	dead := len(w.slots) - w.live
	e.count(len(w.slots))
	e.count(dead)
	if e.digest && dead > fewDead {
		e.b = blit.AppendUint64(blit.AppendUint32(e.b, w.free), w.digestDead())
		return
	}
	b := slices.Grow(e.b, 8*dead)
	for i := w.free; i != noSlot; i = w.slots[i].row {
		b = blit.AppendUint64(b, Entity{i, w.slots[i].gen}.Bits())
		dead--
	}
	for i := 0; dead > 0; i++ {
		if w.slots[i].gen == retired {
			b = blit.AppendUint64(b, Entity{uint32(i), retired}.Bits())
			dead--
		}
	}
	e.b = b
}

// fewDead is the most dead slots that a checksum lists, which is quicker than finding them among the living.
const fewDead = 256

// digestDead hashes the free list as links between slots, so that a change at its head touches no other part.
func (w *World) digestDead() uint64 {
	const piece = 256
	s := &w.slotsTrack
	set := writtenAfter(&w.rowSet, len(w.slots), cap(w.slots), &s.stamps, s.hashed)
	s.hashed = w.synced
	return s.digest.Update(set, piece, cap(w.slots), func(lo, hi int) uint64 {
		var dead [piece][3]uint32
		n := 0
		for i, s := range w.slots[lo:hi] {
			if s.gen == retired {
				s.row = noSlot
			}
			if s.home == 0 {
				dead[n] = [3]uint32{uint32(lo + i), s.gen, s.row}
				n++
			}
		}
		return xxh3.Hash(bytesAt(unsafe.Pointer(&dead), 12*n))
	})
}

// decode takes the slots that the validator has built.
func (slotsKind) decode(w *World, r *blit.Reader) {
	r.Uint32()
	dead := r.Count(8)
	r.Bytes(8 * dead)
	slots := w.spareSlots
	w.spareSlots, w.free, w.live = w.slots, w.spareFree, len(slots)-dead
	w.setSlots(slots)
	w.slotsTrack.stamps.SetAll(w.epoch)
	w.renewBirths()
}

func (slotsKind) measure(w *World, m *Memory) {
	m.Handles.add(len(w.slots), cap(w.slots), int(unsafe.Sizeof(slot{})))
}

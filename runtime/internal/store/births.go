package store

import "sync/atomic"

// births tells apart entities that had the same handle on different timelines.
// It is no part of the state, and costs nothing until a sidecar or a replication needs it.
type births struct {
	// stamps holds, by slot, a number that no other spawn in this process has.
	stamps []uint64
	next   uint64
}

var stampRanges atomic.Uint64

// TrackBirths starts stamping entities.
func (w *World) TrackBirths() {
	if w.stamps == nil {
		w.next, w.stamps = stampRanges.Add(1<<40), []uint64{}
		w.stampAll()
	}
}

// Birth returns the stamp of a living entity, or 0.
func (w *World) Birth(e Entity) uint64 {
	if !w.Alive(e) {
		return 0
	}
	return w.stamps[e.index]
}

func (w *World) stamp(index uint32) {
	if int(index) >= len(w.stamps) {
		w.stamps = append(w.stamps, make([]uint64, cap(w.slots)-len(w.stamps))...)
	}
	w.next++
	w.stamps[index] = w.next
}

// stampAll makes every entity a stranger, after state came from an unknown timeline.
func (w *World) stampAll() {
	if w.stamps != nil {
		for i := range w.slots {
			w.stamp(uint32(i))
		}
	}
}

func (w *World) copyBirths(src *World) {
	if src.stamps == nil {
		w.stampAll()
		return
	}
	w.TrackBirths()
	w.stamps = resized(w.stamps, len(src.stamps), 0)
	copy(w.stamps, src.stamps[:min(len(src.slots), len(src.stamps))])
}

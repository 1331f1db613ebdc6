package store

import "sync/atomic"

// births tells apart entities that had the same handle on different timelines.
// It is no part of the state, and costs nothing until a sidecar or a replication needs it.
type births struct {
	// born holds, by slot, a number that no other spawn in this process has.
	born []uint64
	next uint64
}

var birthRanges atomic.Uint64

// TrackBirths starts numbering entities.
func (w *World) TrackBirths() {
	if w.born == nil {
		w.next, w.born = birthRanges.Add(1<<40), []uint64{}
		w.renewBirths()
	}
}

// Birth returns the number of a living entity, or 0.
func (w *World) Birth(e Entity) uint64 {
	if !w.Alive(e) {
		return 0
	}
	return w.born[e.index]
}

func (w *World) coverBirths() {
	if len(w.born) < len(w.slots) {
		w.born = append(w.born, make([]uint64, cap(w.slots)-len(w.born))...)
	}
}

func (w *World) numberBirth(index uint32) {
	w.coverBirths()
	w.next++
	w.born[index] = w.next
}

// renewBirths makes every entity a stranger, after state came from an unknown timeline.
func (w *World) renewBirths() {
	if w.born == nil {
		return
	}
	for i := range w.slots {
		w.numberBirth(uint32(i))
	}
	w.slotsTrack.stamps.SetAll(w.epoch)
}

// matchBirths prepares for the slots of a source, which has births or not.
func (w *World) matchBirths(has bool) {
	if !has {
		w.renewBirths()
		return
	}
	w.TrackBirths()
	w.coverBirths()
}

package store

import "sync/atomic"

// births tells apart entities that had the same handle on different timelines.
// It is no part of the state, and costs nothing until a sidecar or a replication needs it.
type births struct {
	// stamps holds, by slot, a number that no other spawn in this process has.
	stamps []stamp
	next   uint64
}

type stamp struct {
	birth uint64
	// origin is the ID of the template that was spawned, or 0 if that is unknown.
	origin uint32
}

var stampRanges atomic.Uint64

// TrackBirths starts stamping entities.
func (w *World) TrackBirths() {
	if w.stamps == nil {
		w.next, w.stamps = stampRanges.Add(1<<40), []stamp{}
		w.stampAll()
	}
}

// Birth returns the stamp of a living entity, or 0.
func (w *World) Birth(e Entity) uint64 {
	birth, _ := w.Origin(e)
	return birth
}

// Origin returns Birth, and the ID of the template that e was spawned from if that is known.
func (w *World) Origin(e Entity) (birth uint64, template uint32) {
	if !w.Alive(e) {
		return 0, 0
	}
	return w.stamps[e.index].birth, w.stamps[e.index].origin
}

func (w *World) stamp(index, origin uint32) {
	if int(index) >= len(w.stamps) {
		w.stamps = append(w.stamps, make([]stamp, cap(w.slots)-len(w.stamps))...)
	}
	w.next++
	w.stamps[index] = stamp{w.next, origin}
}

// stampAll makes every entity a stranger, after state came from an unknown timeline.
func (w *World) stampAll() {
	if w.stamps != nil {
		for i := range w.slots {
			w.stamp(uint32(i), 0)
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

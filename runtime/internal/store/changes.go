package store

import (
	"sync"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// tracking is a world's sense of when things were written. It is no part of the state.
type tracking struct {
	// epoch is what writes are stamped with now, and synced is the last that Sync ended.
	epoch, synced uint64
	id            uint64
	twin          equalAt
	// hasTables says that the world has all the tables that another had.
	hasTables tablesOf
	// copying lets several goroutines copy one world, whose marks a copy turns into stamps.
	copying sync.Mutex
	// rowSet and columnSet are scratch.
	rowSet, columnSet track.Set
}

type tablesOf struct {
	world uint64
	n     int
}

var worldIDs atomic.Uint64

// An equalAt says that a world was equal to another, at the end of an epoch of each.
type equalAt struct{ other, mine, theirs uint64 }

// twinOf returns the last time that w and src are known to have been equal, or else epochs of 0.
func (w *World) twinOf(src *World) (since equalAt, known bool) {
	if w.twin.other == src.id {
		since = w.twin
	}
	if t := src.twin; t.other == w.id && t.mine > since.theirs {
		since = equalAt{src.id, t.theirs, t.mine}
	}
	return since, since.other != 0
}

// tracked is what is kept beside a column, a buffer or the slots.
type tracked struct {
	stamps track.Stamps
	digest track.Digest
}

// Sync turns all marks into stamps, and ends the epoch, which it returns. No loop may be in progress.
func (w *World) Sync() uint64 {
	empty := 0
	for _, t := range w.awake {
		if t.collect(); t.len == 0 {
			empty++
		}
	}
	w.restIfCrowded(empty, len(w.awake))
	w.collectSlots()
	for _, r := range w.relations {
		r.stamps.Reserve(len(r.links))
	}
	for i := range w.buffers {
		w.buffers[i].collect()
	}
	w.synced = w.endEpoch()
	return w.synced
}

func (w *World) endEpoch() uint64 {
	w.epoch++
	return w.epoch - 1
}

// A Point is a state that a world has had.
type Point struct {
	// Epoch is the last that the world had ended by then.
	Epoch   uint64
	assets  *Assets
	catalog *Catalog
}

func (w *World) point(epoch uint64) Point { return Point{epoch, w.assets, w.catalog} }

// Now ends the epoch, and returns the state that w has.
func (w *World) Now() Point { return w.point(w.Sync()) }

// becomeTwin ends a copy or a load, after which w has the state that src had at a point.
func (w *World) becomeTwin(src *World, at Point) {
	w.setAssets(at.assets)
	w.setCatalog(at.catalog)
	for i := range w.buffers {
		w.buffers[i].updateShadow()
	}
	w.synced = w.endEpoch()
	if src != w {
		w.twin = equalAt{src.id, w.synced, at.Epoch}
	}
}

// SaveChanges appends to a tape what was written after an epoch.
func (w *World) SaveChanges(tape *track.Tape, after uint64) Point {
	now := w.Now()
	for _, k := range kinds {
		k.save(w, tape, after)
	}
	return now
}

// LoadChanges applies what saver's SaveChanges wrote. w must have the state that saver had at
// the epoch that it was given. w may be saver itself, inside its RollBack.
func (w *World) LoadChanges(r track.Reader, saver *World, at Point) {
	w.tapeReader = r
	for _, k := range kinds {
		k.load(w, &w.tapeReader, saver)
	}
	w.tapeReader = track.Reader{}
	w.becomeTwin(saver, at)
	if w != saver {
		w.replaced()
	}
}

// RollBack returns w to a point of its own past: it copies an earlier state, and calls forward,
// which loads the changes from there on. It resets only the resources whose sources it changes.
func (w *World) RollBack(to Point, past *World, forward func()) {
	w.MustBeIdle("History.Restore")
	sameAssets := w.assets == to.assets
	w.findUnwritten(to.Epoch)
	w.copyState(past)
	forward()
	w.renewViews()
	w.resetChanged(sameAssets)
	w.rolledBack = w.synced
}

// Synced returns the last epoch that a Sync, a copy or a load ended.
func (w *World) Synced() uint64 { return w.synced }

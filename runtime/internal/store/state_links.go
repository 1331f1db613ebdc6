package store

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// linksKind is the indexes of relations. A snapshot leaves them out, since they follow from the columns.
type linksKind struct{}

// resize keeps the links that fit, and adds empty ones.
func (r *Relation) resize(n int) {
	kept := min(n, len(r.links))
	r.links = slices.Grow(r.links[:kept], n-kept)[:n]
	clear(r.links[kept:])
}

func (linksKind) reset(w *World) {
	w.links = 0
	for _, r := range w.relations {
		r.links = r.links[:0]
	}
}

func (linksKind) copy(w, src *World, since equalAt) {
	w.links = src.links
	for i, r := range w.relations {
		from, had := src.relations[i], len(r.links)
		r.resize(len(from.links))
		toCopy(&w.rowSet, had, len(r.links), 0, &r.stamps, &from.stamps, since)
		columnOf(r.links).copyBlocks(columnOf(from.links), &w.rowSet, false)
		r.stamps.SetEach(&w.rowSet, w.epoch)
	}
}

func (linksKind) save(w *World, tape *track.Tape, after uint64) {
	tape.WriteInt(w.links)
	for _, r := range w.relations {
		set := writtenAfter(&w.rowSet, len(r.links), 0, &r.stamps, after)
		tape.WriteInt(len(r.links))
		tape.WriteSet(set)
		columnOf(r.links).saveBlocks(tape, set, false)
	}
}

func (linksKind) load(w *World, in *track.Reader, _ *World) {
	w.links = in.Int()
	for _, r := range w.relations {
		r.resize(in.Int())
		set := readSet(&w.rowSet, in, len(r.links), 0)
		columnOf(r.links).loadBlocks(in, set)
		r.stamps.SetEach(set, w.epoch)
	}
}

func (linksKind) encode(*World, *encoder) {}

func (k linksKind) decode(w *World, _ *blit.Reader) {
	k.reset(w)
	for _, r := range w.relations {
		for sources, targets := range r.targets {
			for i, e := range sources {
				r.link(e.index, targets[i])
			}
		}
	}
}

func (linksKind) measure(w *World, m *Memory) {
	for _, r := range w.relations {
		m.Handles.add(len(r.links), cap(r.links), int(unsafe.Sizeof(link{})))
	}
}

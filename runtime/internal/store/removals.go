package store

// Removals logs, for one system, the entities that lost a fragment and its last values.
type Removals struct {
	entities, values Array
	// watcher is set if the system also watches the fragment. Then only what it
	// has seen is logged, so that every removal pairs with an addition.
	watcher *watcher
}

func (r *Removals) reset() { r.entities.len, r.values.len = 0, 0 }

// fullLog is the fewest removals that may wait for a system whose condition is false before they are thinned.
const fullLog = 4096

// thin bounds a log by the world's slots. Once it is full, it keeps the first removal of each slot:
// any later one is of a fragment that was added after the system last ran.
func (w *World) thin(r *Removals) {
	if r.entities.len <= max(fullLog, 2*len(w.slots)) {
		return
	}
	w.seen = resized(w.seen, len(w.slots), cap(w.slots))
	clear(w.seen)
	entities, kept := Values[Entity](&r.entities), 0
	for i, e := range entities {
		if int(e.index) >= len(w.seen) || w.seen[e.index] != 0 { // only a made-up snapshot has the first
			continue
		}
		w.seen[e.index], entities[kept] = 1, e
		copyValue(r.values.at(kept), r.values.at(i), r.values.codec.size)
		kept++
	}
	r.entities.len, r.values.len = kept, kept
}

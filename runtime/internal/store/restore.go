package store

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// Restore replaces the state with a snapshot of the same schema. On error w is unchanged.
func (w *World) Restore(data []byte) error {
	w.MustBeIdle("Restore")
	s, err := OpenSnapshot(data)
	if err != nil {
		return err
	}
	if string(s.Descriptor) != string(w.layout.schema.Encoded) {
		return fmt.Errorf("%w: use Load, which migrates", ErrSchema)
	}
	return w.RestoreState(s, 0)
}

// RestoreState is Restore on a snapshot that is known to be of w's schema. It reads it
// twice: first to check all of it, then to apply it. A budget above 0 bounds the
// bytes that the state may take in memory, which the schema's lists can make far
// more than it takes in the snapshot.
func (w *World) RestoreState(s Snapshot, budget int64) error {
	slots, free, err := w.validate(s, budget)
	if err != nil {
		return err
	}
	w.unlinkAll()
	r := blit.NewReader(s.State)
	w.tick, w.seed, w.tickRate = r.Uint64(), r.Uint64(), int(r.Uint32())
	r.Uint32() // the slots, which the validator has built
	dead := r.Count(8)
	r.Bytes(8 * dead)
	w.spareSlots, w.free, w.live = w.slots, free, len(slots)-dead
	w.setSlots(slots)
	w.restoreTables(&r)
	w.restoreValues(&r)
	w.linkAll()
	w.stampAll()
	w.replaced()
	return nil
}

func (w *World) restoreTables(r *blit.Reader) {
	for _, t := range w.sorted {
		t.len = 0
	}
	for i := range r.Uint32() {
		key := r.Bytes(2 * r.Count(2))
		t := w.byKey[tableKey(key)]
		if t == nil {
			t = w.table(tableKey(key))
		}
		t.extend(int(r.Uint32()))
		for k, c := range t.columns {
			t.codecs[k].decode(r, c.base, t.len)
		}
		t.allowOrigins(w.restored[i])
	}
}

func (w *World) restoreValues(r *blit.Reader) {
	for i := range w.singletons {
		w.singletons[i].restore(r, 1)
	}
	for i := range w.buffers {
		w.buffers[i].restore(r, int(r.Uint32()))
	}
	for i := range w.events {
		q := &w.events[i]
		q.items.restore(r, int(r.Uint32()))
		q.from, q.to = int(r.Uint32()), int(r.Uint32())
		for k := range q.cursors {
			q.cursors[k] = int(r.Uint32())
		}
	}
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			log := &w.fragments[i].removals[k]
			log.entities.restore(r, int(r.Uint32()))
			log.values.restore(r, log.entities.len)
		}
	}
}

func (a *Array) restore(r *blit.Reader, n int) {
	a.len = 0
	a.resize(n)
	a.codec.decode(r, a.data, n)
}

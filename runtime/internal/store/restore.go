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
	if err := w.validate(s, budget); err != nil {
		return err
	}
	w.reader = blit.NewReader(s.State)
	for _, k := range kinds {
		k.decode(w, &w.reader)
	}
	w.reader = blit.Reader{}
	w.replaced()
	if len(w.slots)-w.live > fewDead { // the dead may be far more than the living, and no tick should pay for them
		w.Sync()
		w.digestDead()
	}
	return nil
}

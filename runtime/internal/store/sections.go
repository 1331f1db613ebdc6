package store

import (
	"errors"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// The kinds of error that reading a world's data gives.
var (
	ErrDamaged  = errors.New("the data is damaged")
	ErrTooLarge = errors.New("the data needs too much memory")
)

// Sections are the parts of a snapshot that a world writes and reads. Package snapshot frames them.
type Sections struct {
	// Templates lists those of the data files, and Origins has each entity's. Both are nil in version 1.
	Templates, Origins []byte
	State              []byte
}

// ListsTemplates reports whether the sections say which templates the data files had.
func (s Sections) ListsTemplates() bool { return s.Templates != nil }

// sections encodes the whole state.
func (w *World) sections() Sections {
	w.MustBeIdle("AppendSnapshot")
	return Sections{w.catalog.encoded, w.AppendOrigins(nil), w.AppendState(nil)}
}

// MinEncodedSize is most of the size of the sections, so that a fresh buffer seldom grows twice.
func (w *World) MinEncodedSize() int {
	size := len(w.catalog.encoded) + 8*(len(w.slots)-w.live)
	for t := range w.used {
		if t.origins.mixed() {
			size += 2 * t.len
		}
		for _, c := range t.codecs {
			size += t.len * c.typ.MinWire
		}
	}
	return size
}

// Expansion bounds the bytes of memory that one byte of a snapshot takes in w, where an empty
// list of 2 bytes has room for its maximum, and an entity of 8 can gain a whole template.
func (w *World) Expansion() int64 {
	most := 0
	for _, c := range w.layout.codecs {
		most = max(most, c.size/2)
	}
	for _, t := range w.catalog.Templates {
		size := 0
		for _, r := range t.Fragments {
			for _, c := range w.fragments[r.Index].columns {
				size += c.size
			}
		}
		most = max(most, size/4) // its tables have spare rows too
	}
	return int64(most) + 16
}

// Reserved returns the bytes that w has set aside for its state.
func (w *World) Reserved() int64 {
	m := w.Memory()
	return m.Tables.Reserved + m.Handles.Reserved + m.Values.Reserved + m.Queues.Reserved
}

// Validate checks sections as RestoreState does, and leaves w unchanged. It returns what gives
// the origin of each of their entities, until w next reads any.
func (w *World) Validate(s Sections, budget int64) (originOf func(Entity) Origin, err error) {
	return func(e Entity) Origin { return w.spareSlots[e.index].origin() }, w.validate(s, budget)
}

// RestoreState replaces the state with sections of w's schema. On error w is unchanged. It reads
// them twice: first to check all of them, then to apply them. A budget above 0 bounds the
// bytes that the state may take in memory, which the schema's lists can make far
// more than it takes in the snapshot.
func (w *World) RestoreState(s Sections, budget int64) error {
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

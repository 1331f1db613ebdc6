package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// The snapshot format is specified in docs/formats.md.
const (
	// SnapshotMagic begins every snapshot and save.
	SnapshotMagic   = "ECSGSNAP"
	snapshotVersion = 2
)

// The kinds of error that reading a snapshot gives.
var (
	ErrNotSnapshot = errors.New("not an ecsgen snapshot")
	ErrVersion     = errors.New("the data is of a newer format")
	ErrDamaged     = errors.New("the data is damaged")
	ErrSchema      = errors.New("the data was made with another schema")
	ErrTooLarge    = errors.New("the data needs too much memory")
)

// AppendSnapshot appends the whole state and the schema's descriptor.
func (w *World) AppendSnapshot(b []byte) []byte {
	w.MustBeIdle("AppendSnapshot")
	start, encoded := len(b), w.layout.schema.Encoded
	e := encoder{b: blit.AppendUint32(append(slices.Grow(b, w.minSnapshotSize()), SnapshotMagic...), snapshotVersion)}
	e.count(len(encoded))
	e.b = append(e.b, encoded...)
	e.count(len(w.catalog.encoded))
	b = w.appendState(w.appendOrigins(append(e.b, w.catalog.encoded...)))
	return blit.AppendUint64(b, xxh3.Hash(b[start:]))
}

// minSnapshotSize is most of a snapshot, so that a fresh buffer seldom grows twice.
func (w *World) minSnapshotSize() int {
	size := len(w.layout.schema.Encoded) + len(w.catalog.encoded) + 8*(len(w.slots)-w.live)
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

// A Snapshot is the sections of one, which are not yet checked.
type Snapshot struct {
	Descriptor, State []byte
	// templates lists those of the data files, and origins has each entity's. Both are nil in version 1.
	templates, origins []byte
}

// ListsTemplates reports whether the snapshot says which templates the data files had.
func (s Snapshot) ListsTemplates() bool { return s.templates != nil }

// OpenSnapshot checks the envelope of a snapshot, and takes it apart.
func OpenSnapshot(data []byte) (Snapshot, error) {
	r := blit.NewReader(data)
	if string(r.Bytes(len(SnapshotMagic))) != SnapshotMagic {
		return Snapshot{}, ErrNotSnapshot
	}
	version := r.Uint32()
	if version > snapshotVersion {
		return Snapshot{}, fmt.Errorf("%w: it has version %d, and this ecsgen reads up to %d; upgrade it", ErrVersion, version, snapshotVersion)
	}
	s := Snapshot{Descriptor: r.Bytes(r.Count(1))}
	if version >= 2 {
		s.templates = r.Bytes(r.Count(1))
		s.origins = r.Bytes(r.Count(1))
	}
	s.State = r.Bytes(r.Len() - 8)
	sum := r.Uint64()
	switch {
	case r.Err() != nil:
		return Snapshot{}, fmt.Errorf("%w: %w", ErrDamaged, r.Err())
	case sum != xxh3.Hash(data[:len(data)-8]) || version == 0:
		return Snapshot{}, fmt.Errorf("%w: its checksum does not match, so it was changed or cut short", ErrDamaged)
	}
	return s, nil
}

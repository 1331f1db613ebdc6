package store

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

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

// An encoder writes the state. For a checksum it writes each run of values as
// its hash, which reads flat columns in place rather than copying them.
type encoder struct {
	b      []byte
	digest bool
}

func (e *encoder) count(n int) { e.b = blit.AppendUint32(e.b, uint32(n)) }

func (e *encoder) values(c *codec, p unsafe.Pointer, n int) {
	switch start := len(e.b); {
	case !e.digest:
		e.b = c.encode(e.b, p, n)
	case c.flat:
		e.b = blit.AppendUint64(e.b, xxh3.Hash(bytesAt(p, n*c.size)))
	default:
		e.b = c.encode(e.b, p, n)
		e.b = blit.AppendUint64(e.b[:start], xxh3.Hash(e.b[start:]))
	}
}

func (e *encoder) array(a *Array) {
	e.count(a.len)
	e.values(a.codec, a.data, a.len)
}

// AppendSnapshot appends the whole state and the schema's descriptor.
func (w *World) AppendSnapshot(b []byte) []byte {
	w.MustBeIdle("AppendSnapshot")
	start, encoded := len(b), w.layout.schema.Encoded
	e := encoder{b: blit.AppendUint32(append(slices.Grow(b, w.minSnapshotSize()), SnapshotMagic...), snapshotVersion)}
	e.count(len(encoded))
	e.b = append(e.b, encoded...)
	e.count(len(w.catalog.encoded))
	e.b = w.appendOrigins(append(e.b, w.catalog.encoded...))
	w.encode(&e)
	return blit.AppendUint64(e.b, xxh3.Hash(e.b[start:]))
}

// minSnapshotSize is most of a snapshot, so that a fresh buffer seldom grows twice.
func (w *World) minSnapshotSize() int {
	size := len(w.layout.schema.Encoded) + len(w.catalog.encoded) + 8*(len(w.slots)-w.live)
	for _, t := range w.sorted {
		if t.origins.mixed() {
			size += 2 * t.len
		}
		for _, c := range t.codecs {
			size += t.len * c.typ.MinWire
		}
	}
	return size
}

// Checksum hashes the whole state.
func (w *World) Checksum() uint64 {
	w.MustBeIdle("Checksum")
	e := encoder{b: slices.Grow(w.buffer[:0], 1024), digest: true}
	e.b = blit.AppendUint64(e.b, w.layout.schema.Fingerprint)
	w.encode(&e)
	w.buffer = e.b
	return xxh3.Hash(e.b)
}

func (w *World) encode(e *encoder) {
	e.b = blit.AppendUint64(blit.AppendUint64(e.b, w.tick), w.seed)
	e.count(w.tickRate)
	e.count(len(w.slots))
	w.encodeDead(e)
	w.encodeTables(e)
	for i, r := range w.layout.schema.Singletons {
		if !e.digest || !r.Unchecked {
			e.values(w.singletons[i].codec, w.singletons[i].data, 1)
		}
	}
	for i := range w.buffers {
		e.array(&w.buffers[i])
	}
	for i := range w.events {
		q := &w.events[i]
		e.array(&q.items)
		e.count(q.from)
		e.count(q.to)
		for _, cursor := range q.cursors {
			e.count(cursor)
		}
	}
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			r := &w.fragments[i].removals[k]
			e.array(&r.entities)
			e.values(r.values.codec, r.values.data, r.values.len)
		}
	}
}

// encodeDead writes the next handles in the order that they will be given out,
// and then the retired slots.
func (w *World) encodeDead(e *encoder) {
	dead := len(w.slots) - w.live
	e.count(dead)
	b := slices.Grow(e.b, 8*dead)
	for i := w.free; i != noSlot; i = w.slots[i].row {
		b = blit.AppendUint64(b, Entity{i, w.slots[i].gen}.Bits())
		dead--
	}
	for i := 0; dead > 0; i++ {
		if w.slots[i].gen == retired {
			b = blit.AppendUint64(b, Entity{uint32(i), retired}.Bits())
			dead--
		}
	}
	e.b = b
}

func (w *World) encodeTables(e *encoder) {
	used := 0
	for _, t := range w.sorted {
		used += min(t.len, 1)
	}
	e.count(used)
	for _, t := range w.sorted {
		if t.len == 0 {
			continue
		}
		e.count(len(t.fragments))
		e.b = append(e.b, t.key...)
		e.count(t.len)
		for i, c := range t.columns {
			e.values(t.codecs[i], c.base, t.len)
		}
	}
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

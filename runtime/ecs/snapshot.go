package ecs

import (
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// The kinds of error that reading a snapshot, a replay or a report gives. Match them with errors.Is.
var (
	ErrNotSnapshot = snapshot.ErrNotSnapshot
	ErrVersion     = snapshot.ErrVersion
	ErrDamaged     = store.ErrDamaged
	ErrSchema      = snapshot.ErrSchema
	ErrTooLarge    = store.ErrTooLarge
)

// AppendSnapshot appends the whole state, with the schema that describes it.
// Equal states give equal bytes on every platform.
func (w *World) AppendSnapshot(b []byte) []byte { return snapshot.Append(b, w.store()) }

// Restore replaces the state, seed and tick rate with a snapshot's, which must
// be of a schema with the same fingerprint. On error w is unchanged.
func (w *World) Restore(data []byte) error { return snapshot.Restore(w.store(), data) }

// CopyFrom makes w's state and assets those of src, which must have the same
// schema. It is rollback's fast path: plain copies of memory.
func (w *World) CopyFrom(src *World) { w.store().CopyFrom(src.store()) }

// Clone returns a new world with w's state, assets and options. The generated
// Bind gives its typed view.
func (w *World) Clone() *World { return (*World)(w.store().Clone()) }

// Checksum returns an xxh3 hash of the whole state. Two worlds agree on it when
// their [Diff] is empty.
func (w *World) Checksum() uint64 { return w.store().Checksum() }

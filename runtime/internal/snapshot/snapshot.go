// Package snapshot turns a world into the bytes of docs/formats.md, and back.
//
//	magic, version │ descriptor │ templates │ origins │ state │ checksum
//	                            └──── store.Sections ────┘
//
// The store writes, checks and reads the sections. This package frames them, opens a world from
// a descriptor that nobody vouches for, and takes the state apart as an [Image].
package snapshot

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

const (
	// Magic begins every snapshot and save.
	Magic         = "ECSGSNAP"
	latestVersion = 2
)

// The kinds of error that reading a snapshot gives, beside those of the store.
var (
	ErrNotSnapshot = errors.New("not an ecsgen snapshot")
	ErrVersion     = errors.New("the data is of a newer format")
	ErrSchema      = errors.New("the data was made with another schema")
)

// Append appends w's whole state and its schema's descriptor.
func Append(b []byte, w *store.World) []byte {
	w.MustBeIdle("AppendSnapshot")
	start, descriptor := len(b), w.Layout().Schema().Encoded
	b = slices.Grow(b, len(descriptor)+w.MinEncodedSize())
	b = blit.AppendUint32(append(b, Magic...), latestVersion)
	b = appendCounted(appendCounted(b, descriptor), w.Catalog().Encoded())
	count := len(b)
	b = w.AppendOrigins(blit.AppendUint32(b, 0))
	binary.LittleEndian.PutUint32(b[count:], uint32(len(b)-count-4))
	b = w.AppendState(b)
	return blit.AppendUint64(b, xxh3.Hash(b[start:]))
}

func appendCounted(b, section []byte) []byte {
	return append(blit.AppendUint32(b, uint32(len(section))), section...)
}

// Restore replaces w's state with a snapshot of the same schema. On error w is unchanged.
func Restore(w *store.World, data []byte) error {
	w.MustBeIdle("Restore")
	s, err := Parse(data)
	if err != nil {
		return err
	}
	if !s.hasSchemaOf(w) {
		return fmt.Errorf("%w: use Load, which migrates", ErrSchema)
	}
	return w.RestoreState(s.Sections, 0)
}

// A Snapshot is the parts of one, whose contents are not yet checked.
type Snapshot struct {
	Descriptor []byte
	store.Sections
}

func (s Snapshot) hasSchemaOf(w *store.World) bool {
	return string(s.Descriptor) == string(w.Layout().Schema().Encoded)
}

// Fits reports whether it has w's schema, and data files with the same templates and fragments.
func (s Snapshot) Fits(w *store.World) bool {
	return s.hasSchemaOf(w) && string(s.Templates) == string(w.Catalog().Encoded())
}

// Parse checks the envelope of a snapshot, and takes it apart.
func Parse(data []byte) (Snapshot, error) {
	r := blit.NewReader(data)
	if string(r.Bytes(len(Magic))) != Magic {
		return Snapshot{}, ErrNotSnapshot
	}
	version := r.Uint32()
	if version > latestVersion {
		return Snapshot{}, fmt.Errorf("%w: it has version %d, and this ecsgen reads up to %d; upgrade it", ErrVersion, version, latestVersion)
	}
	s := Snapshot{Descriptor: r.Bytes(r.Count(1))}
	if version >= 2 {
		s.Templates = r.Bytes(r.Count(1))
		s.Origins = r.Bytes(r.Count(1))
	}
	s.State = r.Bytes(r.Len() - 8)
	sum := r.Uint64()
	switch {
	case r.Err() != nil:
		return Snapshot{}, fmt.Errorf("%w: %w", store.ErrDamaged, r.Err())
	case sum != xxh3.Hash(data[:len(data)-8]) || version == 0:
		return Snapshot{}, fmt.Errorf("%w: its checksum does not match, so it was changed or cut short", store.ErrDamaged)
	}
	return s, nil
}

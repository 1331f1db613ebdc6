package store

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// OpenDescriptor returns an empty world for an untrusted descriptor, and what is
// left of budget. The world has no reserved capacity, and its buffers are empty.
func OpenDescriptor(descriptor []byte, budget int64) (w *World, left int64, err error) {
	// Every JSON value follows one of these, and decodes to at most one declaration.
	const declarationSize = 512
	values := bytes.Count(descriptor, []byte(",")) + bytes.Count(descriptor, []byte("["))
	if left = budget - declarationSize*int64(values) - 4*int64(len(descriptor)); left <= 0 {
		return nil, 0, ErrTooLarge
	}
	s, err := desc.DecodeSchema(descriptor)
	if err == nil && !bytes.Equal(s.Encoded, descriptor) {
		s, err = desc.DecodeSchema(s.Encoded) // drops what no world writes, such as capacities
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if left -= layoutCost(s); left <= 0 {
		return nil, 0, ErrTooLarge
	}
	l := NewLayout(s, nil)
	config := Configure[Option](l, nil)
	config.Bare = true
	return New(l, config), left, nil
}

// OpenEmpty is OpenDescriptor for a snapshot, whose catalog the world gets in place of assets.
func OpenEmpty(s Snapshot, budget int64) (w *World, left int64, err error) {
	if w, left, err = OpenDescriptor(s.Descriptor, budget); err != nil {
		return nil, 0, err
	}
	const catalogCost = 16 // for each byte of its encoding
	if left -= catalogCost * int64(len(s.templates)); left <= 0 {
		return nil, 0, ErrTooLarge
	}
	c, err := w.layout.readCatalog(s.templates)
	if err != nil {
		return nil, 0, err
	}
	w.setCatalog(c)
	return w, left, nil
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

// layoutCost bounds the bytes that a layout and an empty world take beyond
// their descriptor, in which a few bytes can name a large type again and again.
func layoutCost(s *desc.Schema) (cost int64) {
	const copies = 3 // the default as wire bytes, in the layout, and in the world
	for _, r := range slices.Concat(s.Fragments, s.Singletons, s.Events) {
		cost += copies*int64(r.Type.Size) + 256*int64(len(r.Columns))
	}
	for _, b := range s.Buffers {
		cost += copies * int64(b.Type.Size)
	}
	for _, t := range s.Templates {
		for _, p := range t.Parts {
			cost += copies * int64(s.Fragment(p.Fragment).Type.Size)
		}
	}
	for _, system := range s.Systems {
		for _, q := range system.AllQueries() {
			for _, name := range q.Changed {
				cost += 32 * int64(len(s.Fragment(name).Columns))
			}
		}
	}
	return cost
}

// BufferLength returns the length that a buffer has when the world is made.
func (w *World) BufferLength(b *desc.Buffer) int {
	if n, ok := w.config.Lengths[b.Name]; ok {
		return n
	}
	return b.Length
}

package snapshot

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// OpenDescriptor returns an empty world for an untrusted descriptor, and what is
// left of budget. The world has no reserved capacity, and its buffers are empty.
func OpenDescriptor(descriptor []byte, budget int64) (w *store.World, left int64, err error) {
	// Every JSON value follows one of these, and decodes to at most one declaration.
	const declarationSize = 512
	values := bytes.Count(descriptor, []byte(",")) + bytes.Count(descriptor, []byte("["))
	if left = budget - declarationSize*int64(values) - 4*int64(len(descriptor)); left <= 0 {
		return nil, 0, store.ErrTooLarge
	}
	s, err := desc.DecodeSchema(descriptor)
	if err == nil && !bytes.Equal(s.Encoded, descriptor) {
		s, err = desc.DecodeSchema(s.Encoded) // drops what no world writes, such as capacities
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	if left -= layoutCost(s); left <= 0 {
		return nil, 0, store.ErrTooLarge
	}
	l := store.NewLayout(s, nil)
	config := store.Configure[store.Option](l, nil)
	config.Bare = true
	return store.New(l, config), left, nil
}

// OpenEmpty is OpenDescriptor for a snapshot, whose catalog the world gets in place of assets.
func OpenEmpty(s Snapshot, budget int64) (w *store.World, left int64, err error) {
	if w, left, err = OpenDescriptor(s.Descriptor, budget); err != nil {
		return nil, 0, err
	}
	const catalogCost = 16 // for each byte of its encoding
	if left -= catalogCost * int64(len(s.Templates)); left <= 0 {
		return nil, 0, store.ErrTooLarge
	}
	if err := w.AdoptCatalog(s.Templates); err != nil {
		return nil, 0, err
	}
	return w, left, nil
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

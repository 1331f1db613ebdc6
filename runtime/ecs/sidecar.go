package ecs

import (
	"iter"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Sidecar keeps a Go value, such as a sprite, for each entity of a query. It
// is for presentation: no snapshot or checksum includes it.
//
// It follows entities, not handles. After CopyFrom, an entity that the copy
// shares with this world's past keeps its value, and one that merely has the
// same handle gets a new one. Restore and Load cannot tell the two apart, so
// after them every value is made again.
type Sidecar[T any] struct {
	w       *store.World
	query   *store.Query
	create  func(Entity) T
	destroy func(Entity, T)
	entries []sidecarEntry[T]
	// positions holds, by entity index, 1 + its place in entries, or 0.
	positions []int32
	arrivals  []Entity
	// spare holds the memory of destroyed values. Values lie apart from entries so that they never move.
	spare []*T
}

type sidecarEntry[T any] struct {
	entity  Entity
	birth   uint64
	matched bool
	value   *T
}

// NewSidecar follows the entities that match q, or all of them if q is nil.
// Sync calls create and destroy; destroy may be nil.
func NewSidecar[T any](w *World, q Selection, create func(Entity) T, destroy func(Entity, T)) *Sidecar[T] {
	w.store().TrackBirths()
	return &Sidecar[T]{w: w.store(), query: selected(q), create: create, destroy: destroy}
}

// Sync destroys the values of entities that are gone or no longer match, and
// then creates those of new ones. Call it once a frame, before drawing.
func (s *Sidecar[T]) Sync() {
	s.arrivals = s.arrivals[:0]
	s.w.Entities(s.query, func(e Entity) bool {
		if entry := s.find(e); entry != nil {
			entry.matched = true
		} else {
			s.arrivals = append(s.arrivals, e)
		}
		return true
	})
	s.sweep()
	for _, e := range s.arrivals {
		if birth := s.w.Birth(e); birth != 0 { // unless a callback despawned it
			s.add(sidecarEntry[T]{entity: e, birth: birth, value: s.keep(s.create(e))})
		}
	}
}

// Clear destroys every value. The next Sync makes them again.
func (s *Sidecar[T]) Clear() { s.sweep() }

// sweep destroys the entries that are not marked, and unmarks the others.
func (s *Sidecar[T]) sweep() {
	for i := len(s.entries) - 1; i >= 0; i-- {
		if s.entries[i].matched {
			s.entries[i].matched = false
			continue
		}
		gone, last := s.entries[i], len(s.entries)-1
		s.positions[s.entries[last].entity.Index()] = int32(i + 1)
		s.positions[gone.entity.Index()] = 0
		s.entries[i], s.entries[last] = s.entries[last], sidecarEntry[T]{}
		s.entries = s.entries[:last]
		if s.destroy != nil {
			s.destroy(gone.entity, *gone.value)
		}
		var zero T
		*gone.value, s.spare = zero, append(s.spare, gone.value)
	}
}

func (s *Sidecar[T]) keep(value T) *T {
	if len(s.spare) == 0 {
		block := make([]T, len(s.entries)/2+1)
		for i := range block {
			s.spare = append(s.spare, &block[i])
		}
	}
	last := len(s.spare) - 1
	place := s.spare[last]
	*place, s.spare = value, s.spare[:last]
	return place
}

func (s *Sidecar[T]) add(entry sidecarEntry[T]) {
	index := int(entry.entity.Index())
	if index >= len(s.positions) {
		s.positions = append(s.positions, make([]int32, 2*index+1-len(s.positions))...)
	}
	s.entries = append(s.entries, entry)
	s.positions[index] = int32(len(s.entries))
}

func (s *Sidecar[T]) find(e Entity) *sidecarEntry[T] {
	if i := e.Index(); uint(i) < uint(len(s.positions)) && s.positions[i] != 0 {
		if entry := &s.entries[s.positions[i]-1]; entry.birth == s.w.Birth(e) {
			return entry
		}
	}
	return nil
}

// Get returns e's value, or nil if e is dead or has none yet. The pointer is valid until that value is destroyed.
func (s *Sidecar[T]) Get(e Entity) *T {
	if entry := s.find(e); entry != nil {
		return entry.value
	}
	return nil
}

// All yields the living entities that have a value, in no particular order.
func (s *Sidecar[T]) All() iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		for i := range s.entries {
			if entry := &s.entries[i]; entry.birth == s.w.Birth(entry.entity) && !yield(entry.entity, entry.value) {
				return
			}
		}
	}
}

// Len returns how many values exist.
func (s *Sidecar[T]) Len() int { return len(s.entries) }

package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// spawnRows makes n equal entities. It returns their part of the table's handle
// column, which the next structural change rewrites, so callers pass on only copies.
func (a *Archetype) spawnRows(n int, value unsafe.Pointer) []Entity {
	if borrow.Checked {
		a.w.lender.spawning()
	}
	if n < 0 {
		panic(fmt.Sprintf("ecs: cannot spawn %d entities: give a count of 0 or more", n))
	}
	if n == 0 {
		return nil
	}
	w, d := a.w, a.destination()
	t := d.to
	lo := t.extend(n)
	entities := t.entities()[lo:]
	w.allocateAll(entities, homeOf(t.id, a.origin), uint32(lo))
	w.live += n
	d.fill(lo, n, value)
	a.announce(t, lo)
	return entities
}

// SpawnBatchInto makes n equal entities, and puts their handles in dst unless that is nil.
func (a *Archetype) SpawnBatchInto(dst []Entity, n int, value unsafe.Pointer) {
	if dst != nil && len(dst) < n {
		panic(fmt.Sprintf("ecs: a slice of length %d cannot take %d handles: pass a longer one, or nil for none", len(dst), n))
	}
	copy(dst, a.spawnRows(n, value))
}

// SpawnBatch makes n equal entities, and returns their handles in a slice of [NewHandles].
func (a *Archetype) SpawnBatch(n int, value unsafe.Pointer) []Entity {
	return Inlined(func() []Entity {
		handles := NewHandles(n)
		a.SpawnBatchInto(handles, n, value)
		return handles
	})
}

// NewHandles returns a new slice of n handles. Up to 4,096 of them stay on the stack
// of a caller that does not keep them, provided that every function on the way is inlined.
//
// Go puts only arrays of constant size on the stack, and the steps between the sizes bound
// the waste where the slice is kept.
func NewHandles(n int) []Entity {
	switch {
	case n <= 0:
		return nil
	case n <= 16:
		return make([]Entity, n, 16)
	case n <= 64:
		return make([]Entity, n, 64)
	case n <= 256:
		return make([]Entity, n, 256)
	case n <= 1024:
		return make([]Entity, n, 1024)
	case n <= 4096:
		return make([]Entity, n, 4096)
	}
	return make([]Entity, n)
}

// Inlined returns body(). A function that only passes it a literal is cheap enough to inline
// whatever the size of the literal, which is then inlined too, as the body of an iterator is.
func Inlined[T any](body func() T) T { return body() }

// SpawnBatchInStep is SpawnBatch for a system. The handles lie in memory that the next step reuses.
func (a *Archetype) SpawnBatchInStep(n int, value unsafe.Pointer) []Entity {
	w, lo := a.w, len(a.w.spawned)
	w.spawned = append(w.spawned, a.spawnRows(n, value)...)
	if borrow.Checked {
		return w.lender.handles(w.spawned[lo:])
	}
	return slices.Clip(w.spawned[lo:])
}

// SpawnBatchInto is [Archetype.SpawnBatchInto] for a template.
func (w *World) SpawnBatchInto(dst []Entity, t *Template, n int) {
	w.archetypeOf(t).SpawnBatchInto(dst, n, t.address(0))
}

// SpawnBatchInStep is [Archetype.SpawnBatchInStep] for a template.
func (w *World) SpawnBatchInStep(t *Template, n int) []Entity {
	return w.archetypeOf(t).SpawnBatchInStep(n, t.address(0))
}

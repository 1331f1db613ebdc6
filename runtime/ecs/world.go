package ecs

import (
	"iter"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A World holds all the state of a simulation.
//
// Inside a loop or a system, structural changes are deferred to the end of the
// outermost one and applied in call order. Methods that replace or read the
// whole state panic there.
type World store.World

// NewWorld returns an empty world without generated code, for tools. Games call
// the NewWorld of their generated package.
func NewWorld(schema *desc.Schema, options ...Option) *World {
	layout := store.NewLayout(schema, nil)
	return (*World)(store.New(layout, store.Configure(layout, options)))
}

func (w *World) store() *store.World { return (*store.World)(w) }

// Schema describes the world's state and systems.
func (w *World) Schema() *desc.Schema { return w.store().Layout().Schema() }

// Alive reports whether e was spawned and not yet despawned.
func (w *World) Alive(e Entity) bool { return (*store.World)(w).Alive(e) }

// Despawn ends e, and returns true only the first time. It swaps the last row
// of e's table into the hole, so it is O(columns) and changes row order. Inside
// a loop the handle is dead at once, but its row stays until the loop ends.
func (w *World) Despawn(e Entity) bool { return (*store.World)(w).Despawn(e) }

// DespawnBatch despawns every entity that matches q, and returns how many.
func (w *World) DespawnBatch(q Selection) int {
	return store.Inlined(func() int { return w.store().DespawnBatch(selected(q)) })
}

// Len returns how many entities are alive.
func (w *World) Len() int { return w.store().Len() }

// Entities yields the entities that match q, or all of them if q is nil. It is
// a loop like a query's, and slower than a query's Rows.
func (w *World) Entities(q Selection) iter.Seq[Entity] {
	query := store.Inlined(func() *store.Query { return selected(q) })
	return func(yield func(Entity) bool) { w.store().Entities(query, yield) }
}

// Tick returns how many steps have finished.
func (w *World) Tick() uint64 { return w.store().Tick() }

// TickRate returns the ticks in a second.
func (w *World) TickRate() int { return w.store().TickRate() }

// Seed returns the seed of every system's random stream.
func (w *World) Seed() uint64 { return w.store().Seed() }

// Reset returns the world to the state that it was made in, and keeps its
// memory. Handles start again from the first, so drop the old ones. After a
// panic has left a loop or a step, it is the only call that works.
func (w *World) Reset() { w.store().Reset() }

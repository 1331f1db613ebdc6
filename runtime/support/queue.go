package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Queue holds the effects of one call of a parallel system, until they merge in row order.
type Queue store.System

// Part returns the queue of the call that s was given to.
func Part(s *ecs.System) *Queue { return (*Queue)(s) }

// QueueSpawn has an entity of an archetype spawned.
func (q *Queue) QueueSpawn(a *Archetype, value unsafe.Pointer) {
	(*store.System)(q).QueueSpawn(a, value)
}

// QueueTemplate has an entity of a template spawned, and reports whether the ID is known.
func (q *Queue) QueueTemplate(id uint32) bool { return (*store.System)(q).QueueTemplate(id) }

// QueueDespawn has e despawned.
func (q *Queue) QueueDespawn(e ecs.Entity) { (*store.System)(q).QueueDespawn(e) }

// QueueAdd has a fragment added to e.
func (q *Queue) QueueAdd(f *Fragment, e ecs.Entity, value unsafe.Pointer) {
	(*store.System)(q).QueueAdd(f, e, value)
}

// QueueRemove has a fragment removed from e.
func (q *Queue) QueueRemove(f *Fragment, e ecs.Entity) { (*store.System)(q).QueueRemove(f, e) }

// QueueEmit has an event emitted.
func (q *Queue) QueueEmit(events *Events, value unsafe.Pointer) {
	(*store.System)(q).QueueEmit(events, value)
}

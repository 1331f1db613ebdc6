package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// A Queue holds the effects of one call of a parallel system, until they merge in row order.
type Queue schedule.System

// Part returns the queue of the call that s was given to.
func Part(s *ecs.System) *Queue { return (*Queue)(s) }

// QueueSpawn has an entity of an archetype spawned.
func (q *Queue) QueueSpawn(a *Archetype, value unsafe.Pointer) {
	(*schedule.System)(q).Effects().Spawn(a, value)
}

// QueueTemplate has an entity of a template spawned, and reports whether the ID is known.
func (q *Queue) QueueTemplate(id uint32) bool {
	s := (*schedule.System)(q)
	s.Effects().SpawnTemplate(id)
	return s.World().Template(id) != nil
}

// QueueDespawn has e despawned.
func (q *Queue) QueueDespawn(e ecs.Entity) { (*schedule.System)(q).Effects().Despawn(e) }

// QueueAdd has a fragment added to e.
func (q *Queue) QueueAdd(f *Fragment, e ecs.Entity, value unsafe.Pointer) {
	(*schedule.System)(q).Effects().Add(f, e, value)
}

// QueueRemove has a fragment removed from e.
func (q *Queue) QueueRemove(f *Fragment, e ecs.Entity) { (*schedule.System)(q).Effects().Remove(f, e) }

// QueueEmit has an event emitted.
func (q *Queue) QueueEmit(events *Events, value unsafe.Pointer) {
	(*schedule.System)(q).Effects().Emit(events, value)
}

package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// Effects holds events and structural changes that are made later, by Apply. Queuing
// one does not touch the world, so threads can each fill their own at the same time.
type Effects struct {
	changes  opQueue
	outboxes []outbox
}

// An outbox holds the queued events of one kind.
type outbox struct {
	to    *Events
	items Array
}

// NewEffects returns an empty queue that takes the named kinds of event.
func (w *World) NewEffects(events []string) Effects {
	q := Effects{outboxes: make([]outbox, len(events))}
	for i, name := range events {
		to := w.Events(name)
		q.outboxes[i] = outbox{to, Array{codec: to.items.codec}}
		q.outboxes[i].items.grow(1)
	}
	return q
}

// Reset empties the queue.
func (q *Effects) Reset() {
	q.changes.reset()
	for i := range q.outboxes {
		q.outboxes[i].items.len = 0
	}
}

// Prefetch asks for what Reset writes to be brought into the cache.
func (q *Effects) Prefetch() {
	memory.Prefetch(unsafe.Pointer(unsafe.SliceData(q.outboxes)), len(q.outboxes)*int(unsafe.Sizeof(outbox{})))
}

// Prefetch asks for *p to be brought into the cache.
func Prefetch[T any](p *T) { memory.Prefetch(unsafe.Pointer(p), int(unsafe.Sizeof(*p))) }

// Spawn queues Archetype.Spawn.
func (q *Effects) Spawn(a *Archetype, value unsafe.Pointer) {
	q.changes.add(op{kind: opSpawn, archetype: a}, value, a.shape.size)
}

// SpawnTemplate queues World.Spawn, which an unknown ID makes do nothing.
func (q *Effects) SpawnTemplate(id uint32) {
	q.changes.add(op{kind: opSpawn, entity: Entity{index: id}}, nil, 0)
}

// Despawn queues World.Despawn.
func (q *Effects) Despawn(e Entity) { q.changes.add(op{kind: opDespawn, entity: e}, nil, 0) }

// Add queues Fragment.Add.
func (q *Effects) Add(f *Fragment, e Entity, value unsafe.Pointer) {
	q.changes.add(op{kind: opAdd, entity: e, fragment: f}, value, f.codec.size)
}

// Remove queues Fragment.Remove.
func (q *Effects) Remove(f *Fragment, e Entity) {
	q.changes.add(op{kind: opRemove, entity: e, fragment: f}, nil, 0)
}

// Emit queues Events.Emit.
func (q *Effects) Emit(to *Events, value unsafe.Pointer) {
	for i := range q.outboxes {
		if box := &q.outboxes[i]; box.to == to {
			copyValue(box.items.push(), value, to.items.codec.size)
			return
		}
	}
}

// Apply makes the queued calls, in order.
func (q *Effects) Apply(w *World) {
	for i := range q.outboxes {
		q.outboxes[i].to.items.pushAll(&q.outboxes[i].items)
	}
	for i := range q.changes.ops {
		switch o := &q.changes.ops[i]; {
		case o.kind == opDespawn:
			w.Despawn(o.entity)
		case o.kind == opAdd:
			o.fragment.Add(o.entity, q.changes.value(o))
		case o.kind == opRemove:
			o.fragment.Remove(o.entity)
		case o.archetype != nil:
			o.archetype.Spawn(q.changes.value(o))
		default:
			if t := w.Template(o.entity.index); t != nil {
				w.Spawn(t)
			}
		}
	}
}

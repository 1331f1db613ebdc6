package store

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// A System is what one call of a system's function runs with: the whole system,
// or one part of a parallel one.
type System struct {
	w     *World
	spans []Span
	rand  detmath.Rand
	*access
	handles []Entity

	// A part has one span, and queues its effects until all parts are done.
	span    [1]Span
	effects opQueue
	emitted []outbox // as desc.System.Emit
}

// An outbox holds the events of one kind that a part has emitted.
type outbox struct {
	to    *Events
	items Array
}

func (s *System) newPart() *System {
	part := &System{w: s.w, access: s.access, emitted: make([]outbox, len(s.desc.Emit))}
	part.spans = part.span[:]
	for i, name := range s.desc.Emit {
		to := s.w.Events(name)
		part.emitted[i] = outbox{to, Array{codec: to.items.codec}}
		part.emitted[i].items.grow(1)
	}
	return part
}

func (s *System) prefetchOutboxes() {
	prefetch(unsafe.Pointer(unsafe.SliceData(s.emitted)), len(s.emitted)*int(unsafe.Sizeof(outbox{})))
}

func (s *System) resetPart() {
	s.effects.reset()
	s.handles = s.handles[:0]
	for i := range s.emitted {
		s.emitted[i].items.len = 0
	}
}

// access is what the parts of a system share.
type access struct {
	desc *desc.System
	// key sets its random stream apart from those of other systems.
	key      uint64
	queries  []*Query // as desc.System.AllQueries
	readers  []reader // the events of desc.System.Read, in that order
	removals []*Removals
	parts    []*System
}

func (w *World) system(d *desc.System) *System {
	if s := w.systems[d]; s != nil {
		return s
	}
	s := &System{w: w, access: &access{desc: d, key: xxh3.HashString(d.Name)}}
	for _, q := range d.AllQueries() {
		s.queries = append(s.queries, w.newQuery(q, d))
	}
	for _, name := range d.Read {
		if decl := w.layout.schema.Lookup(name); decl.Class == desc.ClassEvent {
			s.readers = append(s.readers, w.newReader(s, decl.Record.Index))
		}
	}
	for _, f := range w.fragmentsNamed(d.Removed) {
		s.removals = append(s.removals, &f.removals[slices.Index(f.mourners, d)])
	}
	if w.systems == nil {
		w.systems = map[*desc.System]*System{}
	}
	w.systems[d] = s
	return s
}

// World returns the world that it runs on.
func (s *System) World() *World {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return s.w
}

// Spans returns the rows of the system's own query that this call covers.
func (s *System) Spans() []Span {
	if borrow.Checked && s.desc.Query != nil {
		return s.w.lender.Spans(s.queries[0], s.spans)
	}
	return s.spans
}

// Query returns the i-th of desc.System.AllQueries.
func (s *System) Query(i int) *Query {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return s.queries[i]
}

// Random returns the stream of this call.
func (s *System) Random() *detmath.Rand {
	if borrow.Checked {
		own := unsafe.Pointer(&s.rand)
		return (*detmath.Rand)(s.World().lender.Copy(borrow.UntilLoopEnds, own, own, int(unsafe.Sizeof(s.rand)), true))
	}
	return &s.rand
}

// Unread returns the events of the system's i-th reader that it has not seen.
func Unread[T any](s *System, i int) []T {
	r := &s.readers[i]
	if borrow.Checked {
		return LendSlice(s.World().lender, borrow.UntilLoopEnds, Values[T](&r.events.items)[*r.cursor:r.end], false)
	}
	return Values[T](&r.events.items)[*r.cursor:r.end:r.end]
}

// Removed returns the log of the i-th of desc.System.Removed.
func Removed[T any](s *System, i int) ([]Entity, []T) {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return Values[Entity](&s.removals[i].entities), Values[T](&s.removals[i].values)
}

// QueueSpawn is Archetype.Spawn for a part.
func (s *System) QueueSpawn(a *Archetype, value unsafe.Pointer) {
	s.effects.add(op{kind: opSpawn, archetype: a}, value, a.shape.size)
}

// QueueTemplate is World.Spawn for a part. It reports whether the template exists.
func (s *System) QueueTemplate(id uint32) bool {
	if borrow.Checked {
		s.mustBeRunning()
	}
	s.effects.add(op{kind: opSpawn, entity: Entity{index: id}}, nil, 0)
	return s.w.Template(id) != nil
}

// QueueDespawn is World.Despawn for a part.
func (s *System) QueueDespawn(e Entity) {
	if borrow.Checked {
		s.mustBeRunning()
	}
	s.effects.add(op{kind: opDespawn, entity: e}, nil, 0)
}

// QueueAdd is Fragment.Add for a part.
func (s *System) QueueAdd(f *Fragment, e Entity, value unsafe.Pointer) {
	s.effects.add(op{kind: opAdd, entity: e, fragment: f}, value, f.codec.size)
}

// QueueRemove is Fragment.Remove for a part.
func (s *System) QueueRemove(f *Fragment, e Entity) {
	s.effects.add(op{kind: opRemove, entity: e, fragment: f}, nil, 0)
}

// QueueEmit is Events.Emit for a part.
func (s *System) QueueEmit(q *Events, value unsafe.Pointer) {
	for i := range s.emitted {
		if box := &s.emitted[i]; box.to == q {
			copyValue(box.items.push(), value, q.items.codec.size)
			return
		}
	}
}

// merge makes the calls that a part queued.
func (s *System) merge() {
	for i := range s.emitted {
		s.emitted[i].to.items.pushAll(&s.emitted[i].items)
	}
	q := &s.effects
	for i := range q.ops {
		switch o := &q.ops[i]; {
		case o.kind == opDespawn:
			s.w.Despawn(o.entity)
		case o.kind == opAdd:
			o.fragment.Add(o.entity, q.value(o))
		case o.kind == opRemove:
			o.fragment.Remove(o.entity)
		case o.archetype != nil:
			o.archetype.Spawn(q.value(o))
		default:
			if t := s.w.Template(o.entity.index); t != nil {
				s.w.Spawn(t)
			}
		}
	}
}

// OwnQuery returns the query whose rows the system runs over.
func (s *System) OwnQuery() *Query {
	if s.desc.Query == nil {
		panic("ecs: system " + s.desc.Name + " has no query of its own: pass one of its named queries")
	}
	return s.queries[0]
}

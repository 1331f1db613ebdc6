package schedule

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Site is a statement of a kernel that changes something outside the row.
type Site struct {
	Kind SiteKind
	// Name is that of the event, archetype, fragment, buffer or singleton.
	Name string
	// Update applies a value to a singleton or to an element of a buffer.
	Update func(to, value unsafe.Pointer)
}

// A SiteKind says what an effect does.
type SiteKind int

// The kinds of site.
const (
	SiteEmit SiteKind = iota
	SiteSpawn
	SiteSpawnTemplate
	SiteDespawn
	SiteAdd
	SiteRemove
	SiteToggle
	SiteUpdate
)

// An effect is a site that a row came to.
type effect struct {
	site, row int32
	entity    store.Entity
	// index is that of a buffer's element, and value that of the first word of the effect's value.
	index, value uint32
}

// A Queue holds the effects of the rows that one thread has run.
type Queue struct {
	effects []effect
	// values has no pointers, as state has none.
	values []uint64
}

// Add queues an effect, and returns room for its value, which holds until the next call.
func (q *Queue) Add(site, row int, e store.Entity, index uint32, size uintptr) unsafe.Pointer {
	at, words := len(q.values), int(size/8)+1
	q.effects = append(q.effects, effect{int32(site), int32(row), e, index, uint32(at)})
	q.values = slices.Grow(q.values, words)[:at+words]
	return unsafe.Pointer(&q.values[at])
}

// An action makes the change of one site.
type action func(e store.Entity, index uint32, value unsafe.Pointer)

func (s Site) bind(w *store.World) action {
	schema := w.Layout().Schema()
	var f *store.Fragment
	if schema.Fragment(s.Name) != nil {
		f = w.Fragment(s.Name)
	}
	switch s.Kind {
	case SiteEmit:
		events := w.Events(s.Name)
		return func(_ store.Entity, _ uint32, value unsafe.Pointer) { events.Emit(value) }
	case SiteSpawn:
		archetype := w.Archetype(s.Name)
		return func(_ store.Entity, _ uint32, value unsafe.Pointer) { archetype.Spawn(value) }
	case SiteSpawnTemplate:
		return func(_ store.Entity, _ uint32, value unsafe.Pointer) {
			if t := w.Template(*(*uint32)(value)); t != nil {
				w.Spawn(t)
			}
		}
	case SiteDespawn:
		return func(e store.Entity, _ uint32, _ unsafe.Pointer) { w.Despawn(e) }
	case SiteAdd:
		return func(e store.Entity, _ uint32, value unsafe.Pointer) { f.Add(e, value) }
	case SiteRemove:
		return func(e store.Entity, _ uint32, _ unsafe.Pointer) { f.Remove(e) }
	case SiteToggle:
		return func(e store.Entity, _ uint32, value unsafe.Pointer) { store.SetOn(f, e, *(*bool)(value)) }
	}
	if schema.Lookup(s.Name).Buffer != nil {
		buffer := w.BufferOf(s.Name)
		return func(_ store.Entity, i uint32, value unsafe.Pointer) { s.Update(buffer.WriteCell(int(i)), value) }
	}
	singleton := w.Singleton(s.Name)
	return func(_ store.Entity, _ uint32, value unsafe.Pointer) { s.Update(singleton, value) }
}

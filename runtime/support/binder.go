package support

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// The parts of a world that generated code holds. They are aliases rather than
// wrappers because a wrapper would use up the accessors' inlining budget.
type (
	// A Fragment reaches one kind of fragment by handle.
	Fragment = store.Fragment
	// A Place is where a Fragment finds the value of an entity.
	Place = store.Place
	// An Archetype spawns entities from its Go struct.
	Archetype = store.Archetype
	// Events is the queue of one kind of event.
	Events = store.Events
	// Commands holds the step's commands of one kind.
	Commands = store.Commands
	// A Span is a run of rows of one table.
	Span = store.Span
)

// A Relation indexes an entity field by its target.
type Relation store.Relation

// A Binder finds the parts of a world by qualified name. The methods that a large schema
// calls hundreds of times are not inlined, which would only give the compiler work.
type Binder struct{ w *store.World }

// Fragment finds a fragment.
//
//go:noinline
func (b Binder) Fragment(name string) *Fragment { return b.w.Fragment(name) }

// Relation finds the index of a fragment's field.
func (b Binder) Relation(fragment, field string) *Relation {
	return (*Relation)(store.RelationOf(b.w.Fragment(fragment), field))
}

// Archetype finds an archetype.
//
//go:noinline
func (b Binder) Archetype(name string) *Archetype { return b.w.Archetype(name) }

// Query finds a query of the world.
//
//go:noinline
func (b Binder) Query(name string) *ecs.Query { return (*ecs.Query)(b.w.Query(name)) }

// Keep makes *slice a buffer or an asset for good, so that reading it costs what any slice does.
func Keep[T any](b Binder, name string, slice *[]T) { store.Keep(b.w, name, slice) }

// Events finds an event's queue.
func (b Binder) Events(name string) *Events { return b.w.Events(name) }

// Commands finds a command's queue.
func (b Binder) Commands(name string) *Commands { return b.w.Commands(name) }

// Singleton finds a singleton, whose address never changes.
func Singleton[T any](b Binder, name string) *T { return (*T)(b.w.Singleton(name)) }

// Resource makes a zero T as the named resource, which the world resets when it may be out of date.
func Resource[T any, P interface {
	*T
	Reset()
}](b Binder, name string) *T {
	r := new(T)
	b.w.AddResource(name, P(r))
	var spare *T
	b.w.AddSwap(func() {
		if spare == nil {
			spare = new(T)
		}
		*r, *spare = *spare, *r
	})
	return r
}

// SwapResources sets a world's resources aside, and a second call puts them back. The
// sync test thereby rolls a world back without resetting those of its first runs.
func SwapResources(w *ecs.World) { (*store.World)(w).SwapResources() }

// KeptResources names the resources that a world's latest rollback did not reset.
func KeptResources(w *ecs.World) []string { return (*store.World)(w).KeptResources() }

// Shown returns the events of the last step.
func Shown[T any](q *Events) ecs.ReadOnly[T] { return store.Shown[T](q) }

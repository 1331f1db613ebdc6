package ecs

import (
	"iter"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A TemplateID stands for a template. It is hashed from the template's qualified
// name, so it is the same in every build. No template has the ID 0.
type TemplateID uint32

// TemplateNamed returns the ID of a qualified name, such as "game.Archer".
func TemplateNamed(name string) TemplateID { return TemplateID(desc.ID(name)) }

// A Template is a set of fragments with values, from which entities are spawned.
// Change it through each fragment's generated [FragmentKey].
type Template store.Template

func (t *Template) store() *store.Template { return (*store.Template)(t).NonNil() }

func (t *Template) filled() *store.Template { return (*store.Template)(t).Filled() }

// Template returns a copy of a template of the schema or the assets, to change
// and spawn. It returns nil for an unknown ID.
func (w *World) Template(id TemplateID) *Template {
	t := new(Template)
	if !w.CopyTemplate(t, id) {
		return nil
	}
	return t
}

// CopyTemplate is Template into dst, whose memory it reuses. It reports whether the ID is known.
func (w *World) CopyTemplate(dst *Template, id TemplateID) bool {
	t := w.store().Template(uint32(id))
	if t != nil {
		dst.store().CopyFrom(t)
	}
	return t != nil
}

// Spawn makes an entity from a template as it was declared. It returns the zero
// Entity for an unknown ID.
func (w *World) Spawn(id TemplateID) Entity {
	if t := w.store().Template(uint32(id)); t != nil {
		return w.store().Spawn(t)
	}
	return Entity{}
}

// SpawnBatch is Spawn n times, and returns nil for an unknown ID. The slice is the
// caller's. For up to 4,096 handles it allocates only if the caller keeps it.
func (w *World) SpawnBatch(id TemplateID, n int) []Entity {
	return store.Inlined(func() []Entity {
		handles := store.NewHandles(n)
		if !w.SpawnBatchInto(handles, id, n) {
			return nil
		}
		return handles
	})
}

// SpawnBatchInto is SpawnBatch into dst, which is nil or has a length of at least n.
// It reports whether the ID is known.
func (w *World) SpawnBatchInto(dst []Entity, id TemplateID, n int) bool {
	t := w.store().Template(uint32(id))
	if t != nil {
		w.store().SpawnBatchInto(dst, t, n)
	}
	return t != nil
}

// SpawnFrom makes an entity from a template that code may have changed.
func (w *World) SpawnFrom(t *Template) Entity { return w.store().Spawn(t.filled()) }

// SpawnFromBatch is SpawnFrom n times. The slice is the caller's, as that of [World.SpawnBatch] is.
func (w *World) SpawnFromBatch(t *Template, n int) []Entity {
	return store.Inlined(func() []Entity {
		handles := store.NewHandles(n)
		w.SpawnFromBatchInto(handles, t, n)
		return handles
	})
}

// SpawnFromBatchInto is SpawnFromBatch into dst, which is nil or has a length of at least n.
func (w *World) SpawnFromBatchInto(dst []Entity, t *Template, n int) {
	w.store().SpawnBatchInto(dst, t.filled(), n)
}

// Reserve makes room for n more entities of a template, as an archetype's
// capacity does. It reports whether the ID is known.
func (w *World) Reserve(id TemplateID, n int) bool {
	t := w.store().Template(uint32(id))
	if t != nil {
		w.store().Reserve(t, n)
	}
	return t != nil
}

// Name returns the qualified name of the template that t was copied from.
func (t *Template) Name() string { return t.store().Name() }

// ID returns the ID of the template that t was copied from.
func (t *Template) ID() TemplateID { return TemplateNamed(t.Name()) }

// CopyFrom makes t equal to src, and reuses t's memory.
func (t *Template) CopyFrom(src *Template) { t.store().CopyFrom(src.store()) }

// Fragments yields the template's fragments.
func (t *Template) Fragments() iter.Seq[*desc.Record] { return t.store().Fragments }

// AppendWire appends the wire bytes of a fragment, if t has it.
func (t *Template) AppendWire(b []byte, fragment *desc.Record) ([]byte, bool) {
	return t.store().AppendWire(b, fragment)
}

// SetWire adds or overwrites a fragment from its wire bytes. On error t is unchanged.
func (t *Template) SetWire(fragment *desc.Record, wire []byte) error {
	return t.store().SetWire(fragment, wire)
}

// Remove takes a fragment from t, and reports whether it had it.
func (t *Template) Remove(fragment *desc.Record) bool { return t.store().Remove(fragment) }

// On reports whether t has the fragment and it is not switched off.
func (t *Template) On(fragment *desc.Record) bool { return t.store().On(fragment) }

// SetOn sets how a toggle starts. It returns false if t has no such toggle.
func (t *Template) SetOn(fragment *desc.Record, on bool) bool { return t.store().SetOn(fragment, on) }

// A FragmentKey reaches one fragment in templates: game.HealthKey.Set(t, health).
// Its functions are fields, because Go would compile each method twice for every fragment.
type FragmentKey[T any] struct {
	// Get returns the fragment's value, and whether t has it.
	Get func(t *Template) (value T, ok bool)
	// Set adds the fragment to t, or overwrites it.
	Set func(t *Template, value T)
	// Remove takes the fragment from t, and reports whether it had it.
	Remove func(t *Template) bool
	// SetOn sets how a toggle starts. It returns false if t has no such toggle.
	SetOn func(t *Template, on bool) bool
}

package ecs

import (
	"fmt"
	"iter"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Dynamic reaches a world's state by descriptor and wire bytes, for code that
// serves every schema. Records are those of the world's Schema.
type Dynamic struct{ w *store.World }

// Dynamic returns the world's untyped face.
func (w *World) Dynamic() Dynamic { return Dynamic{w.store()} }

// A TableInfo describes the entities that have one set of fragments.
type TableInfo struct {
	Fragments []*desc.Record
	// Len is their number, Cap the room for them, and RowSize the bytes that each takes.
	Len, Cap, RowSize int
}

// Tables describes all tables, empty ones too, in iteration order.
func (d Dynamic) Tables() []TableInfo {
	tables := d.w.Tables()
	infos := make([]TableInfo, len(tables))
	for i, t := range tables {
		infos[i] = TableInfo{Fragments: t.Fragments, Len: t.Len, Cap: t.Cap, RowSize: t.RowSize}
	}
	return infos
}

// Fragments yields the fragments of e in the schema's order, or none if it is dead.
func (d Dynamic) Fragments(e Entity) iter.Seq[*desc.Record] {
	return func(yield func(*desc.Record) bool) { d.w.Fragments(e, yield) }
}

// AppendFragment appends a fragment's wire bytes, if e is alive and has it.
func (d Dynamic) AppendFragment(b []byte, e Entity, fragment *desc.Record) ([]byte, bool) {
	return store.AppendFragment(d.w.FragmentOf(fragment), b, e)
}

// SetFragment overwrites a fragment of e, or adds it. It returns false if e is
// dead or a relation is refused, and an error if wire is not such a fragment.
func (d Dynamic) SetFragment(e Entity, fragment *desc.Record, wire []byte) (bool, error) {
	return store.PutFragment(d.w.FragmentOf(fragment), e, wire)
}

// RemoveFragment reports whether e was alive and had the fragment.
func (d Dynamic) RemoveFragment(e Entity, fragment *desc.Record) bool {
	return d.w.FragmentOf(fragment).Remove(e)
}

// On reports whether e has the fragment and it is not switched off.
func (d Dynamic) On(e Entity, fragment *desc.Record) bool { return d.w.FragmentOf(fragment).On(e) }

// SetOn switches a toggle. It returns false if e is dead or has no such toggle.
func (d Dynamic) SetOn(e Entity, fragment *desc.Record, on bool) bool {
	return store.SetOn(d.w.FragmentOf(fragment), e, on)
}

// Len returns how many values a qualified name has: 1 for a singleton, the
// length of a buffer or asset, or the events of the last step.
func (d Dynamic) Len(name string) int {
	a := d.array(name)
	return a.Len()
}

// AppendValue appends the wire bytes of the i-th of those values.
func (d Dynamic) AppendValue(b []byte, name string, i int) []byte {
	a := d.element(name, i)
	return a.AppendWire(b, i)
}

// SetValue overwrites the i-th value of a singleton or buffer. On error it is unchanged.
func (d Dynamic) SetValue(name string, i int, wire []byte) error {
	if class := d.w.Layout().Schema().Lookup(name).Class; class != desc.ClassSingleton && class != desc.ClassBuffer {
		panic(fmt.Sprintf("ecs: %s cannot be set: name a singleton or a buffer", name))
	}
	d.element(name, i)
	return d.w.SetWire(name, i, wire)
}

// Emit appends an event from its wire bytes.
func (d Dynamic) Emit(event *desc.Record, wire []byte) error {
	return store.EmitWire(d.w.Events(event.Name), wire)
}

func (d Dynamic) array(name string) store.Array {
	a, ok := d.w.Array(name)
	if !ok {
		panic(fmt.Sprintf("ecs: %s has no values: name a singleton, buffer, asset or event of this world", name))
	}
	return a
}

func (d Dynamic) element(name string, i int) store.Array {
	a := d.array(name)
	if uint(i) >= uint(a.Len()) {
		panic(fmt.Sprintf("ecs: %s has no value %d: give an index below %d", name, i, a.Len()))
	}
	return a
}

// Verify checks the world's internal invariants. It is slow, and meant for tests.
func (d Dynamic) Verify() error {
	d.w.MustBeIdle("Verify")
	return d.w.Verify()
}

package store

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// This file reaches state by descriptor and wire bytes, for code that serves every schema.

// FragmentOf returns the fragment that r describes.
func (w *World) FragmentOf(r *desc.Record) *Fragment {
	if r.Index >= len(w.fragments) || w.fragments[r.Index].record.Name != r.Name {
		panic("ecs: " + r.Name + " is not a fragment of this world: look it up in the world's Schema")
	}
	return &w.fragments[r.Index]
}

// Fragments yields the fragments of e in the schema's order, or none if it is dead.
func (w *World) Fragments(e Entity, yield func(*desc.Record) bool) {
	if w.Alive(e) {
		w.tables[w.slots[e.index].table()].records(yield)
	}
}

// AppendFragment appends the fragment's wire bytes, if e is alive and has it.
func AppendFragment(f *Fragment, b []byte, e Entity) ([]byte, bool) {
	columns, row := f.Find(e)
	if columns == nil {
		return b, false
	}
	for i := range f.cells {
		b = f.columns[i].encode(b, f.cellAt(columns, i, row), 1)
	}
	return b, true
}

// PutFragment is Set if e has the fragment and Add if not, from wire bytes.
func PutFragment(f *Fragment, e Entity, wire []byte) (bool, error) {
	if err := f.codec.check(wire); err != nil {
		return false, err
	}
	w := f.w
	if w.value == nil {
		size := 0
		for i := range w.fragments {
			size = max(size, w.fragments[i].codec.size)
		}
		w.value = memory.Allocate(size)
	}
	f.codec.decodeValid(w.value, wire)
	if f.Has(e) {
		return f.Set(e, w.value), nil
	}
	return f.Add(e, w.value), nil
}

// Array returns the values of a singleton, buffer or asset, or the shown events
// of a queue. It returns false for any other name.
func (w *World) Array(name string) (Array, bool) {
	switch d := w.layout.schema.Lookup(name); d.Class {
	case desc.ClassSingleton:
		return w.singletons[d.Record.Index], true
	case desc.ClassBuffer, desc.ClassAsset:
		return *w.array(name), true
	case desc.ClassEvent:
		q := &w.events[d.Record.Index]
		if q.from == q.to {
			return Array{codec: q.items.codec}, true
		}
		return Array{data: q.items.at(q.from), len: q.to - q.from, codec: q.items.codec}, true
	default:
		return Array{}, false
	}
}

// Len returns the number of values.
func (a *Array) Len() int { return a.len }

// AppendWire appends the wire bytes of the i-th value.
func (a *Array) AppendWire(b []byte, i int) []byte { return a.codec.encode(b, a.at(i), 1) }

// SetWire overwrites the i-th value of a singleton or buffer. On error it is unchanged.
func (w *World) SetWire(name string, i int, wire []byte) error {
	a, _ := w.Array(name)
	if err := a.codec.check(wire); err != nil {
		return err
	}
	a.codec.decodeValid(a.at(i), wire)
	if w.layout.schema.Lookup(name).Class == desc.ClassBuffer {
		w.BufferOf(name).WroteCell(i)
	}
	return nil
}

// EmitWire is Emit from wire bytes.
func EmitWire(q *Events, wire []byte) error {
	err := q.items.codec.check(wire)
	if err == nil {
		q.items.codec.decodeValid(q.items.push(), wire)
	}
	return err
}

package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Key names the fragment whose generated type is T.
type Key[T any] struct{ name string }

// NewKey trusts that T is the type generated for the named fragment.
func NewKey[T any](name string) Key[T] { return Key[T]{name} }

// Record describes the fragment in t's schema.
func (k Key[T]) Record(t *Template) *desc.Record {
	var value T
	r := t.Schema().Fragment(k.name)
	if r == nil || r.Type.Size != int(unsafe.Sizeof(value)) {
		panic("ecs: the template's world has no fragment " + k.name + ": import its module in the schema")
	}
	return r
}

// Get returns the fragment's value, and whether t has it.
func (k Key[T]) Get(t *Template) (value T, ok bool) {
	if p := t.Value(k.Record(t)); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

// Set adds the fragment to t, or overwrites it.
func (k Key[T]) Set(t *Template, value T) { *(*T)(t.Add(k.Record(t))) = value }

package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Key names a fragment and the size of its generated type.
type Key struct {
	name string
	size int
}

// NewKey returns the key of the named fragment.
func NewKey(name string, size int) *Key { return &Key{name, size} }

// Record describes the fragment in t's schema.
func (k *Key) Record(t *Template) *desc.Record {
	r := t.NonNil().Schema().Fragment(k.name)
	if r == nil || r.Type.Size != k.size {
		panic("ecs: the template's world has no fragment " + k.name + ": import its module in the schema")
	}
	return r
}

// Value is Template.Value by key.
//
//go:noinline
func (k *Key) Value(t *Template) unsafe.Pointer { return t.Value(k.Record(t)) }

// Add is Template.Add by key.
//
//go:noinline
func (k *Key) Add(t *Template) unsafe.Pointer { return t.Add(k.Record(t)) }

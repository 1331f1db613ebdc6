package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/store"

// An Entity is a handle of 8 bytes. It is comparable, its zero value is never
// alive, and it stays dead once despawned, whoever takes its slot. It has the
// methods IsZero, Compare, Index, Generation, Bits and String.
type Entity = store.Entity

// EntityFromBits is the inverse of Entity.Bits.
func EntityFromBits(bits uint64) Entity { return store.EntityFromBits(bits) }

// ReadOnly is a slice of the world's memory that must not be written to. It
// costs what a slice does; `ecsgen vet` reports writes through it, and in a build
// with the tag ecsdebug they panic.
type ReadOnly[T any] []T

// The compiler passes on the body of another package's method only if this
// package has inlined it, so without this Entity's would not be inlined for users.
var _ = func(e Entity) bool {
	return e.IsZero() || e.Bits() == uint64(e.Index()+e.Generation()) || e.Compare(e) == 0
}

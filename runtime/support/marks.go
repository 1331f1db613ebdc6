package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Mark notes a write in a loop over rows. It stores once for each block, since a store
// for each row would make every row wait for the one before. The first test settles a loop with one setter.
func Mark(mark *uint32, bits uint32) {
	if *mark != bits && ^*mark&bits != 0 {
		*mark |= bits
	}
}

// MarkRows notes that a slice of n rows from lo, at least one, may be written.
func MarkRows(marks unsafe.Pointer, lo, n int, bits uint32) {
	for b := lo >> desc.BlockShift; b<<desc.BlockShift < lo+n; b++ {
		*(*uint32)(unsafe.Add(marks, 4*b)) |= bits
	}
}

// Inline calls body. Generated code thereby has Go inline an accessor that is over its budget.
func Inline(body func()) { body() }

// A Buffer tracks the writes to one buffer.
type Buffer = store.Buffer

// Buffer finds a buffer's tracking.
func (b Binder) Buffer(name string) *Buffer { return b.w.BufferOf(name) }

// Hold has a buffer count as written while *held is true. It is cleared when the world's slices expire.
func Hold(b Binder, name string, held *bool) { b.w.BufferOf(name).Hold(held) }

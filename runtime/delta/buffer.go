package delta

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Buffer reaches runs of one buffer's elements by their wire bytes. No run is empty.
type Buffer struct {
	buffer *store.Buffer
	// epoch is that of the last call of Changes.
	epoch uint64
}

// NewBuffer returns the buffer with a qualified name. To its first Changes every element is new.
func NewBuffer(w *ecs.World, name string) Buffer {
	return Buffer{buffer: (*store.World)(w).BufferOf(name)}
}

// Len returns the number of elements.
func (b *Buffer) Len() int { return b.buffer.Len() }

// Changes calls found with each run of elements that may have been written since the last call. It
// follows a [Scan.Changes], which finds the writes through slices. found must not change the world.
func (b *Buffer) Changes(found func(lo, hi int)) { b.epoch = b.buffer.Changes(b.epoch, found) }

// Append appends elements [lo, hi).
func (b *Buffer) Append(wire []byte, lo, hi int) []byte { return b.buffer.Append(wire, lo, hi) }

// Take consumes n elements and returns their bytes. It fails r unless a snapshot could hold them.
func (b *Buffer) Take(r *blit.Reader, n int) []byte { return b.buffer.Take(r, n) }

// Set overwrites elements [lo, hi) with what Take returned for all of them, or with fill for one, which is repeated.
func (b *Buffer) Set(lo, hi int, wire []byte, fill bool) { b.buffer.Set(lo, hi, wire, fill) }

// Resize gives any new elements their default. Like a restore, it ends the world's slices and resets its resources.
func (b *Buffer) Resize(n int) { b.buffer.Resize(n) }

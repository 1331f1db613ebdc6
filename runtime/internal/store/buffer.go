package store

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Buffer tracks the writes to one buffer. A write of one cell stamps its block. A writable slice
// could have written anywhere, so the buffer is then compared with a shadow: a copy of it as it was.
type Buffer struct {
	// Written says that a system has taken the writable slice.
	Written bool

	values Array
	w      *World
	tracked
	hashed uint64
	// held says whether the game has taken the world's slice, which it may keep. It is nil without generated code.
	held *bool
	// keepers are those of the world's that are for this buffer.
	keepers []func()
	// shadow is empty until a slice was taken. shadowed is the last epoch whose stamped writes it has.
	shadow   []byte
	shadowed uint64
	// patrol is the next piece to compare while no slice is out.
	patrol int
}

// BufferOf returns the named buffer's tracking.
func (w *World) BufferOf(name string) *Buffer {
	return &w.buffers[w.layout.schema.Lookup(name).Buffer.Index]
}

// WroteCell stamps the block of one element.
func (b *Buffer) WroteCell(i int) { b.stamps.SetValue(i, b.w.epoch) }

func (b *Buffer) column() column { return column{b.values.data, b.values.codec.size} }

// array returns the values of a buffer or an asset.
func (w *World) array(name string) *Array {
	d := w.layout.schema.Lookup(name)
	if d.Class == desc.ClassAsset {
		return &w.assetData[d.Buffer.Index]
	}
	return &w.buffers[d.Buffer.Index].values
}

// Keep makes *slice a buffer or an asset, now and whenever the state is replaced.
func Keep[T any](w *World, name string, slice *[]T) {
	array := w.array(name)
	keep := func() {
		*slice = Values[T](array)
		if borrow.Checked {
			*slice = LendSlice(w.lender, borrow.UntilRestore, *slice, w.layout.schema.Lookup(name).Class == desc.ClassBuffer)
		}
	}
	w.keepers = append(w.keepers, keep)
	if w.layout.schema.Lookup(name).Class == desc.ClassBuffer {
		b := w.BufferOf(name)
		b.keepers = append(b.keepers, keep)
	}
	keep()
}

// RefitBuffer makes a buffer as it is in a new world, if it has another length. A system
// that writes the buffer may call it, and must then leave the use of it to later ones.
func (w *World) RefitBuffer(name string) {
	b, n := w.BufferOf(name), w.BufferLength(w.layout.schema.Lookup(name).Buffer)
	if b.values.len == n {
		return
	}
	b.reset(n)
	b.release()
	for _, keep := range b.keepers {
		keep()
	}
}

func (b *Buffer) reset(n int) {
	b.values.resize(n)
	b.values.fillDefault()
	b.stamps.SetAll(b.w.epoch)
}

// Hold has the buffer count as written for as long as *held is true, and clears that when the world's slices expire.
func (b *Buffer) Hold(held *bool) { b.held = held }

func (b *Buffer) release() {
	if b.held != nil {
		*b.held = false
	}
}

// ReleaseBuffers takes it that the game writes through none of the slices that the world has given it.
func (w *World) ReleaseBuffers() {
	for i := range w.buffers {
		w.buffers[i].release()
	}
}

// hasShadow reports whether any buffer has one. A copy must then stamp the source's writes
// as it takes them, since a later comparison cannot find those that were undone meanwhile.
func (w *World) hasShadow() bool {
	for i := range w.buffers {
		if len(w.buffers[i].shadow) > 0 {
			return true
		}
	}
	return false
}

// collect stamps what was written through slices. While none is out it still compares one
// piece, so that a write through an expired slice reaches the checksum in the end.
func (b *Buffer) collect() {
	n, w := b.values.len, b.w
	b.stamps.Reserve(n)
	whole := b.Written || b.held != nil && *b.held
	b.Written = false
	piece := track.PieceLen(b.values.codec.size)
	switch {
	case b.updateShadow() && whole:
		for lo := 0; lo < n; lo += piece {
			b.compare(lo, min(lo+piece, n))
		}
	case len(b.shadow) > 0:
		if b.patrol >= n {
			b.patrol = 0
		}
		b.compare(b.patrol, min(b.patrol+piece, n))
		b.patrol += piece
	case whole:
		b.shadow, b.shadowed = append(b.shadow, b.values.bytes()...), w.epoch
		b.stamps.SetAll(w.epoch)
	}
}

// updateShadow gives the shadow the stamped writes, just before an epoch ends. It reports whether there is one.
func (b *Buffer) updateShadow() bool {
	if len(b.shadow) == 0 || len(b.shadow) != len(b.values.bytes()) {
		b.shadow = b.shadow[:0]
		return false
	}
	b.shadowColumn().copyBlocks(b.column(), writtenAfter(&b.w.rowSet, b.values.len, 0, &b.stamps, b.shadowed), false)
	b.shadowed = b.w.epoch
	return true
}

func (b *Buffer) shadowColumn() column { return column{addressOf(b.shadow), b.values.codec.size} }

// compare stamps the blocks of elements [lo, hi) that differ from the shadow, and updates it.
func (b *Buffer) compare(lo, hi int) {
	now, shadow := b.column(), b.shadowColumn()
	if now.equal(shadow, lo, hi-lo) {
		return
	}
	for ; lo < hi; lo += track.Block {
		if n := min(track.Block, hi-lo); !now.equal(shadow, lo, n) {
			copy(shadow.rows(lo, n), now.rows(lo, n))
			b.WroteCell(lo)
		}
	}
}

// buffersKind is the buffers.
type buffersKind struct{}

func (buffersKind) reset(w *World) {
	for i, d := range w.layout.schema.Buffers {
		n := w.BufferLength(d)
		if w.config.Bare {
			n = 0
		}
		if n < 0 || n > d.MaxLength() {
			panic(fmt.Sprintf("ecs: buffer %s cannot have length %d: give one from 0 to %d", d.Name, n, d.MaxLength()))
		}
		w.buffers[i].reset(n)
	}
}

func (buffersKind) copy(w, src *World, since equalAt) {
	for i := range w.buffers {
		b, from := &w.buffers[i], &src.buffers[i]
		had := b.values.len
		b.values.resize(from.values.len)
		toCopy(&w.rowSet, had, b.values.len, 0, &b.stamps, &from.stamps, since)
		b.column().copyBlocks(from.column(), &w.rowSet, false)
		b.stamps.SetEach(&w.rowSet, w.epoch)
	}
}

func (buffersKind) save(w *World, tape *track.Tape, after uint64) {
	for i := range w.buffers {
		b := &w.buffers[i]
		set := writtenAfter(&w.rowSet, b.values.len, 0, &b.stamps, after)
		tape.WriteInt(b.values.len)
		tape.WriteSet(set)
		b.column().saveBlocks(tape, set, false)
	}
}

func (buffersKind) load(w *World, r *track.Reader, _ *World) {
	for i := range w.buffers {
		b := &w.buffers[i]
		b.values.resize(r.Int())
		set := readSet(&w.rowSet, r, b.values.len, 0)
		b.column().loadBlocks(r, set)
		b.stamps.SetEach(set, w.epoch)
	}
}

func (buffersKind) encode(w *World, e *encoder) {
	for i := range w.buffers {
		b := &w.buffers[i]
		if !e.digest {
			e.array(&b.values)
			continue
		}
		e.count(b.values.len)
		e.pieces(&b.digest, writtenAfter(&w.rowSet, b.values.len, 0, &b.stamps, b.hashed), b.values.codec, b.column(), 0)
		b.hashed = w.synced
	}
}

func (buffersKind) decode(w *World, r *blit.Reader) {
	for i := range w.buffers {
		w.buffers[i].values.decode(r, int(r.Uint32()))
		w.buffers[i].stamps.SetAll(w.epoch)
	}
}

func (buffersKind) measure(w *World, m *Memory) {
	for i := range w.buffers {
		m.Values.addArray(&w.buffers[i].values)
	}
}

// BufferLength returns the length that a buffer has when the world is made.
func (w *World) BufferLength(b *desc.Buffer) int {
	if n, ok := w.config.Lengths[b.Name]; ok {
		return n
	}
	return b.Length
}

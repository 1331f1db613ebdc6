package store

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// This file reaches runs of a buffer's elements by their wire bytes, for state sync.

// Len returns the number of elements.
func (b *Buffer) Len() int { return b.values.len }

// Changes calls found with each run of elements whose blocks were stamped after an epoch. It
// returns the last epoch that the world has ended, and ends none itself.
func (b *Buffer) Changes(after uint64, found func(lo, hi int)) uint64 {
	written := writtenAfter(&b.w.rowSet, b.values.len, 0, &b.stamps, after)
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		found(lo, hi)
	}
	return b.w.synced
}

// Append appends the wire bytes of elements [lo, hi), of which there is at least one.
func (b *Buffer) Append(wire []byte, lo, hi int) []byte {
	return b.values.codec.encode(wire, b.values.at(lo), hi-lo)
}

// Take consumes n elements and returns their bytes. It fails r unless a snapshot could hold them.
func (b *Buffer) Take(r *blit.Reader, n int) []byte { return b.values.codec.take(r, n) }

// Set overwrites elements [lo, hi) with bytes that Take has accepted: those of all of them, or with
// fill those of one, which is repeated.
func (b *Buffer) Set(lo, hi int, wire []byte, fill bool) {
	a := &b.values
	if fill {
		a.codec.decodeValid(a.at(lo), wire)
		memory.Repeat(a.bytes()[lo*a.codec.size:hi*a.codec.size], a.codec.size)
	} else {
		r := blit.NewReader(wire)
		a.codec.decode(&r, a.at(lo), hi-lo)
	}
	b.stamps.Reserve(a.len)
	b.stamps.Set(lo/track.Block, track.Blocks(hi), b.w.epoch)
}

// Resize gives any new elements their default. Like a restore, it ends the world's slices and resets its resources.
func (b *Buffer) Resize(n int) {
	b.w.MustBeIdle("Update")
	had := b.values.len
	b.values.resize(n)
	if n > had {
		b.Set(had, n, b.values.codec.typ.AppendDefault(nil), true)
	}
	b.stamps.SetAll(b.w.epoch)
	b.w.replaced()
}

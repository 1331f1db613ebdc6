package store

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// An encoder writes the state. For a checksum it writes each run of values as its hash.
type encoder struct {
	b      []byte
	digest bool
}

func (e *encoder) count(n int) { e.b = blit.AppendUint32(e.b, uint32(n)) }

// hash reads flat values in place rather than copying them.
func (e *encoder) hash(c *codec, p unsafe.Pointer, n int) uint64 {
	if c.flat {
		return xxh3.Hash(bytesAt(p, n*c.size))
	}
	start := len(e.b)
	wire := c.encode(e.b, p, n)
	e.b = wire[:start]
	return xxh3.Hash(wire[start:])
}

func (e *encoder) values(c *codec, p unsafe.Pointer, n int) {
	if !e.digest {
		e.b = c.encode(e.b, p, n)
		return
	}
	sum := e.hash(c, p, n)
	e.b = blit.AppendUint64(e.b, sum)
}

func (e *encoder) array(a *Array) {
	e.count(a.len)
	e.values(a.codec, a.data, a.len)
}

// pieces writes the digest of a column or buffer, which has room for so many values.
func (e *encoder) pieces(d *track.Digest, changed *track.Set, c *codec, values column, room int) {
	sum := d.Update(changed, track.PieceLen(c.typ.MaxWire), room, func(lo, hi int) uint64 { return e.hash(c, values.at(lo), hi-lo) })
	e.b = blit.AppendUint64(e.b, sum)
}

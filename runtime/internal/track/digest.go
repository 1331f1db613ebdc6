package track

import (
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// A Digest is the hash of a run of values, as docs/formats.md specifies it: the sum of a term
// for each piece of the run. It keeps the terms, and computes only those that are out of date.
type Digest struct {
	terms []uint64
	sum   uint64
	// n is the number of values that the terms cover.
	n int
}

// PieceLen returns how many values of a size make a piece: a power of two of blocks, and where
// they fit, 4 KiB at most. xxh3 needs about as much to reach its speed.
func PieceLen(size int) int { return max(1<<bits.Len(uint(4096/max(size, 1)))/2, Block) }

// Update returns the digest of a run, of which changed has the blocks that were written since the
// last call. hash returns the xxh3 hash of values [lo, hi). The run may grow to room values.
func (d *Digest) Update(changed *Set, piece, room int, hash func(lo, hi int) uint64) uint64 {
	n := changed.n
	if n != d.n {
		d.resize((n+piece-1)/piece, room/piece+1)
		changed.Add(max(min(n, d.n)-1, 0), n)
		d.n = n
	}
	if n == 0 {
		return xxh3.Hash(nil)
	}
	next := 0
	for lo, hi := changed.Run(0); lo < hi; lo, hi = changed.Run(hi) {
		for next = max(next, lo/piece); next*piece < hi; next++ {
			term := termOf(next, hash(next*piece, min((next+1)*piece, n)))
			d.sum, d.terms[next] = d.sum+term-d.terms[next], term
		}
	}
	return d.sum
}

// termOf mixes a piece's place into its hash. The first keeps its own, so a short run costs one hash.
func termOf(place int, hash uint64) uint64 {
	if place == 0 {
		return hash
	}
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], uint64(place))
	binary.LittleEndian.PutUint64(both[8:], hash)
	return xxh3.Hash(both[:])
}

// resize keeps the terms beyond the length zero.
func (d *Digest) resize(pieces, room int) {
	for i := pieces; i < len(d.terms); i++ {
		d.sum, d.terms[i] = d.sum-d.terms[i], 0
	}
	if pieces > cap(d.terms) {
		d.terms = append(make([]uint64, 0, max(pieces, room)), d.terms...)
	}
	d.terms = d.terms[:pieces]
}

package track

import (
	"math/bits"
	"slices"
)

// A Set holds some of the blocks of a run of values. The zero value is the empty set of no values.
type Set struct {
	// words has a bit for each block, or is empty if the set is. Bits beyond the last block mean nothing.
	words []uint64
	n     int
}

func wordsFor(n int) int { return (Blocks(n) + 63) / 64 }

// Reset empties the set, for a run of n values that may grow to room.
func (s *Set) Reset(n, room int) { s.words, s.n = slices.Grow(s.words[:0], wordsFor(max(n, room))), n }

// CopyFrom makes s equal to src.
func (s *Set) CopyFrom(src *Set) {
	s.words, s.n = append(slices.Grow(s.words[:0], cap(src.words)), src.words...), src.n
}

// Empty reports whether nothing was added.
func (s *Set) Empty() bool { return len(s.words) == 0 }

func (s *Set) open() {
	if len(s.words) == 0 {
		s.words = s.words[:wordsFor(s.n)]
		clear(s.words)
	}
}

// Add adds the blocks of values [lo, hi).
func (s *Set) Add(lo, hi int) {
	if hi = min(hi, s.n); lo >= hi {
		return
	}
	s.open()
	for b, end := lo/Block, Blocks(hi); b < end; b = b | 63 + 1 {
		s.words[b/64] |= ^uint64(0) >> (64 - min(end-b, 64)) << (b % 64)
	}
}

// AddWritten adds the blocks that were written after an epoch.
func (s *Set) AddWritten(stamps *Stamps, after uint64) {
	if stamps.After(after) {
		s.addWritten(stamps, after)
	}
}

func (s *Set) addWritten(stamps *Stamps, after uint64) {
	if stamps.all > after || after == 0 {
		s.Add(0, s.n)
		return
	}
	s.open()
	for g, latest := range stamps.groups[:min(len(stamps.groups), (Blocks(s.n)+group-1)/group)] {
		if latest <= after {
			continue
		}
		var found uint64
		for i, stamp := range (*[group]uint64)(stamps.blocks[g*group:]) {
			found |= (after - stamp) >> 63 << i
		}
		s.words[g*group/64] |= found << (g * group % 64)
	}
}

// Run returns the first values [lo, hi), from a value on, whose blocks are all in the set. It is
// empty at the end. from is 0, or the end of a run.
func (s *Set) Run(from int) (lo, hi int) {
	first := s.next(Blocks(from), 0)
	if first*Block >= s.n || first >= 64*len(s.words) {
		return s.n, s.n
	}
	return first * Block, min(s.next(first, ^uint64(0))*Block, s.n)
}

// next returns the first block from b on whose bit differs from those of flip, or the end of the words.
func (s *Set) next(b int, flip uint64) int {
	for ; b/64 < len(s.words); b = b | 63 + 1 {
		if rest := (s.words[b/64] ^ flip) >> (b % 64); rest != 0 {
			return b + bits.TrailingZeros64(rest)
		}
	}
	return b
}

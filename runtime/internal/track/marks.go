package track

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Mark says what was written in a block: 0 for nothing, or else bits that its owner defines.
type Mark uint32

// Marks has a Mark for each block. They are as cheap to set as anything can be.
type Marks []Mark

// Resized returns marks for n values, with those that m has.
func (m Marks) Resized(n int) Marks {
	if more := Blocks(n) - len(m); more > 0 {
		return append(m, make(Marks, more)...)
	}
	return m
}

// Set marks the block of value i, which m must cover. It is on the path of every spawn, and so checks no bounds.
func (m Marks) Set(i uint32) {
	*(*Mark)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m)), i>>desc.BlockShift*4)) = 1
}

// Add adds bits to the marks of values [lo, hi).
func (m Marks) Add(lo, hi int, bits Mark) {
	if lo == hi {
		return
	}
	blocks := m[lo/Block : Blocks(hi)]
	for i := range blocks {
		blocks[i] |= bits
	}
}

// Run returns the first blocks [lo, hi), from a block on, that have one mark other than 0. It is empty at the end.
func (m Marks) Run(from int) (lo, hi int) {
	const stride = 16
	for lo = from; lo+stride <= len(m); lo += stride {
		// Most marks are 0, and this reads a cache line of them in a few cycles.
		w := (*[stride / 2]uint64)(unsafe.Pointer(&m[lo]))
		if w[0]|w[1]|w[2]|w[3]|w[4]|w[5]|w[6]|w[7] != 0 {
			break
		}
	}
	for lo < len(m) && m[lo] == 0 {
		lo++
	}
	for hi = lo; hi < len(m) && m[hi] == m[lo]; {
		hi++
	}
	return lo, hi
}

// Stamp clears the marks of the first n values, and stamps their blocks instead.
func (m Marks) Stamp(s *Stamps, n int, epoch uint64) {
	m = m[:Blocks(n)]
	for lo, hi := m.Run(0); lo < hi; lo, hi = m.Run(hi) {
		s.Set(lo, hi, epoch)
		clear(m[lo:hi])
	}
}

// Package memory allocates, fills and copies plain memory in the ways that suit large arrays.
package memory

import (
	"slices"
	"unsafe"
)

const hugePage = 2 << 20

// Allocate returns zeroed memory that is 8-aligned and that the collector does not scan.
func Allocate(size int) unsafe.Pointer {
	block := make([]uint64, max((size+7)/8, 1))
	PreferHugePages(block)
	return unsafe.Pointer(&block[0])
}

// PreferHugePages asks for huge pages for a slice that was just made, if it is large, until it is freed.
func PreferHugePages[T any](s []T) {
	if size := len(s) * int(unsafe.Sizeof(s[0])); size >= 2*hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
}

// Grow is slices.Grow for arrays that are read at random, and hold no pointers. A large
// one begins on a huge page and fills its last, at the cost of up to two more.
func Grow[T any](s []T, n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n <= cap(s)-len(s) || (len(s)+n)*size < hugePage/2 {
		return slices.Grow(s, n)
	}
	length := (max(len(s)+n, cap(s)+cap(s)/4)*size + hugePage - 1) &^ (hugePage - 1)
	block := Allocate(length + hugePage)
	start := unsafe.Add(block, -uintptr(block)%hugePage)
	return append(unsafe.Slice((*T)(start), length/size)[:0], s...)
}

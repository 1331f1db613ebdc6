package store

import (
	"slices"
	"unsafe"
)

const hugePage = 2 << 20

// Grow is slices.Grow for arrays that are read at random, and hold no pointers. A large
// one begins on a huge page and fills its last, at the cost of up to two more.
func Grow[T any](s []T, n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n <= cap(s)-len(s) || (len(s)+n)*size < hugePage/2 {
		return slices.Grow(s, n)
	}
	length := alignUp(max(len(s)+n, cap(s)+cap(s)/4)*size, hugePage)
	block := allocate(length + hugePage)
	start := unsafe.Add(block, -uintptr(block)%hugePage)
	return append(unsafe.Slice((*T)(start), length/size)[:0], s...)
}

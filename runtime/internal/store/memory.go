package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

func addressOf(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

func entityAt(p unsafe.Pointer) *Entity { return (*Entity)(p) }

// copyValue avoids a call for the two sizes that most columns have.
func copyValue(dst, src unsafe.Pointer, size int) {
	switch size {
	case 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	default:
		copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
	}
}

// streamedFill is a write that would push more from the caches than it could leave there.
const streamedFill = 16 << 20

func alignUp(n, align int) int { return (n + align - 1) / align * align }

// resized returns s with length n and unspecified content. If it must grow, it
// takes at least the given capacity.
func resized[T any](s []T, n, capacity int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, capacity))
	}
	return s[:n]
}

// An Array is a run of values of one type: a singleton, buffer, asset or queue.
type Array struct {
	data     unsafe.Pointer
	len, cap int
	codec    *codec
}

// Values returns the array as a slice of its Go type.
func Values[T any](a *Array) []T { return unsafe.Slice((*T)(a.data), a.len) }

func newArray(c *codec, n int) Array {
	a := Array{codec: c}
	a.resize(n)
	a.fillDefault()
	return a
}

func (a *Array) at(i int) unsafe.Pointer { return unsafe.Add(a.data, i*a.codec.size) }

func (a *Array) bytes() []byte { return bytesAt(a.data, a.len*a.codec.size) }

// resize keeps the values that fit. Slices taken earlier stay readable.
func (a *Array) resize(n int) {
	if n > a.cap {
		old := a.bytes()
		a.cap = max(n, 2*a.cap)
		a.data = allocateLendable(a.cap * a.codec.size)
		copy(bytesAt(a.data, len(old)), old)
	}
	a.len = n
}

// push appends a value with unspecified content and returns it.
func (a *Array) push() unsafe.Pointer {
	if a.len == a.cap {
		a.grow(1)
	}
	a.len++
	return a.at(a.len - 1)
}

func (a *Array) pushAll(src *Array) {
	if src.len == 0 {
		return
	}
	if a.len+src.len > a.cap {
		a.grow(src.len)
	}
	copy(bytesAt(a.at(a.len), src.len*a.codec.size), src.bytes())
	a.len += src.len
}

// grow makes room for n more values, and for a few dozen at first.
func (a *Array) grow(n int) {
	length := a.len
	a.resize(max(length+n, min(64, 4096/max(a.codec.size, 1))))
	a.len = length
}

func (a *Array) dropFirst(n int) {
	b := a.bytes()
	copy(b, b[n*a.codec.size:])
	a.len -= n
}

func (a *Array) fillDefault() {
	if a.len > 0 {
		a.codec.decodeValid(a.data, a.codec.typ.AppendDefault(nil))
		memory.Repeat(a.bytes(), a.codec.size)
	}
}

package support

import (
	"math"
	"unsafe"
)

type kernelSigned interface {
	~int8 | ~int16 | ~int32 | ~int64
}

type kernelInteger interface {
	kernelSigned | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// KernelSingleton returns pointer number index of the array that cols points at.
func KernelSingleton[T any](cols unsafe.Pointer, index int) *T {
	return *(**T)(unsafe.Add(cols, uintptr(index)*unsafe.Sizeof(cols)))
}

// KernelColumn returns rows [lo, lo+rows) of the column that is pointer number
// index of the array that cols points at. rows must be positive.
func KernelColumn[T any](cols unsafe.Pointer, index, lo, rows int) []T {
	first := *(**T)(unsafe.Add(cols, uintptr(index)*unsafe.Sizeof(cols)))
	return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(first), uintptr(lo)*unsafe.Sizeof(*first))), rows)
}

// LaneMask returns a bool as vector code holds it: all ones, or zero.
func LaneMask(b bool) int32 {
	if b {
		return -1
	}
	return 0
}

// Quotient returns a / b, or 0 if b is 0.
func Quotient[I kernelInteger](a, b I) I {
	if b == 0 {
		return 0
	}
	return a / b
}

// Remainder returns a % b, or 0 if b is 0.
func Remainder[I kernelInteger](a, b I) I {
	if b == 0 {
		return 0
	}
	return a % b
}

// AbsInt returns the magnitude of x. The most negative value wraps to itself.
func AbsInt[I kernelSigned](x I) I { return max(x, -x) }

// Abs32 clears the sign of x.
func Abs32(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// Abs64 clears the sign of x.
func Abs64(x float64) float64 { return math.Abs(x) }

// Floor rounds x down, which is exact on every CPU.
func Floor[F float32 | float64](x F) F { return F(math.Floor(float64(x))) }

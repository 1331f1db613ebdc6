package support

import (
	"math"
	"slices"
	"testing"
	"unsafe"
)

func TestKernelColumnIsTheRowsAskedFor(t *testing.T) {
	score, column := int32(7), []uint16{10, 11, 12, 13}
	pointers := []unsafe.Pointer{unsafe.Pointer(&score), unsafe.Pointer(&column[0])}
	cols := unsafe.Pointer(&pointers[0])
	if got := KernelColumn[uint16](cols, 1, 1, 3); !slices.Equal(got, column[1:]) {
		t.Errorf("rows 1 to 3 are %v", got)
	}
	if KernelSingleton[int32](cols, 0) != &score {
		t.Error("the singleton is at another address")
	}
}

func TestKernelIntegerArithmeticNeverPanics(t *testing.T) {
	got := []int8{
		Quotient[int8](-7, 2), Quotient[int8](7, 0), Quotient[int8](math.MinInt8, -1),
		Remainder[int8](-7, 2), Remainder[int8](7, 0), AbsInt[int8](-7), AbsInt[int8](math.MinInt8),
	}
	if want := []int8{-3, 0, math.MinInt8, -1, 0, 7, math.MinInt8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

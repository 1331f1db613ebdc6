package sample

import (
	"testing"
	"unsafe"
)

func TestAKernelRunsEachRowOfALargeRangeOnce(t *testing.T) {
	const rows, lo, hi = 100_000, 3, 99_990
	var columns [7][]float64
	var cols [len(columns)]unsafe.Pointer
	for i := range columns {
		columns[i] = make([]float64, rows)
		cols[i] = unsafe.Pointer(&columns[i][0])
	}
	x, speed := columns[2], columns[5]
	for row := range speed {
		speed[row] = float64(1 + row)
	}
	moveKernel(unsafe.Pointer(&cols), lo, hi, 0, 0)
	for row := range x {
		want := 0.0
		if row >= lo && row < hi {
			want = speed[row]
		}
		if x[row] != want {
			t.Fatalf("row %d moved by %v, want %v", row, x[row], want)
		}
	}
}

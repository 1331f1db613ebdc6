package memory

import (
	"slices"
	"testing"
	"unsafe"
)

func TestGrowKeepsTheValuesAndAlignsLargeArrays(t *testing.T) {
	var got, want [][3]uint32
	for _, n := range []int{0, 10, 50_000, 50_000, 1, 400_000} {
		got = Grow(got, n)
		first := unsafe.SliceData(got)
		for i := range uint32(n) {
			got, want = append(got, [3]uint32{i, 1, ^i}), append(want, [3]uint32{i, 1, ^i})
		}
		if !slices.Equal(got, want) || unsafe.SliceData(got) != first {
			t.Fatalf("after %d more: the values differ, or there was no room for them", n)
		}
	}
	if at := uintptr(unsafe.Pointer(&got[0])); at%hugePage != 0 {
		t.Errorf("%d values begin at %#x", len(got), at)
	}
}

package memory

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// eachWindow has write and model change the same part of equal random bytes, at every alignment.
func eachWindow(t *testing.T, lengths []int, write, model func(b []byte)) {
	t.Helper()
	start := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(start)
	for offset := range 65 {
		for _, n := range lengths {
			got, want := bytes.Clone(start), bytes.Clone(start)
			write(got[offset : offset+n])
			model(want[offset : offset+n])
			if !bytes.Equal(got, want) {
				t.Fatalf("wrong bytes for %d at offset %d", n, offset)
			}
		}
	}
}

func TestStreamingCopiesExactlyItsBytes(t *testing.T) {
	src := make([]byte, 1000)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(src)
	eachWindow(t, []int{0, 1, 63, 64, 65, 127, 128, 1000}, func(b []byte) { Stream(b, src[:len(b)]) }, func(b []byte) { copy(b, src) })
}

func TestRepeatingFillsExactlyItsBytes(t *testing.T) {
	for _, size := range []int{1, 2, 4, 8, 12, 16, 64, 72} {
		for _, fill := range []func([]byte, int){Repeat, StreamRepeat} {
			eachWindow(t, []int{size, 5 * size, 300 / size * size, 4000 / size * size}, func(b []byte) { fill(b, size) }, func(b []byte) {
				for i := range b {
					b[i] = b[i%size]
				}
			})
		}
	}
}

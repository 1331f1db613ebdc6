//go:build !purego

package memory

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/cpu"
)

const cacheLine = 64

// Stream is copy for bytes that will not be read soon. It writes past the caches,
// which spares reading dst and leaves src in them. The two have one length, and do not overlap.
func Stream(dst, src []byte) {
	head, body := wholeLines(dst)
	if body == 0 || !cpu.AVX2 {
		copy(dst, src)
		return
	}
	copy(dst[:head], src)
	streamLines(&dst[head], &src[head:][:body][0], body, cacheLine)
	copy(dst[head+body:], src[head+body:])
}

// StreamRepeat is Repeat in the manner of Stream.
func StreamRepeat(b []byte, size int) {
	head, body := wholeLines(b)
	if cacheLine%size != 0 || body < 4*cacheLine || !cpu.AVX2 {
		Repeat(b, size)
		return
	}
	// A size that divides a line makes every line the same as the first whole one.
	next, end := head+cacheLine, head+body
	Repeat(b[:next], size)
	streamLines(&b[next], &b[head], end-next, 0)
	copy(b[end:], b[head:next])
}

// wholeLines returns how many bytes of b come before its first whole cache line, and how many are in whole lines.
func wholeLines(b []byte) (head, body int) {
	head = min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(b)))%cacheLine), len(b))
	return head, (len(b) - head) &^ (cacheLine - 1)
}

// streamLines writes n bytes, a positive multiple of a line, to an aligned dst. src advances by stride for each line.
//
//go:noescape
func streamLines(dst, src *byte, n, stride int)

package store

import (
	"syscall"
	"unsafe"
)

// adviseHuge asks for huge pages for a large block, before it is first written. With small
// ones, a tick of a million projectiles spends a tenth of its time on translating addresses.
func adviseHuge(b []byte) {
	if len(b) < 2*hugePage {
		return
	}
	b = b[-uintptr(unsafe.Pointer(&b[0]))%hugePage:]
	_ = syscall.Madvise(b[:len(b)&^(hugePage-1)], syscall.MADV_HUGEPAGE) // a kernel may refuse, which costs only speed
}

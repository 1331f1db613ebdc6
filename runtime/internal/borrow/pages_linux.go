//go:build ecsdebug && (amd64 || arm64)

package borrow

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

func must(err error) {
	if err != nil {
		panic(fmt.Sprintf("ecs: the build with ecsdebug cannot map memory (%v): test a smaller world, or raise vm.max_map_count", err))
	}
}

func (p pages) mapAnew(protection, flags int) unsafe.Pointer {
	start, err := unix.MmapPtr(-1, 0, p.start, uintptr(p.size), protection, flags|unix.MAP_ANONYMOUS)
	must(err)
	return start
}

func newAddresses(size int) pages {
	return pages{pages{size: size}.mapAnew(unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_NORESERVE), size}
}

func (p pages) share() { p.mapAnew(unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_FIXED) }

func (p pages) unshare() { p.mapAnew(unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED) }

func (p pages) revoke() {
	p.mapAnew(unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_NORESERVE|unix.MAP_FIXED)
}

// alias maps the shared pages at source here too, which is what mremap does with an old size of 0.
func (p pages) alias(source unsafe.Pointer) {
	_, err := unix.MremapPtr(source, 0, p.start, uintptr(p.size), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	must(err)
}

func (p pages) protect(a access) {
	protection := unix.PROT_READ
	if a == readWrite {
		protection |= unix.PROT_WRITE
	}
	must(unix.Mprotect(unsafe.Slice((*byte)(p.start), p.size), protection))
}

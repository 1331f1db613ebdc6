package borrow

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"
)

var pageSize = os.Getpagesize()

func wholePages(size int) int { return (max(size, 1) + pageSize - 1) / pageSize * pageSize }

// pages is a run of whole pages.
type pages struct {
	start unsafe.Pointer
	size  int
}

type access uint8

const (
	readOnly access = iota
	readWrite
)

// A region is address space for the loans of one term and access, so that the address of a fault tells both.
type region struct {
	pages
	used     int
	term     Term
	writable bool
}

var regions struct {
	sync.Mutex
	all []*region
}

// reserve returns addresses without access that no loan has had.
func reserve(term Term, writable bool, size int) pages {
	const regionSize = 1 << 30
	size = wholePages(size)
	regions.Lock()
	defer regions.Unlock()
	var r *region
	for _, latest := range slices.Backward(regions.all) {
		if latest.term == term && latest.writable == writable {
			r = latest
			break
		}
	}
	if r == nil || size > r.size-r.used {
		r = &region{pages: newAddresses(max(size, regionSize)), term: term, writable: writable}
		regions.all = append(regions.all, r)
	}
	r.used += size
	return pages{unsafe.Add(r.start, r.used-size), size}
}

// regionOf returns nil for an address that was never part of a loan.
func regionOf(address uintptr) *region {
	regions.Lock()
	defer regions.Unlock()
	for _, r := range regions.all {
		if address-uintptr(r.start) < uintptr(r.used) {
			return r
		}
	}
	return nil
}

// revokeAll makes one system call for each run of neighbours.
func revokeAll(loans []pages) {
	slices.SortFunc(loans, func(a, b pages) int { return cmp.Compare(uintptr(a.start), uintptr(b.start)) })
	run := loans[0]
	for _, next := range loans[1:] {
		if uintptr(run.start)+uintptr(run.size) == uintptr(next.start) {
			run.size += next.size
			continue
		}
		run.revoke()
		run = next
	}
	run.revoke()
}

var blocks atomic.Int64

// Allocate returns zeroed memory that [Loans.Alias] can map again. It lies inside a Go
// array, so the collector frees it when it would free any other memory of the store.
func Allocate(size int) unsafe.Pointer {
	// Linux allows a process 65,530 mappings, which garbage must not use up.
	const collectEvery = 4096
	if blocks.Add(1)%collectEvery == 0 {
		runtime.GC()
	}
	size = wholePages(size)
	array := make([]byte, size+pageSize)
	inside := func(first *byte) pages {
		p := unsafe.Pointer(first)
		return pages{unsafe.Add(p, -uintptr(p)%uintptr(pageSize)), size}
	}
	block := inside(&array[0])
	block.share()
	// A finalizer, unlike a cleanup, runs before Go can use the array's memory again.
	runtime.SetFinalizer(&array[0], func(first *byte) { inside(first).unshare() })
	return block.start
}

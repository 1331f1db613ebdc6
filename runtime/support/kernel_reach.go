package support

import (
	"bytes"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// Plan is what a kernel reaches beyond its row.
type Plan = schedule.Plan

type (
	// A Need is something that a kernel reads beyond its row.
	Need = desc.Need
	// A Site is one of a kernel's statements that has an effect.
	Site = schedule.Site
	// A SiteKind says which effect that is.
	SiteKind = schedule.SiteKind
	// A Reduction gathers a value from each row into a singleton's field.
	Reduction = schedule.Reduction
)

// The kinds of Site.
const (
	SiteEmit          = schedule.SiteEmit
	SiteSpawn         = schedule.SiteSpawn
	SiteSpawnTemplate = schedule.SiteSpawnTemplate
	SiteDespawn       = schedule.SiteDespawn
	SiteAdd           = schedule.SiteAdd
	SiteRemove        = schedule.SiteRemove
	SiteToggle        = schedule.SiteToggle
	SiteUpdate        = schedule.SiteUpdate
)

// Reaching gives a kernel's runner its plan.
func (r Runner) Reaching(p *Plan) Runner {
	r.r.Plan = p
	return r
}

// KernelPointer returns pointer number index of the array that cols points at.
func KernelPointer(cols unsafe.Pointer, index int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(cols, uintptr(index)*unsafe.Sizeof(cols)))
}

// KernelAt returns the i-th of a run of values.
func KernelAt[T any](values unsafe.Pointer, i uint32) *T {
	return (*T)(unsafe.Add(values, uintptr(i)*unsafe.Sizeof(*(*T)(values))))
}

// KernelEffect adds one to the queue that is pointer number queue, and returns its value to fill in.
func KernelEffect[T any](cols unsafe.Pointer, queue, site, row int, e ecs.Entity, index uint32) *T {
	return (*T)((*schedule.Queue)(KernelPointer(cols, queue)).Add(site, row, e, index, unsafe.Sizeof(*(*T)(nil))))
}

// KernelAgain returns the first of rows [lo, hi) that vector code has left to Go, or hi. It clears that row's flag.
func KernelAgain(cols unsafe.Pointer, index, lo, hi int) int {
	flags := unsafe.Slice((*byte)(KernelPointer(cols, index)), hi)
	i := bytes.IndexByte(flags[lo:], 1)
	if i < 0 {
		return hi
	}
	flags[lo+i] = 0
	return lo + i
}

// Candidates are the neighbours [Lo, Hi). In a list of them, the last has a Hi of 0.
type Candidates struct{ Lo, Hi uint32 }

// KernelCandidates returns the start of a row's list. firsts and ranges are the numbers of pointers.
func KernelCandidates(cols unsafe.Pointer, firsts, ranges, row int) *Candidates {
	first := *(*int32)(unsafe.Add(KernelPointer(cols, firsts), 4*(uint(row)/near.Group)))
	return (*Candidates)(unsafe.Add(KernelPointer(cols, ranges), 4*int(first)))
}

// Next returns what follows c in its list.
func (c *Candidates) Next() *Candidates {
	return (*Candidates)(unsafe.Add(unsafe.Pointer(c), unsafe.Sizeof(*c)))
}

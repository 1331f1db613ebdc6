package borrow

import (
	"runtime"
	"unsafe"
)

// KeptPastItsLoop is the explanation for all that [UntilLoopEnds] covers.
const KeptPastItsLoop = "ecs: a row, a chunk, a system's s or something that they returned was used after its loop or system ended: " +
	"keep the entity's handle or a copy of the values instead"

var expired = [terms]string{
	UntilLoopEnds: KeptPastItsLoop,
	UntilChange: "ecs: a view of an array, list or string field was used after a spawn, despawn, add, remove, restore or copy: " +
		"ask for it again by the entity's handle",
	UntilSpawn: "ecs: a view of a field of an entity that a loop or system spawned was used after its next spawn or its end: " +
		"ask for it again by the entity's handle",
	UntilStep: "ecs: a slice of events, or the handles of a system's batch spawn, was used after the next step, restore or copy: " +
		"keep a copy made with slices.Clone",
	UntilRestore: "ecs: the slice of a buffer or asset was used after a restore, copy or Reset: ask the world for it again",
}

const wroteReadOnly = "ecs: something wrote through an ecs.ReadOnly: list it under write in the schema, or change a copy made with slices.Clone"

// Explain returns what to do about a panic that is a fault in a loan, or else the panic's own value.
func Explain(cause any) any {
	fault, ok := cause.(interface{ Addr() uintptr })
	if !ok {
		return cause
	}
	r := regionOf(fault.Addr())
	switch {
	case r == nil:
		return cause
	case !r.writable && readable(unsafe.Add(r.start, fault.Addr()-uintptr(r.start))):
		return wroteReadOnly
	default:
		return expired[r.term]
	}
}

func readable(p unsafe.Pointer) (ok bool) {
	PanicOnFault()
	defer func() { ok = recover() == nil }()
	runtime.KeepAlive(*(*byte)(p))
	return true
}

// Rethrow is for deferring. It raises a panic again as [Explain] puts it.
func Rethrow() {
	if cause := recover(); cause != nil {
		panic(Explain(cause))
	}
}

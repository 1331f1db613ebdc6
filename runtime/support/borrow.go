package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Debug says that the program was built with the tag ecsdebug, under which a view faults
// once it has expired. Code behind it costs other builds nothing, not even inlining budget.
const Debug = borrow.Checked

func lenderOf(s *ecs.System) *store.Lender { return (*schedule.System)(s).World().Lender() }

func lendSpans(q *ecs.Query, spans []Span) []Span {
	query := (*store.Query)(q)
	return query.World().Lender().Spans(query, spans)
}

// Lend returns a generated World for one call of a system. Under [Debug] it expires with that call.
func Lend[World any](s *ecs.System, w *World) *World {
	if Debug {
		return (*World)(lenderOf(s).Copy(borrow.UntilLoopEnds, unsafe.Pointer(w), unsafe.Pointer(w), int(unsafe.Sizeof(*w)), false))
	}
	return w
}

// LendSlice is for use under [Debug]. It returns a slice of the world that expires when the system returns.
func LendSlice[S ~[]T, T any](s *ecs.System, slice S, writable bool) S {
	return store.LendSlice(lenderOf(s), borrow.UntilLoopEnds, slice, writable)
}

// LendColumns is for use under [Debug]. It returns the columns of f.Find(e) for a view of a field.
// s is nil outside systems.
func LendColumns(f *Fragment, s *ecs.System, e ecs.Entity, writable bool) unsafe.Pointer {
	return store.LendColumns(f, e, s != nil, writable)
}

package support

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Enter begins a loop over a query of the world, which Leave must end.
func Enter(q *ecs.Query) []Span {
	if Debug {
		return lendSpans(q, (*store.Query)(q).Enter())
	}
	return (*store.Query)(q).Enter()
}

// Leave ends a loop, and applies the deferred changes if it was the outermost.
func Leave(q *ecs.Query) { (*store.Query)(q).World().Leave() }

// QuerySpans returns the rows of a query of a system, which is inside a loop already.
func QuerySpans(q *ecs.Query) []Span {
	if Debug {
		return lendSpans(q, (*store.Query)(q).Spans())
	}
	return (*store.Query)(q).Spans()
}

// AddBatch adds a fragment to every entity that matches q.
func AddBatch(f *Fragment, q ecs.Selection, value unsafe.Pointer) int {
	return store.Inlined(func() int { return store.AddBatch(f, (*store.Query)(ecs.QueryOf(q)), value) })
}

// RemoveBatch removes a fragment from every entity that matches q.
func RemoveBatch(f *Fragment, q ecs.Selection) int {
	return store.Inlined(func() int { return store.RemoveBatch(f, (*store.Query)(ecs.QueryOf(q))) })
}

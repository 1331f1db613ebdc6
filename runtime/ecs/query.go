package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/store"

// A Query is the untyped part of a generated query, which embeds it.
type Query store.Query

// Count returns how many entities match. Inside a loop it counts rows, so it
// leaves out deferred changes.
func (q *Query) Count() int { return store.Count(q.selection().Spans()) }

func (q *Query) selection() *store.Query { return (*store.Query)(q) }

// A Selection is any generated query, or a system with a query of its own.
type Selection interface{ selection() *store.Query }

// selected must be inlined into the code that makes q, as must every function on the way. The compiler
// then knows q's type and calls its method directly. If not, a system, which is two words, goes to the heap.
func selected(q Selection) *store.Query {
	if q == nil {
		return nil
	}
	return q.selection()
}

// QueryOf returns the untyped query behind a selection.
func QueryOf(q Selection) *Query { return (*Query)(selected(q)) }

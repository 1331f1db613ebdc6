package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A follower is the parallel Go system that comes next after a chain. Where nothing can look
// at a table in the meantime, the chain leaves its work there to the follower's parts. They
// then find their rows in the cache, and one thread computes while another waits for memory.
type follower struct {
	*task
	// queries and lookups are the ways to a row from the end of the chain to that of the
	// follower, but for the follower's own query.
	queries []*Query
	lookups []*Fragment
	// unless is the condition of the system right after the chain, if it has one. The
	// chain leaves work only on ticks when that system is skipped, whatever it can reach.
	unless func() bool
}

// A debt is the passes that a chain has yet to make over a table.
type debt struct {
	table  *table
	passes []pass
}

// followerOf returns the follower of some kernels, or nil. No system on the way to it
// may move rows, or change a singleton that the kernels read.
func followerOf(kernels, later []task) *follower {
	f := &follower{}
	for i := range later {
		t := &later[i]
		s, d := t.system, t.system.desc
		if t.Kernel != nil || !imported(s.w.layout.schema, d) {
			return nil
		}
		if i == 0 && t.When != nil && !d.Parallel {
			f.unless = t.When
			continue
		}
		f.lookups = append(f.lookups, s.w.fragmentsNamed(slices.Concat(d.LookupRead, d.LookupWrite))...)
		if d.Parallel {
			if t.When != nil || d.Query.Watches() {
				return nil
			}
			f.task, f.queries = t, append(f.queries, s.queries[1:]...)
			return f
		}
		affected := func(k task) bool { return slices.ContainsFunc(k.system.desc.Read, d.Writes) }
		if d.SpawnAny || d.Despawn || len(d.Spawn)+len(d.Add)+len(d.Remove) > 0 || slices.ContainsFunc(kernels, affected) {
			return nil
		}
		f.queries = append(f.queries, s.queries...)
	}
	return nil
}

// imported reports whether a system is of an imported module. Its constructor takes no arguments, so the
// schema declares all that it can reach. A game's own systems may hold the world, and reach anything.
func imported(s *desc.Schema, system *desc.System) bool {
	return desc.ModuleOf(system.Name) != s.Root.Name
}

// takes reports whether this tick's passes over t can wait for the follower, which may be nil.
func (f *follower) takes(t *table) bool {
	return f != nil && t.len >= kernelRows && f.due() && (f.unless == nil || !f.unless()) && f.system.queries[0].matches(t) &&
		!slices.ContainsFunc(f.queries, func(q *Query) bool { return q.matches(t) }) &&
		!slices.ContainsFunc(f.lookups, t.has)
}

// settle makes the passes that are owed to the rows of a part.
func (w *World) settle(span Span) {
	for _, d := range w.debts {
		if d.table == span.view.table {
			w.runPasses(d.passes, span.Lo, span.Hi)
		}
	}
}

package schedule

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Seen is how much of a query's writes a cache has seen. The zero value has seen nothing.
// It stays true through restores and rollbacks, since those are writes too.
type Seen struct {
	epoch uint64
	rows  int
}

// A stamped is a query whose tables are stamped whenever its system begins, because no system's code may do that.
type stamped struct {
	query *store.Query
	epoch uint64
}

func (t *task) stamp() {
	for i, s := range t.stamped {
		t.stamped[i].epoch = t.w.Stamp(s.query.Spans())
	}
}

// Written reports whether the rows of one of the system's queries, or the fragments that it accesses, may differ from
// what was seen. It then counts them as seen, up to when the system began. It is not for parallel systems.
func (s *System) Written(q *store.Query, seen *Seen) bool {
	t := s.task
	i := slices.IndexFunc(t.stamped, func(s stamped) bool { return s.query == q })
	if i < 0 {
		i, t.stamped = len(t.stamped), append(t.stamped, stamped{query: q})
	}
	// Every new row is stamped, so the total tells of the rest.
	before, spans := *seen, q.Spans()
	*seen = Seen{t.stamped[i].epoch, store.Count(spans)}
	return before.epoch == 0 || seen.epoch == 0 || before.rows != seen.rows ||
		slices.ContainsFunc(spans, func(s store.Span) bool { return s.AccessedWrittenAfter(before.epoch) })
}

package schedule

import (
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/pool"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A System is what one call of a system's function runs with: the whole system, or one
// part of a parallel one. It has no exported field, so package ecs can define its own type on it.
type System struct {
	w       *store.World
	spans   []store.Span
	task    *task
	streams streams
	// used is that of the task's access.
	used *store.Undeclared
	// handles is the stack of its loops over relations.
	handles []store.Entity

	// A part has one span, and queues its effects until all parts are done.
	span    [1]store.Span
	effects store.Effects
}

// mustBeRunning catches, in a debug build, a use of s after its system has returned.
func (s *System) mustBeRunning() { s.w.Lender().MustBeRunning(s.task.desc) }

// World returns the world that it runs on.
func (s *System) World() *store.World {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return s.w
}

// Access returns the system's queries, events and removals.
func (s *System) Access() *store.Access {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return s.task.access
}

// Near returns the system's i-th search for neighbours.
func (s *System) Near(i int) *near.Search {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return s.task.near[i]
}

// Undeclared returns the notes of what the system has used without declaring it.
func (s *System) Undeclared() *store.Undeclared { return s.used }

// Effects returns the queue of a part of a parallel system.
func (s *System) Effects() *store.Effects {
	if borrow.Checked {
		s.mustBeRunning()
	}
	return &s.effects
}

// Handles returns the stack for store.Relation.Sources, which is nil if s is.
func (s *System) Handles() *[]store.Entity {
	if s == nil {
		return nil
	}
	return &s.handles
}

// Spans returns the rows of the system's own query that this call covers.
func (s *System) Spans() []store.Span {
	if borrow.Checked && s.task.desc.Query != nil {
		return s.w.Lender().Spans(s.task.access.Queries[0], s.spans)
	}
	return s.spans
}

// OwnQuery returns the query whose rows the system runs over.
func (s *System) OwnQuery() *store.Query {
	if s.task.desc.Query == nil {
		panic("ecs: system " + s.task.Name + " has no query of its own: pass one of its named queries")
	}
	return s.task.access.Queries[0]
}

// Share calls part with each of 0 to n-1, on the world's workers unless they are busy with the stage.
func (s *System) Share(n int, part func(i int)) { s.w.Pool().Run(pool.Func(part), n, s.task.label) }

// Streak returns a number above 0 that stays the same only while systems of one module run one after
// another in one step. What such a system noted under this number, no other module can have outdated.
func (s *System) Streak() uint64 {
	store.Note(&s.used.Timeline)
	return s.task.streak
}

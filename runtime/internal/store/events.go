package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// Events queues one kind of event. Each reading system sees each event once, and
// presentation sees, after a step, those emitted since the step before it ended.
// An event is dropped at the start of the first step after all have had their turn.
type Events struct {
	items Array
	// cursors holds, for each of the layout's readers, its first unread event.
	cursors []int
	// Presentation sees items[from:to].
	from, to int
	w        *World
}

// Events returns the queue of the named event.
func (w *World) Events(name string) *Events {
	return &w.events[w.layout.schema.Lookup(name).Record.Index]
}

// Emit appends an event.
func (q *Events) Emit(value unsafe.Pointer) { copyValue(q.items.push(), value, q.items.codec.size) }

// Shown returns the events of the last step as a slice of their Go type.
func Shown[T any](q *Events) []T {
	if borrow.Checked {
		return LendSlice(q.w.lender, borrow.UntilStep, Values[T](&q.items)[q.from:q.to], false)
	}
	return Values[T](&q.items)[q.from:q.to:q.to]
}

func (q *Events) beginStep() {
	done := q.to
	for _, cursor := range q.cursors {
		done = min(done, cursor)
	}
	q.items.dropFirst(done)
	for i := range q.cursors {
		q.cursors[i] -= done
	}
	q.from, q.to = q.to-done, q.to-done
}

func (q *Events) endStep() { q.to = q.items.len }

func (q *Events) reset() {
	q.items.len, q.from, q.to = 0, 0, 0
	clear(q.cursors)
}

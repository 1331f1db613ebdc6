package store

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// Show sets the tick of a world that mirrors another and is never stepped. It drops
// the events and removals that wait for systems, and shows the events that emit emits.
func (w *World) Show(tick uint64, emit func()) {
	w.MustBeIdle("Update")
	if borrow.Checked {
		w.lender.End(borrow.UntilStep)
	}
	w.tick = tick
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			w.fragments[i].removals[k].reset()
		}
	}
	for i := range w.events {
		w.events[i].reset()
	}
	emit()
	for i := range w.events {
		q := &w.events[i]
		q.endStep()
		for k := range q.cursors {
			q.cursors[k] = q.to
		}
	}
}

// Rehearse is Step for some of the systems, as the given tick, and unobserved.
func (s *Schedule) Rehearse(systems []*desc.System, tick uint64) {
	w := s.w
	w.tick = tick
	w.beginStep()
	for i := range s.tasks {
		if t := &s.tasks[i]; slices.Contains(systems, t.system.desc) && t.due() {
			t.run()
		}
	}
	w.EndInputs()
	w.setStepping(false)
}

package store

import "github.com/ecsgen/ecsgen/runtime/internal/borrow"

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

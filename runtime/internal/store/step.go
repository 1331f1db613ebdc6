package store

import (
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// Pool returns the world's threads.
func (w *World) Pool() *pool.Pool { return w.pool }

// Config returns what the world was made with.
func (w *World) Config() Config { return w.config }

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return 1 / float64(w.tickRate) }

// MustBeBetweenSteps panics unless a step may begin.
func (w *World) MustBeBetweenSteps() {
	w.MustBeIdle("Step")
	if w.stepping {
		panic("ecs: Step during a step: call it afterwards. If a panic left a step, call Reset first")
	}
}

// BeginStep starts the next tick, and drops the events that all have seen.
func (w *World) BeginStep() {
	w.setStepping(true)
	w.spawned, w.newborn, w.askedForKey = w.spawned[:0], w.newborn[:0], 0
	if borrow.Checked {
		w.lender.End(borrow.UntilStep)
	}
	for i := range w.events {
		w.events[i].beginStep()
	}
}

// BeginDryRun is BeginStep for systems that run as the given tick.
func (w *World) BeginDryRun(tick uint64) {
	w.tick = tick
	w.BeginStep()
}

// EndStep uses up what the world was fed, shows the tick's events to presentation, and counts it.
func (w *World) EndStep() {
	for i := range w.events {
		w.events[i].endStep()
	}
	w.EndInputs()
	w.setStepping(false)
	w.tick++
}

func (w *World) setStepping(on bool) {
	w.stepping = on
	w.pool.ExpectJobs(on)
}

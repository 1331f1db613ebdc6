// Package effects shows each of a world's events to presentation once, however often
// rollback simulates its tick.
//
// A session drives a [Tracker] like this in each update, and games call [Read] after it:
//
//	t.Clear()
//	t.Rollback(tick) // if it restores the state before that tick
//	t.Simulated(w)   // after each step, predicted or not
//	t.Confirm(tick)  // once a tick has been simulated with its sealed frame
//	t.CaughtUp()
//
// Two events are the same if they are of one type, their identity fields are equal bit
// for bit, and their ticks are close. Equal events count: three predicted and two
// simulated again make one cancellation.
package effects

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Tracker follows the events of one world. It allocates nothing once its buffers have grown.
type Tracker struct {
	kinds []ledger
	drift uint64
	// head is the first tick that is not simulated, and confirmed the first not confirmed.
	head, confirmed uint64
	lastID          uint64

	reader  blit.Reader
	scratch []any // a *T for each type that was read
}

// New returns a tracker for which an event that a re-simulation moves by at most drift
// ticks is still the same one.
func New(schema *desc.Schema, drift int) *Tracker {
	t := &Tracker{kinds: make([]ledger, len(schema.Events)), drift: uint64(max(drift, 0))}
	for i, r := range schema.Events {
		t.kinds[i] = newLedger(r, &t.lastID)
	}
	return t
}

func (t *Tracker) kind(name string) *ledger {
	for i := range t.kinds {
		if t.kinds[i].record.Name == name {
			return &t.kinds[i]
		}
	}
	panic(fmt.Sprintf("effects: the world has no event %s: import its module in the schema", name))
}

// Clear forgets the news, which presentation has had its chance to read.
func (t *Tracker) Clear() {
	for i := range t.kinds {
		t.kinds[i].clear()
	}
}

// Simulated takes the events of the step that w has just run. It ignores a tick that is
// confirmed already, which a peer runs again after it recovers from an older state.
func (t *Tracker) Simulated(w *ecs.World) {
	if w.Tick() <= t.head {
		panic(fmt.Sprintf("effects: the world is at tick %d, which is not after %d: call Rollback or Replaced after a restore", w.Tick(), t.head))
	}
	if t.head = w.Tick(); t.head <= t.confirmed {
		return
	}
	for i := range t.kinds {
		t.kinds[i].simulated(w.Dynamic(), t.head-1, t.drift)
	}
}

// Happened takes the events that w shows as confirmed ones of tick. A peer that never
// predicts calls only this and Clear.
func (t *Tracker) Happened(w *ecs.World, tick uint64) {
	for i := range t.kinds {
		t.kinds[i].simulated(w.Dynamic(), tick, 0)
		t.kinds[i].confirm(tick)
	}
}

// Tell adds news of an event, for a model that pairs predictions with their outcomes by itself. id is 0
// the first time that the event is told, and afterwards what that call returned.
func (t *Tracker) Tell(record *desc.Record, wire []byte, tick uint64, status Status, id uint64) uint64 {
	l := &t.kinds[record.Index]
	e := event{tick: tick, id: id, start: len(l.data)}
	l.data = append(l.data, wire...)
	e.end = len(l.data)
	l.tell(&e, status)
	return e.id
}

// Rollback says that the world is back before tick, whose events and all later ones are
// in doubt until they are simulated again.
func (t *Tracker) Rollback(tick uint64) {
	t.head = min(t.head, tick)
	t.doubt(tick)
}

// Replaced says that the world has a new state, whose Tick is tick. Every event that is
// not confirmed is in doubt, and those of ticks that the world skipped are never told.
func (t *Tracker) Replaced(tick uint64) {
	t.head = tick
	t.doubt(0)
}

func (t *Tracker) doubt(from uint64) {
	for i := range t.kinds {
		t.kinds[i].doubt(from)
	}
}

// Confirm says that tick, and all before it, were last simulated with their sealed frames.
func (t *Tracker) Confirm(tick uint64) {
	t.confirmed = max(t.confirmed, tick+1)
	for i := range t.kinds {
		t.kinds[i].confirm(tick)
	}
}

// CaughtUp says that the world is as far as it gets for now: call it at the end of every
// update. It cancels each event in doubt whose tick is more than the drift behind, and
// predicts each new one that is not confirmed.
func (t *Tracker) CaughtUp() {
	for i := range t.kinds {
		t.kinds[i].cancel(func(tick uint64) bool { return t.head > tick && t.head-tick > t.drift })
		t.kinds[i].predict()
	}
}

// End says that no more ticks will be confirmed, and cancels every open prediction.
func (t *Tracker) End() {
	t.doubt(0)
	for i := range t.kinds {
		t.kinds[i].cancel(func(uint64) bool { return true })
	}
}

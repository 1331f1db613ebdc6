// Package timeline runs a world on sealed frames, and ahead of them on guesses, which it takes back
// when it learns better. It knows nothing of networks or of time.
//
//	          Confirmed        Sealed           Next
//	──────────────┼───────────────┼───────────────┼──▶ ticks
//	 ran on their │ ran on guesses│ ran on guesses│ have not run
//	 sealed frames│ and are sealed│               │
//
// [Timeline.Reconcile] moves Confirmed up to Sealed. Without prediction Sealed is the furthest of the three.
package timeline

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
)

// Config describes a timeline. Its functions may be nil, except Confirm and Keeps.
type Config struct {
	Schedule *ecs.Schedule
	Effects  *effects.Tracker
	// Predict appends a guess at a seat's input. The default repeats last. Its pulses are cleared.
	Predict func(b []byte, seat ecs.Seat, tick uint64, last []byte) []byte
	// Sealed is called for each tick once, with the frame that Seal was given.
	Sealed func(tick uint64, frame *ecs.Frame)
	// Confirm is called for each tick in order when it is final, and again if an Adopt goes back before it.
	Confirm func(tick uint64, frame *ecs.Frame, after *ecs.World)
	// FirstRun is called when a tick has run for the first time, perhaps on a guess.
	FirstRun func(tick uint64, frame *ecs.Frame)
	// Keeps reports whether the state after a tick is wanted until Forget, though no rollback needs it.
	Keeps func(tick uint64) bool
}

// A Timeline alone steps and restores its world.
type Timeline struct {
	// Log holds the sealed frames. Its owner forgets those that are confirmed.
	Log Log

	config Config
	world  *ecs.World
	// The ticks from confirmed to next have run on guesses, at most depth of them. FirstRun has had those before ran.
	first, confirmed, next, ran, depth uint64

	// last is the latest sealed frame, and frame the one at hand.
	last, frame ecs.Frame
	prediction
	// history is nil until Adopt.
	history *ecs.History
	buffer  []byte

	previous     *ecs.World
	previousTick uint64
}

// New returns a timeline that is yet to Open.
func New(c Config) *Timeline { return &Timeline{config: c, world: c.Schedule.World()} }

// Open begins the log at a tick. At most depth ticks are predicted, and inputs are known for at
// most lead ticks past the log.
func (t *Timeline) Open(tick uint64, depth, lead int) {
	t.first, t.confirmed, t.next, t.depth = tick, tick, tick, uint64(depth)
	t.Log.Reset(tick)
	t.guesses, t.lead = make([]ecs.Frame, depth+1), lead
}

// Adopt takes the world's state as confirmed.
func (t *Timeline) Adopt() {
	tick := t.world.Tick()
	t.next, t.confirmed, t.previousTick = tick, tick, math.MaxUint64
	if t.history == nil {
		t.history = ecs.NewHistory(t.world)
	} else {
		t.history.Reset()
	}
	t.config.Effects.Replaced(tick)
}

// Next returns the first tick that has not run.
func (t *Timeline) Next() uint64 { return t.next }

// Confirmed returns the first tick that is not final.
func (t *Timeline) Confirmed() uint64 { return t.confirmed }

// Sealed returns the first tick without a sealed frame.
func (t *Timeline) Sealed() uint64 { return t.Log.End() }

// Depth returns how many ticks it may predict.
func (t *Timeline) Depth() uint64 { return t.depth }

// Reach returns the first tick that can't run with so many predicted. Prediction needs
// a sealed frame to go by.
func (t *Timeline) Reach(depth uint64) uint64 {
	if t.Sealed() == t.first {
		return t.first
	}
	return t.Sealed() + depth
}

// Seal makes a frame that of the tick Sealed, for good.
func (t *Timeline) Seal(frame *ecs.Frame) {
	if t.config.Sealed != nil {
		t.config.Sealed(t.Sealed(), frame)
	}
	t.last.CopyFrom(frame)
	t.buffer, _ = frame.AppendBinary(t.buffer[:0]) // it never fails
	t.Log.Append(t.buffer)
	t.learnt = true
}

// Frame returns the sealed frame of a tick in the log, valid until the timeline's next call.
func (t *Timeline) Frame(tick uint64) *ecs.Frame {
	_ = t.frame.UnmarshalBinary(t.Log.At(tick)) // Seal encoded it
	return &t.frame
}

// Step runs the tick Next, which is before Reach(Depth), on its sealed frame if it has one.
func (t *Timeline) Step() error {
	tick := t.next
	sealed := tick < t.Sealed()
	var frame *ecs.Frame
	if sealed {
		frame = t.Frame(tick)
	} else {
		frame = t.guess(tick)
		t.predict(frame, tick)
	}
	if t.previous != nil && tick+1 >= t.ran { // nobody draws the ticks on a rollback's way
		t.previous.CopyFrom(t.world)
		t.previousTick = tick + 1
	}
	if err := t.config.Schedule.StepFrame(frame); err != nil {
		return fmt.Errorf("the frame of tick %d is bad: %w", tick, err)
	}
	t.next++
	t.config.Effects.Simulated(t.world)
	if t.depth > 0 || t.config.Keeps(tick) {
		t.history.Save()
	}
	fresh := tick >= t.ran
	t.ran = max(t.ran, t.next)
	if sealed {
		t.confirm(frame)
	}
	if fresh && t.config.FirstRun != nil {
		t.config.FirstRun(tick, frame)
	}
	return nil
}

// confirm makes the first unconfirmed tick final, given its sealed frame.
func (t *Timeline) confirm(frame *ecs.Frame) {
	tick := t.confirmed
	t.confirmed++
	t.config.Effects.Confirm(tick)
	after := t.world
	if t.depth > 0 { // even if the world has that state, so that the next rollback starts from here
		after = t.history.At(t.confirmed)
	}
	t.config.Confirm(tick, frame, after)
}

// State returns the world as it was when its Tick was tick, or nil if that is not kept. Do not
// change it. It is valid until the timeline's next call.
func (t *Timeline) State(tick uint64) *ecs.World {
	if t.history == nil {
		return nil
	}
	return t.history.At(tick)
}

// ConfirmedState is State for the world after the last confirmed tick.
func (t *Timeline) ConfirmedState() *ecs.World {
	if t.confirmed == t.next {
		return t.world
	}
	return t.history.At(t.confirmed)
}

// Forget lets go of the wanted states before a tick, and of the oldest while they take more than
// so many bytes. It keeps those that a rollback or Previous needs.
func (t *Timeline) Forget(before uint64, bytes int64) {
	needed := t.confirmed - min(t.confirmed, 1)
	t.history.Forget(min(needed, before))
	for t.history.Bytes() > bytes {
		oldest, _ := t.history.Ticks()
		if oldest >= needed {
			break
		}
		t.history.Forget(oldest + 1)
	}
}

// Kept returns the first tick whose state it holds, and the bytes of the changes since.
func (t *Timeline) Kept() (oldest uint64, bytes int64) {
	oldest, _ = t.history.Ticks()
	return oldest, t.history.Bytes()
}

// Previous returns the state one tick before the world's, or the world's own while none is kept.
// It is the same world each time. Unless running, it follows whatever is done to the world.
func (t *Timeline) Previous(running bool) *ecs.World {
	if t.previous == nil {
		t.previous, t.previousTick = t.world.Clone(), math.MaxUint64
	}
	if !running || t.previousTick != t.next {
		from := t.State(t.next - min(t.next, 1))
		if from == nil {
			from = t.world
		}
		t.previous.CopyFrom(from)
		t.previousTick = t.next
	}
	return t.previous
}

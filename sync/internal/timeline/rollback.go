package timeline

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// prediction is what a timeline knows and has guessed of the ticks that are not sealed.
type prediction struct {
	// inputs are those known for up to lead unsealed ticks. learnt says that a guess may be out of date.
	inputs  [ecs.MaxSeats]Window
	lead    int
	learnt  bool
	guesses []ecs.Frame

	rollbacks uint64
	deepest   int
}

// Learn keeps a seat's first input for a tick that is about to be sealed.
func (t *Timeline) Learn(seat ecs.Seat, tick uint64, wire []byte) {
	if tick < t.Sealed() || tick >= t.Sealed()+uint64(t.lead) {
		return
	}
	if t.inputs[seat] == nil {
		size := 0
		if input := t.world.Schema().Input; input != nil {
			size = input.Type.MaxWire
		}
		t.inputs[seat] = NewWindow(t.lead, size)
	}
	t.inputs[seat].Put(tick, wire)
	t.learnt = t.learnt || tick < t.next
}

// Input returns what Learn was given for a seat and a tick that is not sealed.
func (t *Timeline) Input(seat ecs.Seat, tick uint64) (wire []byte, ok bool) {
	return t.inputs[seat].Get(tick)
}

// Unlearn forgets a seat's inputs.
func (t *Timeline) Unlearn(seat ecs.Seat) { t.inputs[seat] = nil }

// guess returns the frame that an unconfirmed tick ran on.
func (t *Timeline) guess(tick uint64) *ecs.Frame { return &t.guesses[tick%uint64(len(t.guesses))] }

// predict makes f the best guess at an unsealed tick's frame: the seats of the frame
// before, with the inputs that are known, and no commands.
func (t *Timeline) predict(f *ecs.Frame, tick uint64) {
	before := &t.last
	if tick > t.Sealed() {
		before = t.guess(tick - 1)
	}
	f.Reset()
	for seat, last := range before.Inputs() {
		wire, known := t.Input(seat, tick)
		if !known {
			wire = t.predictInput(seat, tick, last)
			t.world.Schema().ClearPulses(wire)
		}
		f.SetInputWire(seat, wire)
	}
}

// predictInput returns a guess in t.buffer.
func (t *Timeline) predictInput(seat ecs.Seat, tick uint64, last []byte) []byte {
	if t.config.Predict != nil {
		t.buffer = t.config.Predict(t.buffer[:0], seat, tick, last)
	}
	if t.config.Predict == nil || t.world.CheckInput(t.buffer) != nil {
		t.buffer = append(t.buffer[:0], last...)
	}
	return t.buffer
}

// Reconcile confirms the predicted ticks that were right, and runs again from the first that it now
// knows better. It takes back the guesses from the tick that limit returns on; Confirm may lower that.
func (t *Timeline) Reconcile(limit func() uint64) error {
	head := t.next
	goal := func() uint64 { return min(head, max(limit(), t.confirmed)) }
	if !t.learnt && goal() == t.next {
		return nil
	}
	t.learnt = false
	tick := t.confirmed
	for ; tick < goal(); tick++ {
		sealed := tick < t.Sealed()
		if sealed {
			t.Frame(tick)
		} else {
			t.predict(&t.frame, tick)
		}
		if !t.frame.Equal(t.guess(tick)) {
			break
		}
		if sealed {
			t.confirm(&t.frame)
		}
	}
	t.RollBack(tick)
	for t.next < goal() {
		if err := t.Step(); err != nil {
			return err
		}
	}
	return nil
}

// RollBack returns the world to before a tick, from Confirmed on. One that has not run changes nothing.
func (t *Timeline) RollBack(tick uint64) {
	if tick >= t.next {
		return
	}
	t.deepest = max(t.deepest, int(t.next-tick))
	t.rollbacks++
	t.history.Restore(tick)
	t.config.Effects.Rollback(tick)
	t.next, t.previousTick = tick, math.MaxUint64
}

// Rollbacks returns how many there have been, and the ticks of the deepest since ResetDeepest.
func (t *Timeline) Rollbacks() (count uint64, deepest int) { return t.rollbacks, t.deepest }

// ResetDeepest begins a new span for Rollbacks.
func (t *Timeline) ResetDeepest() { t.deepest = 0 }

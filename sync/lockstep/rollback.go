package lockstep

import (
	"math"
	"sync"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A Predictor appends the wire bytes of a guess at a seat's input. See [Predict].
type Predictor func(b []byte, seat ecs.Seat, tick uint64, last []byte) []byte

// Predict returns the Predictor that calls guess with the seat's input of the tick
// before, which may be a guess itself. It is asked about a tick many times, and should
// depend on its arguments alone. A guess that doesn't fit the schema is replaced by last.
func Predict[T ecs.Input, P interface {
	*T
	UnmarshalBinary([]byte) error
}](guess func(seat ecs.Seat, tick uint64, last T) T) Predictor {
	// A local would escape through P's method, and sessions on several goroutines may share a Config.
	var mu sync.Mutex
	var decoded T
	return func(b []byte, seat ecs.Seat, tick uint64, last []byte) []byte {
		mu.Lock()
		_ = P(&decoded).UnmarshalBinary(last) // the session has checked it
		input := decoded
		mu.Unlock()
		return guess(seat, tick, input).AppendBlit(b)
	}
}

// guess returns the frame that an unconfirmed tick ran on.
func (s *Session) guess(tick uint64) *ecs.Frame { return &s.guesses[tick%uint64(len(s.guesses))] }

// predict makes f the best guess at an unsealed tick's frame: the seats of the frame
// before, with the inputs that are known, and no commands.
func (s *Session) predict(f *ecs.Frame, tick uint64) {
	before := &s.coder.last
	if tick > s.log.end() {
		before = s.guess(tick - 1)
	}
	f.Reset()
	for seat, last := range before.Inputs() {
		wire, known := s.inputs[seat].get(tick)
		if !known {
			wire = s.predictInput(seat, tick, last)
		}
		f.SetInputWire(seat, wire)
	}
}

func (s *Session) predictInput(seat ecs.Seat, tick uint64, last []byte) []byte {
	if s.config.Predict == nil {
		return last
	}
	if s.buffer = s.config.Predict(s.buffer[:0], seat, tick, last); s.world.CheckInput(s.buffer) != nil {
		return last
	}
	return s.buffer
}

// reconcile confirms the predicted ticks that were right, and runs again from the first
// that this peer now knows better.
func (s *Session) reconcile() {
	head := s.next
	if s.pace.Paused {
		head = min(head, max(s.pace.PauseTick, s.confirmed))
	}
	if !s.learnt && head == s.next {
		return
	}
	s.learnt = false
	tick := s.confirmed
	for ; tick < head && s.err == nil; tick++ {
		sealed := tick < s.log.end()
		if sealed {
			s.decode(tick)
		} else {
			s.predict(&s.frame, tick)
		}
		if !s.frame.Equal(s.guess(tick)) {
			break
		}
		if sealed {
			s.confirm(s.states.at(tick + 1))
		}
	}
	if tick < s.next && s.err == nil {
		s.rollBack(tick)
		for s.next < min(head, s.end()) && s.state == session.Running {
			s.step()
		}
	}
}

// rollBack returns the world to before a predicted tick.
func (s *Session) rollBack(tick uint64) {
	s.rolledBack = max(s.rolledBack, int(s.next-tick))
	s.rollbacks++
	s.restores++
	s.world.CopyFrom(s.states.at(tick))
	s.states.drop(tick+1, math.MaxUint64)
	s.effects.Rollback(tick)
	s.next, s.previousTick = tick, math.MaxUint64
}

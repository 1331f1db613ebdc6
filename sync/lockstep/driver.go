package lockstep

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
)

// open begins the log at the rules' tick.
func (s *Session) open(now time.Time, rules messages.Start) {
	s.rules, s.player.next = rules, rules.Tick
	s.next, s.confirmed = rules.Tick, rules.Tick
	s.log.reset(rules.Tick)
	s.checksums.reset(rules.Tick)
	s.coder.reset(s.world)
	s.clock.start(now, rules.Tick, s.world.TickRate())
	if s.seat != ecs.Host {
		s.depth = uint64(rules.Rollback)
	}
	s.guesses = make([]ecs.Frame, s.depth+1)
}

// start runs the match from the state that the world is in.
func (s *Session) start() {
	s.state = session.Running
	s.adopt()
	s.events.push(session.Event{Kind: session.Started, Tick: s.next, Seat: s.seat})
}

// adopt takes the world's state as confirmed.
func (s *Session) adopt() {
	tick := s.world.Tick()
	s.next, s.confirmed, s.previousTick = tick, tick, math.MaxUint64
	s.checksums.reset(tick)
	s.states.drop(0, math.MaxUint64)
	s.states.save(s.world)
	s.effects.Replaced(tick)
	s.recordState()
}

func (s *Session) delay() uint64 { return uint64(s.pace.InputDelay) }

// window is how many unsealed ticks a player can have given input for.
func (s *Session) window() int { return int(s.rules.MaxInputDelay) + int(s.rules.Rollback) + 1 }

// horizon returns the first tick that is too early to give input for, or to seal.
// It moves with the ticks that have run, so a stall doesn't lengthen the delay. A
// dedicated host predicts nothing, but seals as if it did.
func (s *Session) horizon() uint64 {
	unpredicted := uint64(s.rules.Rollback) - s.depth
	return min(min(s.clock.due, s.next+1+unpredicted)+s.delay(), s.end())
}

func (s *Session) end() uint64 {
	if s.rules.EndTick == 0 {
		return s.cut
	}
	return min(s.rules.EndTick, s.cut)
}

// cutAt ends the match before a tick that is not confirmed.
func (s *Session) cutAt(tick uint64) {
	if s.cut = tick; s.state != session.Running {
		return
	}
	if s.next > tick {
		s.rollBack(tick)
	}
	if s.confirmed == tick {
		s.state = session.Ended
		s.recordEnd()
	}
}

// reach returns the first tick that can't run with so many predicted. Prediction needs
// a sealed frame to go by.
func (s *Session) reach(depth uint64) uint64 {
	if s.log.end() == s.rules.Tick {
		return s.log.end()
	}
	return s.log.end() + depth
}

// catchUp returns the most new ticks of one update. The default follows the speed, which
// it would otherwise cap.
func (s *Session) catchUp() int {
	return cmp.Or(s.config.CatchUp, max(8, s.world.TickRate()*max(int(s.pace.Speed), normalSpeed)/normalSpeed/8))
}

// drive gives input before each tick and after the last, so that a frame which
// arrives just in time costs no update.
func (s *Session) drive(now time.Time) {
	if tick := s.world.Tick(); tick != s.next {
		s.fail(fmt.Errorf("lockstep: the world is at tick %d, and its session at %d: only Update may step or restore it", tick, s.next))
		return
	}
	if s.pace.Paused {
		s.clock.due = min(s.clock.due, s.pace.PauseTick)
	}
	budget := s.catchUp()
	for ran := 0; s.state == session.Running; ran++ {
		s.giveCommands()
		s.giveInput()
		s.role.seal(now)
		s.resume()
		s.reconcile()
		if s.state != session.Running || ran == budget || s.next >= s.clock.due {
			break
		}
		if s.next >= min(s.reach(s.depth), s.end()) {
			s.wait(now)
			break
		}
		if s.held = s.cut == maxTick && !s.mayStep(); s.held {
			s.clock.due = s.next
			break
		}
		s.fastForwarding = min(s.clock.due, s.role.sealed()) > s.next+uint64(budget-ran)
		s.step()
	}
	s.fastForwarding = min(s.clock.due, s.role.sealed()) > s.next+uint64(budget)
	s.announcePause()
	s.forget()
}

// step runs the next tick, on its sealed frame if there is one.
func (s *Session) step() {
	tick, frame := s.next, &s.frame
	sealed := tick < s.log.end()
	if sealed {
		s.decode(tick)
	} else {
		frame = s.guess(tick)
		s.predict(frame, tick)
	}
	if err := s.schedule.StepFrame(frame); err != nil {
		s.fail(fmt.Errorf("lockstep: the frame of tick %d is bad: %w", tick, err))
		return
	}
	s.next++
	s.effects.Simulated(s.world)
	if s.depth > 0 || s.previous != nil || s.compares(tick) {
		s.states.save(s.world)
	}
	fresh := tick >= s.ran
	s.ran = max(s.ran, s.next)
	if sealed {
		s.confirm(s.world)
	}
	if fresh && s.config.OnTick != nil {
		s.config.OnTick(tick, frame)
	}
}

// decode makes s.frame the sealed frame of a tick.
func (s *Session) decode(tick uint64) {
	_ = s.frame.UnmarshalBinary(s.log.at(tick)) // this peer encoded it
}

// extendLog seals the coder's last frame into the log.
func (s *Session) extendLog() {
	s.buffer, _ = s.coder.last.AppendBinary(s.buffer[:0]) // it never fails
	s.log.append(s.buffer)
	s.learnt = true
}

// confirm makes the first unconfirmed tick final, given the state that s.frame, its
// sealed frame, led to.
func (s *Session) confirm(after *ecs.World) {
	tick := s.confirmed
	s.confirmed++
	var checksum uint64
	if s.buffer = s.buffer[:0]; s.compares(tick) {
		checksum = after.Checksum()
		s.buffer = blit.AppendUint64(s.buffer, checksum)
	}
	s.checksums.append(s.buffer)
	s.effects.Confirm(tick)
	s.recordTick(after, checksum)
	if s.confirmed == s.end() {
		s.state = session.Ended
		s.recordEnd()
	}
	// Between compared ticks, only a rollback or Previous needs a state, and not this far back.
	if old := tick - 1; tick > s.rules.Tick+1 && !s.compares(old-1) {
		s.states.drop(old, tick)
	}
	if tick < s.told {
		return // it runs again after a recovery
	}
	s.told = s.confirmed
	for c := range s.frame.Commands() {
		s.announce(tick, c)
	}
	if s.config.OnConfirm != nil {
		s.config.OnConfirm(tick, &s.frame, after)
	}
}

// compares reports whether the checksums after a tick are compared. A match's last
// tick always is, unless none are.
func (s *Session) compares(tick uint64) bool {
	interval := uint64(s.rules.ChecksumInterval)
	return interval != 0 && ((tick+1)%interval == 0 || tick+1 == s.rules.EndTick)
}

// forget lets go of the states that nobody will ask for.
func (s *Session) forget() {
	needed := minus(s.confirmed, 1)
	s.states.drop(0, min(needed, s.role.unverified()))
	s.states.limit(s.config.History, needed)
}

// confirmedState returns the world after the last confirmed tick.
func (s *Session) confirmedState() *ecs.World {
	if s.confirmed == s.next {
		return s.world
	}
	return s.states.at(s.confirmed)
}

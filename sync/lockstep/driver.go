package lockstep

import (
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (s *Session) start(now time.Time, rules syncdata.StartMessage) {
	s.state, s.rules = Running, rules
	s.next, s.player.next = rules.Tick, rules.Tick
	s.log.reset(rules.Tick)
	s.clock.start(now, rules.Tick, s.world.TickRate())
	s.events.push(Event{Kind: Started, Tick: rules.Tick, Seat: s.seat})
}

func (s *Session) delay() uint64 { return uint64(s.rules.InputDelay) }

// horizon returns the first tick that is too early to give input for, or to seal.
// It moves with the ticks that have run, so a stall doesn't lengthen the delay.
func (s *Session) horizon() uint64 {
	horizon := min(s.clock.due, s.next+1) + s.delay()
	if s.rules.EndTick != 0 {
		return min(horizon, s.rules.EndTick)
	}
	return horizon
}

// drive gives input before each tick and after the last, so that a frame which
// arrives just in time costs no update.
func (s *Session) drive(now time.Time) {
	if tick := s.world.Tick(); tick != s.next {
		s.fail(fmt.Errorf("lockstep: the world is at tick %d, and its session at %d: only Update may step or restore it", tick, s.next))
		return
	}
	s.log.forget(s.next - min(s.next, history))
	s.clock.advance(now)
	s.clock.pace(s.next, s.log.end(), s.delay(), uint64(s.config.CatchUp))
	for ran := 0; s.state == Running; ran++ {
		s.giveCommands()
		s.giveInput()
		s.role.seal(now)
		if s.state != Running || ran == s.config.CatchUp || s.next >= s.clock.due {
			break
		}
		if s.next == s.log.end() {
			s.wait(now)
			break
		}
		s.resume()
		s.step()
	}
}

func (s *Session) step() {
	tick := s.next
	err := s.frame.UnmarshalBinary(s.log.at(tick))
	if err == nil {
		err = s.schedule.StepFrame(&s.frame)
	}
	if err != nil {
		s.fail(fmt.Errorf("lockstep: the host's frame for tick %d is bad: %w", tick, err))
		return
	}
	s.next++
	s.confirm(tick, &s.frame, s.world)
	if s.next == s.rules.EndTick {
		s.state = Ended
	}
	if s.config.OnTick != nil {
		s.config.OnTick(tick, &s.frame)
	}
}

// confirm does all that must happen exactly once for a tick, given its sealed frame
// and the state that the frame led to.
func (s *Session) confirm(tick uint64, frame *ecs.Frame, after *ecs.World) {
	for c := range frame.Commands() {
		switch c.Sender {
		case ecs.Host:
			s.announce(tick, c)
		case s.seat:
			s.player.unsettled -= cost(c.Wire)
		}
	}
	if s.compares(tick) {
		s.role.checksum(syncdata.ChecksumMessage{Tick: tick, Checksum: after.Checksum()})
	}
}

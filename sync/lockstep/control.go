package lockstep

import (
	"cmp"
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// SetReady says whether the local player wants the match to start. See [Config.Unready].
func (s *Session) SetReady(ready bool) { s.player.unready = !ready }

// checkControl returns an error unless this is the host of a match that is running.
func (s *Session) checkControl(action string) error {
	if !s.Authority() {
		return fmt.Errorf("lockstep: only the host can %s", action)
	}
	if s.state != session.Running {
		return fmt.Errorf("lockstep: cannot %s while the session is %v", action, s.state)
	}
	return nil
}

// SetPaused pauses the match or lets it go on. Every peer stops on the same tick, the
// first that the host has not sealed or run. It fails on a client.
func (s *Session) SetPaused(paused bool) error {
	if err := s.checkControl("pause the match"); err != nil {
		return err
	}
	if paused && !s.pace.Paused {
		s.pace.PauseTick = max(s.next, s.log.end())
	}
	s.pace.Paused = paused
	return nil
}

// End ends the match on every peer before the first tick that the host has not sealed or
// run. The ticks that it has predicted wait at most a second for missing inputs. It fails
// on a client.
func (s *Session) End() error {
	if err := s.checkControl("end the match"); err != nil {
		return err
	}
	if s.cut == maxTick { // clients are told one tick, and a second call within a rollback would choose an earlier one
		s.cutAt(min(max(s.next, s.log.end()), s.end()))
		s.cutTime = s.clock.last
	}
	return nil
}

// SetSpeed has ticks come so many times as fast as the tick rate, from 0.01 to 16. A
// tick simulates the same time at any speed. It fails on a client.
func (s *Session) SetSpeed(speed float64) error {
	if err := s.checkControl("change the speed"); err != nil {
		return err
	}
	if !(speed >= 0.01 && speed <= 16) {
		return fmt.Errorf("lockstep: the speed cannot be %v: give 0.01 to 16", speed)
	}
	s.pace.Speed = uint16(math.Round(speed * normalSpeed))
	s.clock.speed = int64(s.pace.Speed)
	return nil
}

// Speed returns what the host last gave SetSpeed, to a thousandth, or 1.
func (s *Session) Speed() float64 { return float64(s.pace.Speed) / normalSpeed }

// Kick frees a client's seat, whether it is connected or kept for its return, and tells
// it the reason. It fails on a client.
func (s *Session) Kick(seat ecs.Seat, reason string) error {
	h, ok := s.role.(*host)
	if !ok {
		return fmt.Errorf("lockstep: only the host can kick %v", seat)
	}
	reason = cmp.Or(reason, "the host kicked the player")
	if r := h.remoteAt(seat); r != nil {
		h.net.Drop(r.peer, reason)
	} else if h.net.Release(seat) {
		h.vacate(seat, reason)
	} else {
		return fmt.Errorf("lockstep: no client has seat %d", seat)
	}
	return nil
}

func (s *Session) announcePause() {
	if paused := s.pace.Paused && s.next >= s.pace.PauseTick; paused != s.paused {
		kind := session.Unpaused
		if s.paused = paused; paused {
			kind = session.Paused
		}
		s.events.push(session.Event{Kind: kind, Tick: s.pace.PauseTick, Seat: s.seat})
	}
}

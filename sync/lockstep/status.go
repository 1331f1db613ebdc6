package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Stats returns the figures as of the last update.
func (s *Session) Stats() session.Stats {
	stats := session.Stats{LinkStats: s.peer.LinkStats(), InputDelay: int(s.delay()), Predicted: int(s.line.Next() - s.line.Confirmed())}
	stats.Rollbacks, stats.RollbackDepth = s.line.Rollbacks()
	return stats
}

// FastForwarding reports whether the world is further behind the match than one update
// makes up, or has yet to reach the tick at which this peer joined. Skip sounds and animations then.
func (s *Session) FastForwarding() bool {
	return s.State() == session.Running && s.fastForwarding || s.State() >= session.Running && s.line.Confirmed() < s.rules.Sealed
}

// Restores counts the times that the world was rolled back, or replaced by the host's.
// When it changes, a handle from a predicted tick may be dead or another entity's.
func (s *Session) Restores() uint64 {
	rollbacks, _ := s.line.Rollbacks()
	return s.replaced + rollbacks
}

// Mirrored returns false: every peer simulates.
func (*Session) Mirrored() bool { return false }

// Progress goes from 0 to 1 while the session is Loading, and again while it is
// FastForwarding. It is 0 before, and 1 otherwise.
func (s *Session) Progress() float64 {
	c, ok := s.role.(*client)
	switch {
	case s.State() < session.Loading:
		return 0
	case ok && s.State() == session.Loading:
		return c.download.progress()
	case ok && s.FastForwarding():
		return float64(minus(s.line.Confirmed(), c.level)) / float64(max(minus(max(c.sealed(), s.rules.Sealed), c.level), 1))
	}
	return 1
}

// Blend returns how far the time of the last update is from [Session.Previous] to the
// world, from 0 to 1. It is 1 while the match stands still or catches up.
func (s *Session) Blend() float32 {
	p := s.peer
	if p.State != session.Running || p.Paused || s.held || s.stall.active || s.line.Next() != p.Clock.Due {
		return 1
	}
	return float32(p.Clock.Fraction())
}

// Previous returns the state one tick before the world's, for drawing between the two.
// It is the same world each time, so bind it once, and call Previous after each update
// to refresh it. Until the session has kept such a state, it equals the world.
func (s *Session) Previous() *ecs.World { return s.line.Previous(s.State() >= session.Running) }

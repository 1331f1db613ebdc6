package lockstep

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Stats returns the figures as of the last update.
func (s *Session) Stats() session.Stats {
	stats := session.Stats{InputDelay: int(s.pace.InputDelay), Predicted: int(s.next - s.confirmed), RollbackDepth: s.rolledBack, Rollbacks: s.rollbacks}
	switch role := s.role.(type) {
	case *client:
		stats.LinkStats = role.net.Stats()
	case *host:
		for _, r := range role.remotes {
			stats.LinkStats = gate.MergeStats(stats.LinkStats, role.net.Stats(r.peer))
		}
	}
	return stats
}

// SeatStats describes a host's connection to one player. ok is false if there is none.
func (s *Session) SeatStats(seat ecs.Seat) (stats session.LinkStats, ok bool) {
	if h, ok := s.role.(*host); ok {
		if r := h.remoteAt(seat); r != nil {
			return h.net.Stats(r.peer), true
		}
	}
	return session.LinkStats{}, false
}

// Authority reports whether this is the host.
func (s *Session) Authority() bool {
	_, ok := s.role.(*host)
	return ok
}

// Token returns what reclaims a client's seat after a lost connection or a crash: store
// it, and give it in [session.Config.Token]. Until the client has a seat, it is Config.Token.
func (s *Session) Token() session.Token {
	if c, ok := s.role.(*client); ok {
		return c.net.Token()
	}
	return session.Token{}
}

// FastForwarding reports whether the world is further behind the match than one update
// makes up, as after a late join. Skip sounds and animations then.
func (s *Session) FastForwarding() bool { return s.fastForwarding && s.state == session.Running }

// Restores counts the times that the world was rolled back, or replaced by the host's.
// When it changes, a handle from a predicted tick may be dead or another entity's.
func (s *Session) Restores() uint64 { return s.restores }

// Progress goes from 0 to 1 while the session is Loading, and again while it is
// FastForwarding. It is 0 before, and 1 otherwise.
func (s *Session) Progress() float64 {
	c, ok := s.role.(*client)
	switch {
	case s.state < session.Loading:
		return 0
	case ok && s.state == session.Loading:
		return c.download.progress()
	case ok && s.FastForwarding():
		return float64(minus(s.next, c.level)) / float64(max(minus(c.sealed(), c.level), 1))
	}
	return 1
}

// Blend returns how far the time of the last update is from [Session.Previous] to the
// world, from 0 to 1. It is 1 while the match stands still or catches up.
func (s *Session) Blend() float32 {
	if s.state != session.Running || s.paused || s.held || s.stall.active || s.next != s.clock.due {
		return 1
	}
	return float32(s.clock.part) / float32(wholeTick)
}

// Previous returns the state one tick before the world's, for drawing between the two.
// It is the same world each time, so bind it once, and call Previous after each update
// to refresh it. Until the session has kept such a state, it equals the world.
func (s *Session) Previous() *ecs.World {
	if s.previous == nil {
		s.previous, s.previousTick = s.world.Clone(), math.MaxUint64
	}
	if s.state < session.Running || s.previousTick != s.next {
		from := s.states.at(minus(s.next, 1))
		if from == nil {
			from = s.world
		}
		s.previous.CopyFrom(from)
		s.previousTick = s.next
	}
	return s.previous
}

package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Stats returns the figures as of the last update.
func (s *Session) Stats() session.Stats {
	stats := s.stats
	stats.LinkStats = s.peer.LinkStats()
	if s.host != nil && len(s.host.remotes) > 0 {
		stats.Budget = s.config.BytesPerSecond
		for _, r := range s.host.remotes {
			stats.Budget = min(stats.Budget, int(r.budget.rate))
		}
	}
	return stats
}

// FastForwarding reports whether a running client has yet to show the host's world, or some of a marked buffer.
func (s *Session) FastForwarding() bool {
	return s.client != nil && s.peer.State == session.Running && s.Progress() < 1
}

// Progress is 0 until the world shows the match. It then grows to 1 as the marked buffers arrive.
func (s *Session) Progress() float64 {
	switch c := s.client; {
	case s.peer.State < session.Running:
		return 0
	case c == nil || s.peer.State != session.Running:
		return 1
	case !c.playback.showing:
		return 0
	default:
		return c.buffers.progress()
	}
}

// Restores counts the times that the world was replaced by the host's: once on a client
// that has started. Prediction keeps every handle, so it does not count.
func (s *Session) Restores() uint64 {
	if s.client != nil && s.client.interval > 0 {
		return 1
	}
	return 0
}

// Mirrored returns true: the host alone simulates.
func (*Session) Mirrored() bool { return true }

// Blend returns how far the time of the last update is from [Session.Previous] to the
// world, from 0 to 1. It is 1 on a client, whose world is already interpolated.
func (s *Session) Blend() float32 {
	if s.client != nil || s.peer.State != session.Running || s.host.held {
		return 1
	}
	return float32(s.fraction(s.host.stamp))
}

// Previous returns a host's world as it was before the last tick, to read. The first
// call starts the copying. On a client it is the world itself.
func (s *Session) Previous() *ecs.World {
	if s.client != nil {
		return s.world
	}
	if s.host.previous == nil {
		s.host.previous = s.world.Clone()
	}
	return s.host.previous
}

// A NetworkID names an entity on every peer. The host never gives one out twice, or 0.
type NetworkID uint64

// NetworkID returns the ID of a replicated entity, or 0 if e is not one.
func (s *Session) NetworkID(e ecs.Entity) NetworkID {
	if s.host != nil {
		return s.host.registry.idOf(e)
	}
	return s.client.idOf(e)
}

// Entity returns this peer's handle for an ID. ok is false if it has no such entity now.
func (s *Session) Entity(id NetworkID) (e ecs.Entity, ok bool) {
	if s.host != nil {
		e = s.host.registry.entityOf(id)
	} else if r := s.client.replica(id); r != nil && s.world.Alive(r.entity) {
		e = r.entity
	}
	return e, !e.IsZero()
}

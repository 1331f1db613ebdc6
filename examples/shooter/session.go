package shooter

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Model is how the peers keep their worlds together.
type Model uint8

// The models. All peers of a match use the same.
const (
	StateSync Model = iota
	Lockstep
	Rollback
)

// Host starts a match.
func (m Model) Host(schedule *ecs.Schedule, link transport.Transport, c session.Config) (session.Session, error) {
	if m == StateSync {
		return replicate.Host(schedule, link, replicate.Config{Config: c})
	}
	return lockstep.Host(schedule, link, m.lockstep(c))
}

// Join enters one.
func (m Model) Join(schedule *ecs.Schedule, link transport.Transport, c session.Config) (session.Session, error) {
	if m == StateSync {
		return replicate.Join(schedule, link, replicate.Config{Config: c, KeepRecent: killCamTime})
	}
	return lockstep.Join(schedule, link, m.lockstep(c))
}

func (m Model) lockstep(c session.Config) lockstep.Config {
	if m == Rollback {
		return lockstep.Config{Config: c, Rollback: 12}
	}
	return lockstep.Config{Config: c}
}

package delta

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// A Driver is a session as an inspector sees it: its figures, and whether and how it can be paused.
type Driver = schedule.Driver

// SetDriver marks a schedule, for good, as stepped by a session.
func SetDriver(s *ecs.Schedule, d Driver) { (*schedule.Schedule)(s).SetDriver(d) }

// A Playback is a replay's player as an inspector sees it: its ticks, and how to go to one.
type Playback = schedule.Playback

// SetPlayback marks a schedule as playing a replay, for as long as p says that it is.
func SetPlayback(s *ecs.Schedule, p Playback) { (*schedule.Schedule)(s).SetPlayback(p) }

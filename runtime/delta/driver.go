package delta

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// A Driver is a session as an inspector sees it: its figures, and whether and how it can be paused.
type Driver = schedule.Driver

// SetDriver marks a schedule, for good, as stepped by a session.
func SetDriver(s *ecs.Schedule, d Driver) { (*schedule.Schedule)(s).SetDriver(d) }

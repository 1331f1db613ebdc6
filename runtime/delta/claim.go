package delta

import (
	"log/slog"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Claim marks a schedule, for good, as stepped by a network session. An inspector is then
// read-only, and shows the session's figures: one group for each card, with durations,
// counts, text, and floats as shares. It calls figures between ticks, on the game's goroutine.
func Claim(s *ecs.Schedule, figures func() []slog.Attr) { (*store.Schedule)(s).SetNetwork(figures) }

package delta

import (
	"log/slog"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Claim marks a schedule, for good, as stepped by a session. An inspector then shows the
// session's figures: one group for each card, with durations, counts, text, and floats as
// shares. It calls figures between ticks, on the game's goroutine.
//
// The session calls mayStep once before each new tick. That is false only while an
// inspector has paused a session that is alone, which means that nobody can join it.
func Claim(s *ecs.Schedule, alone bool, figures func() []slog.Attr) (mayStep func() bool) {
	(*store.Schedule)(s).SetNetwork(figures, alone)
	return (*store.Schedule)(s).MayStep
}

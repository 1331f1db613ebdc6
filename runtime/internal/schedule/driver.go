package schedule

import "log/slog"

// A Driver steps a schedule in place of the game's own loop, as a network session does.
// An inspector finds it on the schedule, and calls it between ticks, on the game's goroutine.
type Driver interface {
	// Figures returns one group for each card, with durations, counts, text, and floats as shares.
	Figures() []slog.Attr
	// Shared reports whether other peers can join, so that it must not be paused.
	Shared() bool
	// SetGate has a driver that is not shared call pass once before each new tick, and wait while that is false.
	SetGate(pass func() bool)
}

// SetDriver says what steps the schedule from now on.
func (s *Schedule) SetDriver(d Driver) { s.driver = d }

// Driver returns what SetDriver was given, or nil.
func (s *Schedule) Driver() Driver { return s.driver }

// A Playback plays a replay on a schedule. An inspector finds and calls it as it does a Driver.
type Playback interface {
	// Ticks returns the first and the last that Seek takes. ok is false once the world no longer follows the replay.
	Ticks() (start, end uint64, ok bool)
	Seek(tick uint64) error
}

// SetPlayback says what plays on the schedule from now on.
func (s *Schedule) SetPlayback(p Playback) { s.playback = p }

// Playback returns what SetPlayback was given, or nil.
func (s *Schedule) Playback() Playback { return s.playback }

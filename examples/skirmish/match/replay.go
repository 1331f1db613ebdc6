package match

import (
	"cmp"
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
)

// A Replay plays a recorded match to its actors.
type Replay struct {
	Stage
	Player   *replay.Player
	recorded *record.Replay
}

// Watch opens a replay. onTick is as in [Options].
func Watch(path string, onTick func(*game.World)) (*Replay, error) {
	stage, err := newStage(0)
	if err != nil {
		return nil, err
	}
	r := &Replay{Stage: stage}
	if r.recorded, err = record.OpenReplayFile(path); err != nil {
		return nil, err
	}
	// Watching changes no file, so what this build has no place for may go.
	if r.Player, err = replay.NewPlayer(r.recorded, r.Schedule, version, ecs.AllowAnyLoss()); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	if onTick != nil {
		r.Player.OnTick = func(uint64, *ecs.Frame) { onTick(r.World) }
	}
	r.Actors.SetSession(gameplay.Playback())
	r.Player.OnSeek = func() { r.Actors.SetSession(gameplay.Playback()) }
	return r, nil
}

// Update plays the ticks that are due at now.
func (r *Replay) Update(now time.Time) error {
	if err := r.Player.Update(now); err != nil {
		return err
	}
	return r.Actors.Update(r.lap(now))
}

// Skip goes forwards or backwards, as far as the replay does.
func (r *Replay) Skip(by time.Duration) error {
	tick := max(int64(r.World.Tick())+int64(by*game.TickRate/time.Second), int64(r.recorded.Start()))
	return r.Player.Seek(min(uint64(tick), r.recorded.End()))
}

// Status returns what the viewer should be told.
func (r *Replay) Status() Status {
	s := r.progress()
	switch {
	case r.Player.Ended() && r.Damage() != nil:
		s.Title, s.Detail = cmp.Or(s.Title, "The end"), "The replay ends here. Part of it is damaged or missing."
	case r.Player.Ended():
		s.Title, s.Detail = cmp.Or(s.Title, "The end"), "The replay ends here."
	case len(r.Player.Drifts()) > 0:
		s.Warning = "This build plays the match differently."
	}
	return s
}

// Damage says what of the replay cannot be played, as after a crash, or is nil.
func (r *Replay) Damage() error { return r.recorded.Damage() }

// Close closes the file.
func (r *Replay) Close() error { return r.recorded.Close() }

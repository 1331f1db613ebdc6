package match

import (
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
)

const tickTime = time.Second / game.TickRate

// A Replay plays a recorded match, and checks each tick against its checksum.
type Replay struct {
	Stage
	// MayStep, if set, is asked before each tick. While it says no, the replay stands still.
	MayStep  func() bool
	onTick   func(*game.World)
	recorded *record.Replay
	player   *replay.Player
	// owed is the time that has yet to be played.
	owed time.Duration
}

// Watch opens a replay. onTick is as in [Options].
func Watch(path string, onTick func(*game.World)) (*Replay, error) {
	stage, err := newStage(0)
	if err != nil {
		return nil, err
	}
	r := &Replay{Stage: stage, onTick: onTick}
	if r.recorded, err = record.OpenReplayFile(path); err != nil {
		return nil, err
	}
	if r.player, err = replay.NewPlayer(r.recorded, r.Schedule, version); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.Actors.SetSession(gameplay.Playback())
	return r, nil
}

// Update plays the ticks that are due at now.
func (r *Replay) Update(now time.Time) error {
	dt := r.lap(now)
	for r.owed = min(r.owed+dt, 8*tickTime); r.owed >= tickTime; r.owed -= tickTime {
		if r.Over() || r.MayStep != nil && !r.MayStep() {
			r.owed = tickTime
			break
		}
		if err := r.player.Step(); err != nil {
			return err
		}
		if r.onTick != nil {
			r.onTick(r.World)
		}
	}
	return r.Actors.Update(dt)
}

// Skip goes forwards or backwards, as far as the replay does.
func (r *Replay) Skip(by time.Duration) error {
	r.Actors.SetSession(gameplay.Playback())
	tick := max(int64(r.World.Tick())+int64(by/tickTime), int64(r.recorded.Start()))
	return r.player.Seek(min(uint64(tick), r.recorded.End()))
}

// Blend returns how far the last update was from one tick to the next.
func (r *Replay) Blend() float32 { return float32(r.owed) / float32(tickTime) }

// Over reports whether the last tick has been played.
func (r *Replay) Over() bool { return r.World.Tick() == r.recorded.End() }

// Damage returns why the replay stops short, as after a crash, or nil.
func (r *Replay) Damage() error { return r.recorded.Damage() }

// Close closes the file.
func (r *Replay) Close() error { return r.recorded.Close() }

package replay

import (
	"fmt"
	"io"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// A Player runs a replay on a world. Between its calls, read the world but do not change it.
type Player struct {
	replay   *record.Replay
	schedule *ecs.Schedule
	world    *ecs.World
	log      *record.Log
	entry    record.Entry
	// keyframe is the one whose ticks are being played.
	keyframe int
	tick     uint64
	// astray says that the world may not be the recorded one, so a seek must restore it.
	astray bool
}

// NewPlayer gives the schedule's world the replay's first state, with its seed and tick
// rate. It refuses a replay of another schema, asset set or game version: the error names
// each, and matches [ecs.ErrSchema], [ErrAssets] or [ErrGameVersion].
func NewPlayer(r *record.Replay, schedule *ecs.Schedule, gameVersion string) (*Player, error) {
	p := &Player{replay: r, schedule: schedule, world: schedule.World()}
	if err := refusal(r, p.world, gameVersion); err != nil {
		return nil, err
	}
	if err := p.restore(0); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Player) restore(keyframe int) error {
	if err := p.replay.Restore(p.world, keyframe); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	p.keyframe, p.tick, p.astray = keyframe, p.world.Tick(), false
	p.log = p.replay.Log(p.tick)
	return nil
}

// Step runs the next tick, or returns io.EOF after the last. Where the recording jumps,
// it restores the new state first. If the result is not the recorded one it returns a
// *[DesyncError]; the tick has run, and playback can go on.
func (p *Player) Step() error {
	if tick := p.world.Tick(); tick != p.tick {
		return fmt.Errorf("replay: the world is at tick %d, and its player at %d: call Seek after changing it", tick, p.tick)
	}
	for keyframes := p.replay.Keyframes(); p.tick == keyframes[p.keyframe].End; {
		switch next := p.keyframe + 1; {
		case next == len(keyframes):
			return io.EOF
		case !keyframes[next].Jump:
			p.keyframe = next
		default:
			if err := p.restore(next); err != nil {
				return err
			}
		}
	}
	err := p.run()
	p.astray = p.astray || err != nil
	return err
}

func (p *Player) run() error {
	e := &p.entry
	if err := p.log.Next(e); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	if err := p.schedule.StepFrame(&e.Frame); err != nil {
		p.log = p.replay.Log(p.tick) // so that the next call does not skip it
		return fmt.Errorf("replay: %w: the frame of tick %d: %w", ecs.ErrDamaged, e.Tick, err)
	}
	if p.tick++; e.Checksum != 0 && e.Checksum != p.world.Checksum() {
		return &DesyncError{Tick: e.Tick}
	}
	return nil
}

// Frame returns the frame of the last Step, which is valid until the next call.
func (p *Player) Frame() *ecs.Frame { return &p.entry.Frame }

// Seek makes the world's Tick the given one, from the replay's Start to its End. It
// simulates from the nearest keyframe, or from where it is if that is nearer. A tick
// that the recording jumped over gives the state after the jump.
func (p *Player) Seek(tick uint64) error {
	if tick < p.replay.Start() || tick > p.replay.End() {
		return fmt.Errorf("replay: tick %d is not recorded: give one from %d to %d", tick, p.replay.Start(), p.replay.End())
	}
	keyframe := p.replay.KeyframeAt(tick)
	if tick > p.replay.Keyframes()[keyframe].End {
		return p.restore(keyframe + 1)
	}
	if keyframe != p.keyframe || tick < p.tick || p.astray || p.world.Tick() != p.tick {
		if err := p.restore(keyframe); err != nil {
			return err
		}
	}
	for p.tick < tick {
		if err := p.Step(); err != nil {
			return err
		}
	}
	return nil
}

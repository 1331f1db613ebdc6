package replay

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// ErrShortAssets says that a system panicked on a replay whose assets have fewer elements than this
// build's. The world has then been reset.
var ErrShortAssets = errors.New("a system panicked, and the replay has fewer elements of an asset than this build")

// A Player runs a replay on a world. Between its calls, read the world but do not change it.
type Player struct {
	// OnTick, if set, is called after each tick that Update runs. It is the place to read the world's events.
	OnTick func(tick uint64, frame *ecs.Frame)
	// MayStep, if set, is asked before each tick of Update. While it says no, the replay stands still.
	MayStep func() bool
	// OnSeek, if set, is called as each Seek begins, also one that an inspector's page has asked for.
	OnSeek func()

	replay     *record.Replay
	loader     *record.Loader
	schedule   *ecs.Schedule
	world      *ecs.World
	otherBuild error
	closed     bool

	log   *record.Log
	entry record.Entry
	frame *ecs.Frame
	// keyframe is the one whose ticks are being played, and assets are those that it came with.
	keyframe int
	assets   *ecs.Assets
	tick     uint64

	comparer comparer
	clock    clock
	// previous is nil until it is asked for.
	previous *ecs.World
}

// NewPlayer gives the schedule's world the replay's first state, with its seed, its tick rate and,
// until [Player.Close], its assets. A replay of another build plays too: see [Player.OtherBuild].
// The options are for migrating its keyframes, assets and frames. On error the world is unchanged.
func NewPlayer(r *record.Replay, schedule *ecs.Schedule, gameVersion string, options ...ecs.LoadOption) (*Player, error) {
	p, err := newPlayer(r, schedule, gameVersion, options)
	if err != nil {
		return nil, err
	}
	if err := p.restore(0); err != nil {
		return nil, errors.Join(p.otherBuild, err)
	}
	return p, nil
}

// newPlayer leaves the world alone.
func newPlayer(r *record.Replay, schedule *ecs.Schedule, gameVersion string, options []ecs.LoadOption) (*Player, error) {
	w := schedule.World()
	loader, err := record.NewLoader(r, w, gameVersion, options...)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	return &Player{
		replay: r, loader: loader, schedule: schedule, world: w, otherBuild: otherBuild(r.Header(), loader, w, gameVersion),
		log: r.Log(r.Start()), frame: &ecs.Frame{}, comparer: comparer{checksums: r.ChecksumsFit(w)}, clock: clock{speed: 1},
	}, nil
}

// Close gives the world its own assets back, and leaves it its state. So does anything else that
// replaces the world's state, such as Reset. The replay's file stays open.
func (p *Player) Close() {
	p.closed = true
	record.ReturnAssets(p.world)
}

// restore gives the world a keyframe's state.
func (p *Player) restore(keyframe int) error {
	if err := p.loader.Load(p.world, keyframe); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	p.keyframe, p.assets, p.tick = keyframe, p.world.Assets(), p.world.Tick()
	p.closed = false
	delta.SetPlayback(p.schedule, playback{p})
	p.comparer.agree(p.tick)
	p.log.Restart(p.tick)
	p.keepPrevious()
	return nil
}

// replaced reports whether the game has given the world another state.
func (p *Player) replaced() bool { return p.world.Tick() != p.tick || p.world.Assets() != p.assets }

// Step runs the next tick, or returns io.EOF after the last. Where the recording jumps, or
// damage is skipped, it restores the next keyframe first.
//
// If a replay of this build gives another result than the recorded one, Step returns a
// *[DesyncError]; for one of another build it only adds to [Player.Drifts]. If migrating loses
// data that no option allows, it returns a *[ecs.LossError]. After either, playback can go on,
// unless the loss is in a keyframe that the recording jumps to.
func (p *Player) Step() error {
	if p.replaced() {
		return fmt.Errorf("replay: the world is at tick %d, and its player left it at %d: call Seek after changing it", p.world.Tick(), p.tick)
	}
	if err := p.passKeyframes(); err != nil {
		return err
	}
	p.keepPrevious()
	return p.run()
}

// passKeyframes goes on to the keyframe that the next tick follows.
func (p *Player) passKeyframes() error {
	for keyframes := p.replay.Keyframes(); p.tick == keyframes[p.keyframe].End; {
		switch next := p.keyframe + 1; {
		case next == len(keyframes):
			return io.EOF
		case keyframes[next].Jump || p.comparer.astray && !p.comparer.unloadable:
			if err := p.restore(next); err != nil {
				return err
			}
		default:
			p.keyframe = next
		}
	}
	return nil
}

// run runs the next tick of the log, and compares the result with what the replay has of it.
func (p *Player) run() error {
	e := &p.entry
	if err := p.log.Next(e); err != nil {
		return fmt.Errorf("replay: %w", err)
	}
	frame, loss := p.loader.Frame(&e.Frame)
	if frame == nil {
		return p.refuseFrame(loss)
	}
	if err := p.simulate(frame); err != nil {
		return p.refuseFrame(err)
	}
	p.frame = frame
	p.tick++
	err := p.compare(e.Checksum)
	if loss != nil {
		return errors.Join(fmt.Errorf("replay: the frame of tick %d: %w", e.Tick, loss), err)
	}
	return err
}

// simulate takes one step. Systems may index an asset by what only this build has, such as a new
// value of an enum. The recorded list is not filled up for them, since its length may mean something.
func (p *Player) simulate(frame *ecs.Frame) (err error) {
	returned := false
	defer func() {
		if returned {
			return
		}
		short := p.loader.ShortAssets()
		if len(short) == 0 {
			return
		}
		if cause := recover(); cause != nil {
			p.world.Reset()
			err = fmt.Errorf("%w (%s): %v", ErrShortAssets, strings.Join(short, ", "), cause)
		}
	}()
	err = p.schedule.StepFrame(frame)
	if returned = true; err != nil {
		return fmt.Errorf("%w: %w", ecs.ErrDamaged, err)
	}
	return nil
}

func (p *Player) refuseFrame(why error) error {
	p.log.Restart(p.tick) // so that the next call does not skip it
	return fmt.Errorf("replay: the frame of tick %d: %w", p.tick, why)
}

// Frame returns the frame of the last Step, in this build's schema. It is valid until the next call.
func (p *Player) Frame() *ecs.Frame { return p.frame }

// Ended reports whether the last tick has been played.
func (p *Player) Ended() bool { return p.tick == p.replay.End() }

// Skipped returns the damaged parts of the replay that begin at or before the world's tick.
func (p *Player) Skipped() ecs.ReadOnly[record.Gap] {
	gaps, n := p.replay.Gaps(), 0
	for n < len(gaps) && (gaps[n].From <= p.tick || p.Ended()) {
		n++
	}
	return gaps[:n]
}

// Seek makes the world's Tick the given one, from the replay's Start to its End. It
// simulates from the nearest keyframe, or from where it is if that is nearer. A tick
// that the recording jumped over, or that damage has cost, gives the next state that it has.
func (p *Player) Seek(tick uint64) error {
	if tick < p.replay.Start() || tick > p.replay.End() {
		return fmt.Errorf("replay: tick %d is not recorded: give one from %d to %d", tick, p.replay.Start(), p.replay.End())
	}
	if p.OnSeek != nil {
		p.OnSeek()
	}
	p.clock.hold()
	keyframe := p.replay.KeyframeAt(tick)
	if tick > p.replay.Keyframes()[keyframe].End {
		return p.restore(keyframe + 1)
	}
	if keyframe != p.keyframe || tick < p.tick || p.comparer.astray || p.replaced() {
		if err := p.restore(keyframe); err != nil {
			return err
		}
	}
	for p.tick < tick {
		if p.tick+1 == tick {
			p.keepPrevious()
		}
		if err := p.run(); err != nil {
			p.keepPrevious()
			return err
		}
	}
	return nil
}

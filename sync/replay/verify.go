package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// ErrUnverified says that nothing differed, but that the replay has ticks whose result
// no checksum or keyframe shows.
var ErrUnverified = errors.New("replay: not all of it could be compared")

// A DesyncError says that the simulation left the recording.
type DesyncError struct {
	// Tick is the first at which that showed.
	Tick uint64
	// Report, from [Verify] alone, compares the simulated state (local) with the next
	// keyframe (remote), which may be of a later tick. It is nil if there is none.
	Report *record.Report
}

func (e *DesyncError) Error() string {
	text := fmt.Sprintf("replay: the state after tick %d is not the recorded one", e.Tick)
	if e.Report != nil {
		text += "\n" + e.Report.String()
	}
	return text
}

// Verify simulates all of a replay with its assets, and compares every checksum and keyframe. It
// returns nil only if the result of every tick was compared. Otherwise it returns why the
// replay is of another build, as [Player.OtherBuild] does, a *[DesyncError], the replay's Damage unless
// that is only a cut, or [ErrUnverified]. The schedule's world keeps its own assets, and on
// success has the last state.
func Verify(r *record.Replay, schedule *ecs.Schedule, gameVersion string) error {
	p, err := newPlayer(r, schedule, gameVersion, nil)
	if err != nil {
		return err
	}
	var damage error
	if len(r.Gaps()) > 0 {
		damage = fmt.Errorf("replay: %w", r.Damage())
	}
	if p.otherBuild != nil {
		return errors.Join(p.otherBuild, damage)
	}
	defer p.Close()
	var uncompared error
	if r.Start() == r.End() {
		uncompared = fmt.Errorf("%w: it has no ticks", ErrUnverified)
	}
	for i := range r.Keyframes() {
		if err := p.verify(i); err != nil {
			if damage != nil {
				return errors.Join(err, damage)
			}
			return err
		}
		if agreed := p.comparer.agreed; agreed != p.tick && uncompared == nil {
			uncompared = fmt.Errorf("%w: ticks %d to %d are followed by no keyframe, and no checksum that this release can compare", ErrUnverified, agreed, p.tick-1)
		}
	}
	return cmp.Or(damage, uncompared)
}

// verify plays the ticks after a keyframe, and compares the result with the next one.
func (p *Player) verify(keyframe int) error {
	at := p.replay.Keyframes()[keyframe]
	if at.Jump {
		if err := p.restore(keyframe); err != nil {
			return err
		}
	}
	p.keyframe = keyframe
	var first *DesyncError
	for p.tick < at.End {
		err := p.run()
		if desync, ok := errors.AsType[*DesyncError](err); ok {
			first = cmp.Or(first, desync)
		} else if err != nil {
			return err
		}
	}
	if next, reached := p.reachedKeyframe(); reached {
		report, err := p.report(next)
		if err != nil {
			return err
		}
		if report != nil {
			first = cmp.Or(first, &DesyncError{Tick: report.Tick})
			first.Report = report
		}
	}
	if first != nil {
		return first
	}
	return nil
}

// report returns nil if the world is in a keyframe's state.
func (p *Player) report(keyframe int) (*record.Report, error) {
	same, err := p.compareKeyframe(keyframe)
	if same || err != nil {
		return nil, err
	}
	// Both states are in memory already, so no limit protects anything.
	report, err := record.NewReport(p.tick-1, p.world.AppendSnapshot(nil), p.comparer.recorded.AppendSnapshot(nil), record.WithMemoryLimit(math.MaxInt64))
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	report.Note = "this run against the next keyframe"
	return report, nil
}

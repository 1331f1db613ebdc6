package replay

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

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

// Verify simulates all of a replay, and compares every checksum and keyframe. It returns
// the errors of [NewPlayer], a *[DesyncError], or the replay's Damage unless that is
// only a cut. On success the schedule's world has the last state.
func Verify(r *record.Replay, schedule *ecs.Schedule, gameVersion string) error {
	p, err := NewPlayer(r, schedule, gameVersion)
	if err != nil {
		return err
	}
	for i, keyframe := range r.Keyframes() {
		if keyframe.Jump && i > 0 {
			if err := p.restore(i); err != nil {
				return err
			}
		}
		if err := p.verify(i); err != nil {
			return err
		}
	}
	if err := r.Damage(); err != nil && !errors.Is(err, record.ErrTruncated) {
		return fmt.Errorf("replay: it is right up to tick %d, but then: %w", r.End(), err)
	}
	return nil
}

// verify plays the ticks after a keyframe, and compares the result with the next one.
func (p *Player) verify(keyframe int) error {
	keyframes := p.replay.Keyframes()
	var first *DesyncError
	for p.tick < keyframes[keyframe].End {
		err := p.Step()
		if desync, ok := errors.AsType[*DesyncError](err); ok && first == nil {
			first = desync
		} else if !ok && err != nil {
			return err
		}
	}
	if next := keyframe + 1; next < len(keyframes) && !keyframes[next].Jump {
		report, err := p.compare(next)
		if err != nil {
			return fmt.Errorf("replay: %w", err)
		}
		if report != nil {
			if first == nil {
				first = &DesyncError{Tick: report.Tick}
			}
			first.Report = report
		}
	}
	if first != nil {
		return first
	}
	return nil
}

// compare returns nil if the world is in a keyframe's state.
func (p *Player) compare(keyframe int) (*record.Report, error) {
	recorded, err := p.replay.AppendSnapshot(nil, keyframe)
	simulated := p.world.AppendSnapshot(nil)
	if err != nil || bytes.Equal(simulated, recorded) {
		return nil, err
	}
	report, err := record.NewReport(p.tick-1, simulated, recorded)
	if err == nil {
		report.Note = "this run against the next keyframe"
	}
	return report, err
}

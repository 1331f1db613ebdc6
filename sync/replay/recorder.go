package replay

import (
	"io"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// A Recorder steps a world in place of its schedule, and records each tick with its
// checksum. A change to the world between ticks, such as loading a save, is recorded as
// a whole keyframe: make frequent changes with commands.
type Recorder struct {
	schedule *ecs.Schedule
	writer   *record.Writer
	// checksum and assets are the world's after the last tick.
	checksum, assets uint64
}

// NewRecorder begins a replay with the present state and the assets of the schedule's world.
func NewRecorder(out io.Writer, schedule *ecs.Schedule, config record.Config) (*Recorder, error) {
	writer, err := record.NewWriter(out, schedule.World(), config)
	if err != nil {
		return nil, err
	}
	return &Recorder{schedule, writer, schedule.World().Checksum(), schedule.World().Assets().Hash()}, nil
}

// StepFrame is [ecs.Schedule.StepFrame], and records the tick. A frame that does not fit
// the schema is neither run nor recorded. After a write has failed, ticks still run, and
// each call returns that error.
func (r *Recorder) StepFrame(frame *ecs.Frame) error {
	w := r.schedule.World()
	if now := w.Checksum(); now != r.checksum || w.Assets().Hash() != r.assets {
		r.checksum, r.assets = now, w.Assets().Hash()
		_ = r.writer.WriteJump(w) // WriteTick repeats the error
	}
	if err := r.schedule.StepFrame(frame); err != nil {
		return err
	}
	r.checksum = w.Checksum()
	return r.writer.WriteTick(frame, w, r.checksum)
}

package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A recorder writes Config.Replay. Its failure doesn't end the match.
type recorder struct {
	writer *record.Writer
	failed bool
}

// recordState records a state that doesn't follow from the log.
func (s *Session) recordState() {
	var err error
	switch r := &s.recorder; {
	case s.config.Replay == nil || r.failed:
	case r.writer == nil:
		r.writer, err = record.NewWriter(s.config.Replay, s.world, record.Config{GameVersion: s.config.GameVersion})
	default:
		err = r.writer.WriteJump(s.world)
	}
	s.recorded(err)
}

func (s *Session) recordTick(after *ecs.World, checksum uint64) {
	if w := s.recorder.writer; w != nil {
		s.recorded(w.WriteTick(&s.frame, after, checksum))
	}
}

// recordEnd lets the ticks since the last checksum be verified.
func (s *Session) recordEnd() {
	if w := s.recorder.writer; w != nil {
		s.recorded(w.WriteEnd(s.confirmedState()))
	}
}

func (s *Session) recorded(err error) {
	if err != nil {
		s.recorder = recorder{failed: true}
		s.events.push(session.Event{Kind: session.RecordingFailed, Tick: s.confirmed, Seat: s.seat, Reason: err.Error()})
	}
}

package peer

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

// Recording reports whether a replay is being written.
func (p *Peer) Recording() bool { return p.recorder.writer != nil }

// RecordState records the world's state as one that doesn't follow from the frames.
func (p *Peer) RecordState() {
	var err error
	switch r := &p.recorder; {
	case p.Config.Replay == nil || r.failed:
	case r.writer == nil:
		r.writer, err = record.NewWriter(p.Config.Replay, p.World, record.Config{GameVersion: p.Config.GameVersion})
	default:
		err = r.writer.WriteJump(p.World)
	}
	p.recorded(p.World, err)
}

// RecordTick records a frame, and the state that it led to with its checksum or 0.
func (p *Peer) RecordTick(frame *ecs.Frame, after *ecs.World, checksum uint64) {
	if p.Recording() {
		p.recorded(after, p.recorder.writer.WriteTick(frame, after, checksum))
	}
}

func (p *Peer) recorded(w *ecs.World, err error) {
	if err != nil {
		p.recorder = recorder{failed: true}
		p.Tell(session.Event{Kind: session.RecordingFailed, Tick: w.Tick(), Seat: p.Seat, Reason: err.Error()})
	}
}

// RecordEnd lets the ticks since the last checksum be verified, given the state after them.
func (p *Peer) RecordEnd(last *ecs.World) {
	if p.Recording() {
		p.recorded(last, p.recorder.writer.WriteEnd(last))
	}
}

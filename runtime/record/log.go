package record

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An Entry is one tick of a replay.
type Entry struct {
	Tick  uint64
	Frame ecs.Frame
	// Checksum is the world's after the tick, or 0 if none was recorded. See [Replay.ChecksumsFit].
	Checksum uint64
}

// A Log reads the ticks of a replay in order.
type Log struct {
	replay   *Replay
	scanner  *scanner
	keyframe int
	// tick is that of the scanner's next frame, and from the first that is wanted.
	tick, from uint64
	err        error
}

// Log returns a reader of the recorded ticks from the given one on.
func (r *Replay) Log(from uint64) *Log {
	l := &Log{replay: r, scanner: r.newScanner()}
	l.Restart(from)
	return l
}

// Restart makes the log go on from the given tick, also after an error.
func (l *Log) Restart(from uint64) {
	l.from, l.err = from, nil
	l.enter(max(l.replay.KeyframeAt(from), 0))
}

func (l *Log) enter(keyframe int) {
	at := l.replay.keyframes[keyframe]
	l.keyframe, l.tick, l.scanner.offset = keyframe, at.Tick, at.logOffset
}

// Next fills e with the next tick, and reuses its memory. Ticks rise by one, except
// at a jump. It returns io.EOF after the last.
func (l *Log) Next(e *Entry) error {
	for l.err == nil {
		switch {
		case l.tick < l.replay.keyframes[l.keyframe].End:
			if l.err = l.read(e); l.err == nil && e.Tick >= l.from {
				return nil
			}
		case l.keyframe+1 < len(l.replay.keyframes):
			l.enter(l.keyframe + 1)
		default:
			l.err = io.EOF
		}
	}
	return l.err
}

func (l *Log) read(e *Entry) error {
	k, payload, err := l.scanner.next()
	e.Tick, e.Checksum = l.tick, 0
	switch {
	case err != nil:
		return truncation(err)
	case k == kindCheckedTick && len(payload) >= 8:
		e.Checksum, payload = binary.LittleEndian.Uint64(payload), payload[8:]
	case k != kindTick:
		return l.scanner.damaged("has changed since it was opened")
	}
	if err := e.Frame.UnmarshalBinary(payload); err != nil {
		return fmt.Errorf("%w: tick %d: %w", ecs.ErrDamaged, l.tick, err)
	}
	l.tick++
	return nil
}

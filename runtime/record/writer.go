package record

import (
	"cmp"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Config describes a recording.
type Config struct {
	// GameVersion stands for the game's Go code, which no fingerprint covers.
	GameVersion string
	// KeyframeInterval is how many ticks lie between keyframes, and so the most that
	// a seek simulates. The default is 30 seconds' worth; a negative one writes none
	// after the first.
	KeyframeInterval int
}

// A Writer appends a match to a replay. Each call makes one Write, and what has been
// written is a whole replay, so there is nothing to flush or close. After an error it
// writes no more, and every call returns that error.
type Writer struct {
	out      io.Writer
	err      error
	offset   int64
	interval int
	schema   uint64
	// tick is the next to be written, and keyframe that of the last keyframe.
	tick, keyframe uint64

	// The encoder is its own, since the collector would empty a pool between keyframes.
	encoder                    *zstd.Encoder
	pending, payload, snapshot []byte
}

// NewWriter begins a replay with the state of start.
func NewWriter(out io.Writer, start *ecs.World, config Config) (*Writer, error) {
	w := &Writer{
		out: out, schema: start.Schema().Fingerprint, encoder: newEncoder(),
		interval: cmp.Or(config.KeyframeInterval, 30*start.TickRate()),
	}
	w.pending = replayFormat.appendPreamble(nil)
	w.payload = appendHeader(nil, start, config.GameVersion)
	w.add(kindHeader)
	if err := w.WriteJump(start); err != nil {
		return nil, err
	}
	return w, nil
}

// WriteTick appends the next tick: its sealed frame, and the state that it led to, which
// becomes a keyframe when one is due. checksum is after's Checksum, or 0 to record none.
// A nil after puts the keyframe off. It allocates nothing once its buffers have grown.
func (w *Writer) WriteTick(frame *ecs.Frame, after *ecs.World, checksum uint64) error {
	if after != nil {
		w.check(after)
	}
	if w.err == nil && after != nil && after.Tick() != w.tick+1 {
		w.err = fmt.Errorf("record: tick %d is next, but the world's Tick after it is %d: record every tick, and call WriteJump after a restore", w.tick, after.Tick())
	}
	if w.err != nil {
		return w.err
	}
	k := kindTick
	if checksum != 0 {
		k, w.payload = kindCheckedTick, blit.AppendUint64(w.payload, checksum)
	}
	w.payload, _ = frame.AppendBinary(w.payload)
	w.add(k)
	if w.tick++; after != nil && w.interval > 0 && w.tick-w.keyframe >= uint64(w.interval) {
		w.addKeyframe(kindKeyframe, after)
	}
	return w.flush()
}

// WriteJump appends a state that does not follow from the log, as after a reconnect or a
// recovery. The log goes on from its tick. If that tick was written already, playback
// drops what was written from there on.
func (w *Writer) WriteJump(state *ecs.World) error {
	if w.check(state); w.err != nil {
		return w.err
	}
	w.addKeyframe(kindJump, state)
	return w.flush()
}

func (w *Writer) check(state *ecs.World) {
	if state.Schema().Fingerprint != w.schema {
		panic("record: the world is of another schema than the replay: begin a new one")
	}
}

func (w *Writer) addKeyframe(k kind, state *ecs.World) {
	w.tick, w.keyframe = state.Tick(), state.Tick()
	w.snapshot = state.AppendSnapshot(w.snapshot[:0])
	w.payload = compress(w.encoder, blit.AppendUint64(w.payload, w.tick), w.snapshot)
	w.add(k)
}

// add makes a record of the payload.
func (w *Writer) add(k kind) {
	w.pending, w.payload = appendRecord(w.pending, w.offset, k, w.payload), w.payload[:0]
}

func (w *Writer) flush() error {
	n, err := w.out.Write(w.pending)
	if err == nil && n < len(w.pending) {
		err = io.ErrShortWrite
	}
	if err != nil {
		w.err = fmt.Errorf("record: writing the replay: %w", err)
	}
	w.offset, w.pending = w.offset+int64(n), w.pending[:0]
	return w.err
}

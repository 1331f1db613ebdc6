package record

import (
	"cmp"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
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
	output
	interval int
	schema   uint64
	// build is that of the last keyframe, and written holds the hashes of the assets that the file has.
	build   build
	written map[uint64]bool
	// tick is the next to be written, and keyframe that of the last keyframe.
	tick, keyframe uint64
	// unchecked says that no checksum or keyframe follows the last tick.
	unchecked bool

	// The encoder is its own, since the collector would empty a pool between keyframes.
	encoder           *zstd.Encoder
	payload, snapshot []byte
}

// NewWriter begins a replay with the state and the assets of start.
func NewWriter(out io.Writer, start *ecs.World, config Config) (*Writer, error) {
	w := &Writer{
		output: output{out: out, name: "replay"}, schema: start.Schema().Fingerprint, encoder: newEncoder(),
		interval: cmp.Or(config.KeyframeInterval, 30*start.TickRate()),
		build:    build{checksums: checksumMethod, gameVersion: config.GameVersion}, written: map[uint64]bool{0: true},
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
	w.tick, w.unchecked = w.tick+1, checksum == 0
	switch {
	case after == nil:
	case after.Assets().Hash() != w.build.assets:
		w.addKeyframe(kindJump, after)
	case w.interval > 0 && w.tick-w.keyframe >= uint64(w.interval):
		w.addKeyframe(kindKeyframe, after)
	}
	return w.flush()
}

// WriteJump appends a state that does not follow from the log, as after a reconnect, a
// recovery or a change of assets. The log goes on from its tick. If that tick was written
// already, playback drops what was written from there on.
func (w *Writer) WriteJump(state *ecs.World) error {
	if w.check(state); w.err != nil {
		return w.err
	}
	w.addKeyframe(kindJump, state)
	return w.flush()
}

// WriteEnd appends the state after the last tick, unless that tick has a checksum or a
// keyframe already. Without any of them, it cannot be verified.
func (w *Writer) WriteEnd(state *ecs.World) error {
	w.check(state)
	if w.err != nil || !w.unchecked {
		return w.err
	}
	if state.Tick() != w.tick {
		return fmt.Errorf("record: the replay ends at tick %d, but the world's Tick is %d", w.tick, state.Tick())
	}
	w.addKeyframe(kindKeyframe, state)
	return w.flush()
}

func (w *Writer) check(state *ecs.World) {
	if state.Schema().Fingerprint != w.schema {
		panic("record: the world is of another schema than the replay: begin a new one")
	}
}

func (w *Writer) addKeyframe(k kind, state *ecs.World) {
	w.tick, w.keyframe, w.unchecked = state.Tick(), state.Tick(), false
	w.build.assets = state.Assets().Hash()
	if !w.written[w.build.assets] {
		w.written[w.build.assets] = true
		source := (*store.Assets)(state.Assets()).Source().Append(nil)
		w.payload = compress(w.encoder, blit.AppendUint64(w.payload, w.build.assets), source)
		w.add(kindAssets)
	}
	w.payload = w.build.append(w.payload)
	w.add(kindBuild)
	w.snapshot = state.AppendSnapshot(w.snapshot[:0])
	w.payload = compress(w.encoder, blit.AppendUint64(w.payload, w.tick), w.snapshot)
	w.add(k)
}

// add makes a record of the payload.
func (w *Writer) add(k kind) {
	w.addRecord(k, w.payload)
	w.payload = w.payload[:0]
}

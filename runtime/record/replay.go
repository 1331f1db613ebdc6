package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"sort"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Replay is a recorded match of any schema. It keeps the header and an index of the
// keyframes in memory, and reads the rest on demand. Goroutines may share one.
type Replay struct {
	in        io.ReaderAt
	file      io.Closer
	size      int64 // of the part that is whole
	limits    limits
	header    Header
	keyframes []Keyframe
	damage    error
}

// A Keyframe is a state that a replay holds, and the ticks that follow it.
type Keyframe struct {
	// The log has the frames from Tick up to, but not including, End. End is the next
	// keyframe's Tick, unless that is a jump ahead.
	Tick, End uint64
	// Jump says that the state does not follow from the log before it. That is so for
	// the first, and where the recording peer reconnected or recovered.
	Jump bool

	offset, logOffset int64
}

// OpenReplay checks every record of a replay of size bytes, which need not be trusted.
// One that is cut short or damaged after its first keyframe opens, up to the last whole
// tick before the fault: see [Replay.Damage].
func OpenReplay(in io.ReaderAt, size int64, options ...Option) (*Replay, error) {
	if err := replayFormat.check(in, size); err != nil {
		return nil, err
	}
	r := &Replay{in: in, limits: configure(options)}
	s := newScanner(in, preambleSize, size, r.limits.memory)
	payload, err := s.expect(kindHeader)
	if err == nil {
		r.header, err = readHeader(payload)
	}
	for err == nil {
		r.size = s.offset
		err = r.index(s)
	}
	switch {
	case len(r.keyframes) == 0:
		return nil, truncation(err)
	case errors.Is(err, ErrTruncated), errors.Is(err, ecs.ErrDamaged):
		r.damage = err
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return r, nil
}

// OpenReplayFile is [OpenReplay] on a file, which stays open until [Replay.Close].
func OpenReplayFile(path string, options ...Option) (*Replay, error) {
	file, size, err := openFile(path, replayFormat)
	if err != nil {
		return nil, err
	}
	r, err := OpenReplay(file, size, options...)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	r.file = file
	return r, nil
}

// index takes in the next record.
func (r *Replay) index(s *scanner) error {
	k, payload, err := s.next()
	switch {
	case err != nil:
		return err
	case k < kindJump || k > kindCheckedTick || k != kindJump && len(r.keyframes) == 0:
		return s.damaged("is out of place")
	case k != kindTick && len(payload) < 8:
		return s.damaged("is too short")
	case k >= kindTick && r.End() == math.MaxUint64:
		return s.damaged("follows the last possible tick")
	case k >= kindTick:
		r.keyframes[len(r.keyframes)-1].End++
		return nil
	}
	tick := binary.LittleEndian.Uint64(payload)
	if k == kindKeyframe && (tick != r.End() || tick == r.keyframes[len(r.keyframes)-1].Tick) {
		return s.damaged("is a keyframe of another tick than the log's")
	}
	n := len(r.keyframes)
	for n > 0 && r.keyframes[n-1].Tick >= tick {
		n--
	}
	if n > 0 {
		r.keyframes[n-1].End = min(r.keyframes[n-1].End, tick)
	}
	r.keyframes = append(r.keyframes[:n], Keyframe{tick, tick, k == kindJump, s.start, s.offset})
	return nil
}

// Close closes the file of [OpenReplayFile]. Other replays need no closing.
func (r *Replay) Close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

// Header returns what the replay was recorded with.
func (r *Replay) Header() Header { return r.header }

// Start returns the tick of the first state.
func (r *Replay) Start() uint64 { return r.keyframes[0].Tick }

// End returns a world's Tick after the last frame.
func (r *Replay) End() uint64 { return r.keyframes[len(r.keyframes)-1].End }

// Damage returns why the replay ends before its file does, or nil. It matches
// [ErrTruncated], which is what a crash leaves, or [ecs.ErrDamaged].
func (r *Replay) Damage() error { return r.damage }

// Keyframes returns at least one keyframe, by ascending tick. Do not change them.
func (r *Replay) Keyframes() ecs.ReadOnly[Keyframe] { return r.keyframes }

// KeyframeAt returns the index of the last keyframe at or before tick, or -1.
func (r *Replay) KeyframeAt(tick uint64) int {
	return sort.Search(len(r.keyframes), func(i int) bool { return r.keyframes[i].Tick > tick }) - 1
}

// AppendSnapshot appends the snapshot of the i-th keyframe.
func (r *Replay) AppendSnapshot(b []byte, i int) ([]byte, error) {
	at := r.keyframes[i]
	s := newScanner(r.in, at.offset, at.logOffset, r.limits.memory)
	_, payload, err := s.next()
	if err == nil && len(payload) < 8 {
		err = s.damaged("has changed since it was opened")
	}
	if err == nil {
		b, err = Decompress(b, payload[8:], r.limits.memory)
	}
	return b, at.explain(truncation(err))
}

// World builds the i-th keyframe without the game's code, as [ecs.Open] does.
func (r *Replay) World(i int) (*ecs.World, error) {
	snapshot, err := r.AppendSnapshot(nil, i)
	if err != nil {
		return nil, err
	}
	w, err := ecs.Open(snapshot, r.limits.load())
	if err == nil && (w.Tick() != r.keyframes[i].Tick || w.Schema().Fingerprint != r.header.Fingerprint) {
		w, err = nil, fmt.Errorf("%w: it holds another tick or schema", ecs.ErrDamaged)
	}
	return w, r.keyframes[i].explain(err)
}

// Restore makes the i-th keyframe the state of w, which must be of the replay's schema.
// On error w is unchanged.
func (r *Replay) Restore(w *ecs.World, i int) error {
	at := r.keyframes[i]
	snapshot, err := r.AppendSnapshot(nil, i)
	if err != nil {
		return err
	}
	s, err := store.OpenSnapshot(snapshot)
	switch {
	case err != nil:
	case r.header.Fingerprint != w.Schema().Fingerprint:
		err = ecs.ErrSchema
	case string(s.Descriptor) != string(w.Schema().Encoded) || len(s.State) < 8 || binary.LittleEndian.Uint64(s.State) != at.Tick:
		err = fmt.Errorf("%w: it holds another tick or schema", ecs.ErrDamaged)
	default:
		err = w.Load(snapshot, r.limits.load()) // which, unlike Restore, bounds memory
	}
	return at.explain(err)
}

func (k Keyframe) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the keyframe of tick %d: %w", k.Tick, err)
}

package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sort"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Replay is a recorded match of any schema. It keeps the header and an index of the
// keyframes in memory, and reads the rest on demand. Goroutines may share one.
type Replay struct {
	in        io.ReaderAt
	file      io.Closer
	size      int64
	limits    limits
	header    Header
	keyframes []Keyframe
	// assets holds the offset of each asset set, by its hash.
	assets map[uint64]int64
	// checked says that a tick has a checksum, and checksums is their method.
	checked   bool
	checksums uint32
	gaps      []Gap
	// cut is why the last record is not whole, or nil.
	cut error
}

// A Keyframe is a state that a replay holds, and the ticks that follow it.
type Keyframe struct {
	// The log has the frames from Tick up to, but not including, End. End is the next
	// keyframe's Tick, unless that is a jump ahead.
	Tick, End uint64
	// Jump says that the state does not follow from the log before it. That is so for
	// the first, where the recording peer reconnected or recovered, and after a [Gap].
	Jump bool

	offset, logOffset int64
	// assets is the hash of those that its ticks ran with.
	assets uint64
}

// OpenReplay checks every record of a replay of size bytes, which need not be trusted.
// One that is cut short or damaged opens if any keyframe is intact: see [Replay.Damage].
func OpenReplay(in io.ReaderAt, size int64, options ...Option) (*Replay, error) {
	version, err := replayFormat.check(in, size)
	if errors.Is(err, ErrNotReplay) {
		if _, other := demoFormat.check(in, size); other == nil {
			return nil, fmt.Errorf("%w: it is a state-sync client's demo, which OpenDemo opens", err)
		}
	}
	if err != nil && !errors.Is(err, ecs.ErrDamaged) {
		return nil, err
	}
	r := &Replay{in: in, size: size, limits: configure(options), header: Header{Partial: true}, assets: map[uint64]int64{}}
	if version == 1 {
		r.checksums = 1
	}
	x := indexer{Replay: r, search: search{scanner: r.newScanner()}}
	if err != nil {
		x.lose(0, err)
	}
	if err := x.run(); err != nil {
		return nil, err
	}
	switch {
	case len(r.keyframes) == 0 && len(r.gaps) > 0:
		return nil, fmt.Errorf("%w; no keyframe is intact", r.gaps[0].cause)
	case len(r.keyframes) == 0:
		return nil, cmp.Or(r.cut, ErrTruncated)
	case r.header.TickRate == 0:
		if err := r.rebuildHeader(); err != nil {
			return nil, errors.Join(r.Damage(), err)
		}
	}
	return r, nil
}

func (r *Replay) newScanner() *scanner {
	return newScanner(r.in, preambleSize, r.size, r.limits.record())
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

// Keyframes returns at least one keyframe, by ascending tick. Do not change them.
func (r *Replay) Keyframes() ecs.ReadOnly[Keyframe] { return r.keyframes }

// KeyframeAt returns the index of the last keyframe at or before tick, or -1.
func (r *Replay) KeyframeAt(tick uint64) int {
	return sort.Search(len(r.keyframes), func(i int) bool { return r.keyframes[i].Tick > tick }) - 1
}

// AppendSnapshot appends the snapshot of the i-th keyframe.
func (r *Replay) AppendSnapshot(b []byte, i int) ([]byte, error) {
	at := r.keyframes[i]
	b, err := r.unpack(b, r.newScanner(), at.offset, false)
	return b, at.explain(err)
}

// unpack appends what the keyframe or the asset set at offset holds. forGame is as for decompress.
func (r *Replay) unpack(b []byte, s *scanner, offset int64, forGame bool) ([]byte, error) {
	s.offset = offset
	_, payload, err := s.next()
	switch {
	case err != nil:
		return b, truncation(err)
	case len(payload) < 8:
		return b, s.damaged("has changed since it was opened")
	}
	return r.limits.decompress(b, payload[8:], forGame)
}

var errMisfit = fmt.Errorf("%w: it holds another tick or schema", ecs.ErrDamaged)

// World builds the i-th keyframe without the game's code, as [ecs.Open] does.
func (r *Replay) World(i int) (*ecs.World, error) {
	snapshot, err := r.AppendSnapshot(nil, i)
	if err != nil {
		return nil, err
	}
	w, err := r.limits.open(snapshot, r.size)
	if err == nil && (w.Tick() != r.keyframes[i].Tick || w.Schema().Fingerprint != r.header.Fingerprint) {
		w, err = nil, errMisfit
	}
	return w, r.keyframes[i].explain(err)
}

// Restore is [Loader.Load] for a world of the replay's schema and game version.
func (r *Replay) Restore(w *ecs.World, i int) error {
	if r.header.Fingerprint != w.Schema().Fingerprint {
		return r.keyframes[i].explain(ecs.ErrSchema)
	}
	l, err := NewLoader(r, w, r.header.GameVersion)
	if err != nil {
		return err
	}
	return l.Load(w, i)
}

func (k Keyframe) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the keyframe of tick %d: %w", k.Tick, err)
}

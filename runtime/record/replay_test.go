package record

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// ticksOf reads the log, and checks each frame.
func ticksOf(t *testing.T, r *Replay, from uint64) (ticks []uint64) {
	t.Helper()
	var e Entry
	for log := r.Log(from); ; ticks = append(ticks, e.Tick) {
		err := log.Next(&e)
		if errors.Is(err, io.EOF) {
			return ticks
		}
		if check(t, err); !e.Frame.Equal(frameOf(e.Tick)) || (e.Checksum == 0) != (e.Tick%2 == 1) {
			t.Fatalf("tick %d has another frame, or checksum %d", e.Tick, e.Checksum)
		}
	}
}

func span(from, to uint64) (ticks []uint64) {
	for ; from < to; from++ {
		ticks = append(ticks, from)
	}
	return ticks
}

func TestReplayOpensWithoutTheGame(t *testing.T) {
	rec := newRecording(10).record(t, 35)
	path := filepath.Join(t.TempDir(), "a.replay")
	check(t, os.WriteFile(path, rec.Bytes(), 0o666))
	r, err := OpenReplayFile(path)
	check(t, err)
	defer r.Close()
	h := r.Header()
	if h.GameVersion != "1.2" || h.TickRate != 25 || h.Fingerprint != rec.Schema().Fingerprint || !bytes.Equal(h.Descriptor, rec.Schema().Encoded) {
		t.Errorf("the header is %+v", h)
	}
	if r.Start() != 0 || r.End() != 35 || r.Damage() != nil || len(r.Keyframes()) != 4 {
		t.Fatalf("ticks %d to %d, damage %v, keyframes %v", r.Start(), r.End(), r.Damage(), r.Keyframes())
	}
	for from := range uint64(37) {
		if got := ticksOf(t, r, from); !slices.Equal(got, span(from, 35)) {
			t.Errorf("the log from %d has ticks %v", from, got)
		}
	}
	again := newGame(ecs.WithTickRate(25))
	for i, k := range r.Keyframes() {
		again.runTo(uint64(10 * i))
		if diff := ecs.Diff(must(r.World(i)), again.World); !diff.Empty() || k.Jump != (i == 0) {
			t.Errorf("keyframe %+v: %v", k, diff)
		}
	}
	if err := r.Restore(ecs.NewWorld(must(desc.Link(&desc.Module{Name: "other"}))), 0); !errors.Is(err, ecs.ErrSchema) {
		t.Errorf("restoring into another schema gave %v", err)
	}
}

func TestReplayCutAtAnyBytePlaysToItsLastWholeTick(t *testing.T) {
	plain := newRecording(-1).record(t, 12).sizes
	rec := newRecording(5).record(t, 12)
	for size := 1; size <= rec.Len(); size++ {
		r, err := open(rec.Bytes()[:size])
		if size < rec.sizes[0] {
			if !errors.Is(err, ErrTruncated) {
				t.Fatalf("%d bytes, before the first state is whole, gave %v", size, err)
			}
			continue
		}
		check(t, err)
		whole := 0 // a tick is whole without the keyframe that follows it
		for whole < 12 && rec.sizes[whole]+plain[whole+1]-plain[whole] <= size {
			whole++
		}
		if got := ticksOf(t, r, 0); !slices.Equal(got, span(0, uint64(whole))) || r.End() != uint64(whole) {
			t.Fatalf("%d bytes have ticks %v, want %d", size, got, whole)
		}
		if err := r.Damage(); err != nil && (!errors.Is(err, ErrTruncated) || slices.Contains(rec.sizes, size)) {
			t.Fatalf("%d bytes have damage %v", size, err)
		}
	}
}

func TestJumpsSkipOrReplaceTicks(t *testing.T) {
	for to, want := range map[uint64][]uint64{40: slices.Concat(span(0, 25), span(40, 45)), 25: span(0, 45), 20: span(0, 45), 13: span(0, 45), 0: span(0, 45)} {
		rec := newRecording(10).record(t, 25)
		rec.game = newGame(ecs.WithSeed(9))
		rec.runTo(to)
		check(t, rec.writer.WriteJump(rec.World))
		r := must(open(rec.record(t, 45).Bytes()))
		if got := ticksOf(t, r, 0); !slices.Equal(got, want) {
			t.Errorf("with a jump to %d the ticks are %v", to, got)
		}
		for i, k := range r.Keyframes() {
			if jumped := must(r.World(i)).Seed() == 9; jumped != (k.Tick >= to) || k.Jump != (i == 0 || k.Tick == to) {
				t.Errorf("with a jump to %d, keyframe %+v is of the wrong timeline", to, k)
			}
		}
	}
}

func TestOptionalRecordsAreSkipped(t *testing.T) {
	rec := newRecording(-1).record(t, 2)
	rec.writer.add(kindOptional + 3)
	if r := must(open(rec.record(t, 4).Bytes())); r.Damage() != nil || len(ticksOf(t, r, 0)) != 4 {
		t.Errorf("it ends at %d with %v", r.End(), r.Damage())
	}
}

func TestOtherFilesAreRefusedByKind(t *testing.T) {
	rec := newRecording(-1)
	for want, data := range map[error][]byte{
		ErrNotReplay:    rec.AppendSnapshot(nil),
		ecs.ErrVersion:  blit.AppendUint32([]byte("ECSGRPLY"), 3),
		ecs.ErrTooLarge: rec.Bytes(),
	} {
		if _, err := open(data, WithMemoryLimit(100)); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	dir := t.TempDir()
	if _, err := OpenReplayFile(dir); !errors.Is(err, ErrNotReplay) || !strings.Contains(err.Error(), dir) {
		t.Errorf("a folder gave %v", err)
	}
	if _, err := OpenReplayFile(filepath.Join(dir, "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestLongReplayIsNotLoadedWhole(t *testing.T) {
	rec := newRecording(5000).record(t, 50_000)
	var e Entry
	used := allocated(func() {
		log := must(open(rec.Bytes())).Log(25_000)
		for range 25_000 {
			check(t, log.Next(&e))
		}
	})
	if size := uint64(rec.Len()); used > size/5 || e.Tick != 49_999 {
		t.Errorf("reading %d bytes, to tick %d, allocated %d", size, e.Tick, used)
	}
}

// sealed makes a file with right checks from kinds and sized payloads, so that a fuzzer gets past them.
func sealed(f format, body []byte) []byte {
	data := f.appendPreamble(nil)
	for r := blit.NewReader(body); r.Len() > 0 && r.Err() == nil; {
		data = appendRecord(data, 0, kind(r.Uint8()), r.Bytes(r.Count(1)))
	}
	return data
}

func unsealed(data []byte) (body []byte) {
	for s := newScanner(bytes.NewReader(data), preambleSize, int64(len(data)), len(data)); ; {
		k, payload, err := s.next()
		if err != nil {
			return body
		}
		body = appendSized(append(body, byte(k)), payload)
	}
}

func FuzzOpenReplay(f *testing.F) {
	rec := newRecording(2).record(f, 3)
	check(f, rec.writer.WriteJump(newGame().World))
	f.Add(rec.Bytes())
	f.Add(unsealed(rec.Bytes()))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, sealed(replayFormat, data)} {
			r, err := open(file, WithMemoryLimit(1<<20))
			if err != nil {
				continue
			}
			var e Entry
			next, ticks := r.Start(), uint64(0)
			for i, k := range r.Keyframes() {
				if w, err := r.World(i); k.Tick < next || k.End < k.Tick || err == nil && w.Tick() != k.Tick {
					t.Fatalf("the keyframes are %+v", r.Keyframes())
				}
				next, ticks = k.End, ticks+k.End-k.Tick
			}
			for log := r.Log(0); err == nil; ticks-- {
				if err = log.Next(&e); errors.Is(err, io.EOF) != (ticks == 0) && !errors.Is(err, ecs.ErrDamaged) {
					t.Fatalf("with %d ticks left the log gave %v", ticks, err)
				}
			}
		}
	})
}

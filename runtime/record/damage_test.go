package record

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// released rewrites a replay as version 1, which has no builds and no assets.
func released(data []byte) []byte {
	old := format{magic: replayFormat.magic, version: 1}.appendPreamble(nil)
	for _, e := range extents(data) {
		if e.kind < kindBuild {
			old = appendRecord(old, 0, e.kind, data[e.payload:e.end-checkSize])
		}
	}
	return old
}

func extents(data []byte) (all []extent) {
	s := newScanner(bytes.NewReader(data), 0, int64(len(data)), len(data))
	for at := int64(preambleSize); at < s.size; at = all[len(all)-1].end {
		all = append(all, must(s.head(at)))
	}
	return all
}

// survivors is a model: the ticks that are left when one record is lost.
func survivors(records []extent, broken int64) (ticks []uint64) {
	tick, playable := uint64(0), false
	for _, e := range records {
		switch {
		case broken >= e.start && broken < e.end:
			playable = false
		case e.kind == kindJump || e.kind == kindKeyframe:
			playable = true
		}
		if e.kind == kindTick || e.kind == kindCheckedTick {
			if playable {
				ticks = append(ticks, tick)
			}
			tick++
		}
	}
	return ticks
}

func TestAFlippedBitIsDamageAndCostsOnlyTheTicksToTheNextKeyframe(t *testing.T) {
	rec := newRecording(5).record(t, 12)
	for _, data := range [][]byte{rec.Bytes(), released(rec.Bytes())} {
		records := extents(data)
		for i := range int64(len(data)) {
			bits := []int64{i % 8}
			if slices.ContainsFunc(records, func(e extent) bool { return i >= e.start && i < e.payload }) {
				bits = []int64{0, 1, 2, 3, 4, 5, 6, 7}
			}
			for _, bit := range bits {
				data[i] ^= 1 << bit
				r, err := open(data)
				switch {
				case i >= 8 && i < preambleSize && errors.Is(err, ecs.ErrVersion):
				case err != nil:
					t.Fatalf("bit %d of byte %d: %v", bit, i, err)
				case r.Damage() == nil || i < records[len(records)-1].start && (errors.Is(r.Damage(), ErrTruncated) || !errors.Is(r.Damage(), ecs.ErrDamaged)):
					t.Fatalf("bit %d of byte %d gave the damage %v", bit, i, r.Damage())
				case !slices.Equal(ticksOf(t, r, 0), survivors(records, i)):
					t.Fatalf("bit %d of byte %d left the ticks %v, want %v", bit, i, ticksOf(t, r, 0), survivors(records, i))
				case r.Header().Fingerprint != rec.Schema().Fingerprint || r.Header().TickRate != 25 || r.Header().Partial != (r.Header().GameVersion != "1.2"):
					t.Fatalf("bit %d of byte %d left the header %+v", bit, i, r.Header())
				case r.Header().Partial && len(data) == rec.Len():
					t.Fatalf("bit %d of byte %d cost a replay of version 2 its game version", bit, i)
				}
				data[i] ^= 1 << bit
			}
		}
	}
}

func TestDamageSaysWhatIsSkipped(t *testing.T) {
	rec := newRecording(10).record(t, 35)
	data := rec.Bytes()
	data[30] ^= 1
	clear(data[rec.sizes[13]:rec.sizes[22]])
	data[rec.sizes[32]+3] ^= 1
	r := must(open(data[:len(data)-1]))
	var ticks [][2]uint64
	for _, g := range r.Gaps() {
		ticks = append(ticks, [2]uint64{g.From, g.To})
	}
	if want := [][2]uint64{{0, 0}, {13, 30}, {32, math.MaxUint64}}; !slices.Equal(ticks, want) || r.Gaps()[1].Offset != int64(rec.sizes[13]) {
		t.Errorf("the gaps are %#v", r.Gaps())
	}
	if err := r.Damage(); errors.Is(err, ErrTruncated) || !strings.Contains(err.Error(), "ticks 13 to 29 are skipped") || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("got %v", err)
	}
}

func TestZerosAtTheEndAreACrash(t *testing.T) {
	rec := newRecording(-1).record(t, 6)
	for size := rec.sizes[3]; size < rec.sizes[4]-1; size++ {
		r := must(open(slices.Concat(rec.Bytes()[:size], make([]byte, 2*readSize))))
		if r.End() != 3 || !errors.Is(r.Damage(), ErrTruncated) {
			t.Fatalf("after %d bytes it ends at %d with %v", size, r.End(), r.Damage())
		}
	}
	r := must(open(slices.Concat(rec.Bytes()[:rec.sizes[3]], rec.Bytes()[rec.sizes[4]:])))
	if r.End() != 3 || !errors.Is(r.Damage(), ecs.ErrDamaged) {
		t.Errorf("without one record it ends at %d with %v", r.End(), r.Damage())
	}
}

func TestLongRecordsAreToldFromACut(t *testing.T) {
	noise := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	rec := newRecording(-1)
	start := rec.Len()
	var frame ecs.Frame
	frame.AddCommandWire(ecs.Host, 7, noise[:100_000])
	for range 3 {
		check(t, rec.writer.WriteTick(&frame, nil, 0))
	}
	ticks := bytes.Clone(rec.Bytes())
	ticks[start+3] ^= 0x40 // the first one's length now leads out of the file
	if err := must(open(ticks[:len(ticks)-9])).Damage(); !errors.Is(err, ecs.ErrDamaged) {
		t.Errorf("a false length before a cut gave %v", err)
	}
	keyframe := appendRecord(rec.Bytes(), 0, kindJump, Compress(make([]byte, 8), noise))
	if r := must(open(keyframe[:len(keyframe)-9])); !errors.Is(r.Damage(), ErrTruncated) || r.End() != 3 {
		t.Errorf("a cut in a keyframe gave %v", r.Damage())
	}
}

type countingReader struct {
	io.ReaderAt
	read int
}

func (c *countingReader) ReadAt(b []byte, offset int64) (int, error) {
	c.read += len(b)
	return c.ReaderAt.ReadAt(b, offset)
}

func TestFalseLengthsCostLinearTime(t *testing.T) {
	const size = 2 << 20
	for _, between := range []kind{0, kindTick} {
		data := newRecording(-1).record(t, 3).Bytes()
		for len(data) < size {
			data = append(blit.AppendUvarint(append(data, byte(kindJump)), uint64(size-len(data))/2), "12345678\x01"+zstdMagic...)
			if between != 0 {
				data = appendRecord(data, 0, between, nil)
			}
		}
		in := &countingReader{ReaderAt: bytes.NewReader(data)}
		r := must(OpenReplay(in, int64(len(data))))
		if in.read > 40*size || r.End() != 3 || !errors.Is(r.Damage(), ecs.ErrDamaged) {
			t.Errorf("it read %d bytes of %d, and ends at %d with %v", in.read, len(data), r.End(), r.Damage())
		}
	}
}

func TestChecksumsOfAnotherMethodDoNotFit(t *testing.T) {
	rec := newRecording(2).record(t, 1)
	if !must(open(rec.Bytes())).ChecksumsFit(rec.World) {
		t.Error("its own checksums do not fit")
	}
	rec.writer.build.checksums++
	if must(open(rec.record(t, 4).Bytes())).ChecksumsFit(rec.World) {
		t.Error("those of another method fit")
	}
}

package record

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCompressionRoundTripsAtItsLimit(t *testing.T) {
	noise := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, data := range [][]byte{nil, {7}, noise[:255], noise[:window], noise, make([]byte, 8<<20), bytes.Repeat(noise[:999], 2000)} {
		compressed := Compress([]byte("ab"), data)[2:]
		if got, err := Decompress([]byte("cd"), compressed, len(data)); err != nil || string(got) != "cd"+string(data) {
			t.Errorf("%d bytes came back as %d: %v", len(data), len(got)-2, err)
		}
		if _, err := Decompress(nil, compressed, len(data)-1); len(data) > 0 && !errors.Is(err, ecs.ErrTooLarge) {
			t.Errorf("%d bytes, with one less allowed, gave %v", len(data), err)
		}
	}
}

func TestLyingLengthCostsLittleMemory(t *testing.T) {
	var stream bytes.Buffer // which, unlike Compress, leaves the size out of the frame
	encoder := newEncoder()
	encoder.Reset(&stream)
	must(encoder.Write(make([]byte, 64<<20)))
	check(t, encoder.Close())
	for _, bomb := range [][]byte{
		append(blit.AppendUvarint(nil, 1000), stream.Bytes()...),
		append(blit.AppendUvarint(nil, 200<<20), Compress(nil, []byte("tiny"))[1:]...),
	} {
		var err error
		if used := allocated(func() { _, err = Decompress(nil, bomb, 256<<20) }); used > 2<<20 || !errors.Is(err, ecs.ErrDamaged) {
			t.Errorf("it allocated %d bytes, and gave %v", used, err)
		}
	}
}

func FuzzDecompress(f *testing.F) {
	f.Add(Compress(nil, newGame().AppendSnapshot(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1 << 16
		if got, err := Decompress(nil, data, limit); len(got) > limit || err != nil && got != nil {
			t.Fatalf("it gave %d bytes and %v", len(got), err)
		}
		if got, err := Decompress(nil, Compress(nil, data), len(data)); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("the round trip failed: %v", err)
		}
	})
}

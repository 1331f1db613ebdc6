package track

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func blocksOf(s *Set) (blocks []int) {
	for lo, hi := s.Run(0); lo < hi; lo, hi = s.Run(hi) {
		for ; lo < hi; lo += Block {
			blocks = append(blocks, lo/Block)
		}
	}
	return blocks
}

func TestMarksBecomeTheStampsOfAPlainModel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 64, 65, 1024, 4097, 70_000} {
		marks, model := Marks{}.Resized(n), make([]uint64, Blocks(n))
		var stamps Stamps
		var set, read Set
		stamps.Reserve(n)
		for epoch := uint64(1); epoch < 60; epoch++ {
			for range r.IntN(4) {
				lo := r.IntN(n)
				hi := lo + 1
				if r.IntN(2) == 0 {
					marks.Set(uint32(lo))
				} else {
					hi += r.IntN(n-lo) / 4
					marks.Add(lo, hi, 1<<r.IntN(3))
				}
				for i := lo; i < hi; i++ {
					model[i/Block] = epoch
				}
			}
			marks.Stamp(&stamps, n, epoch)
			after := 1 + r.Uint64N(epoch)
			var want []int
			for b, stamp := range model {
				if stamp > after {
					want = append(want, b)
				}
			}
			set.Reset(n, 0)
			set.AddWritten(&stamps, after)
			var tape Tape
			tape.WriteSet(&set)
			read.Reset(n, 0)
			reader := tape.At(0)
			reader.ReadSet(&read)
			if got := blocksOf(&set); !slices.Equal(got, want) || !slices.Equal(blocksOf(&read), want) {
				t.Fatalf("%d values, after epoch %d of %d: got blocks %v, and %v from a tape, want %v", n, after, epoch, got, blocksOf(&read), want)
			}
		}
	}
}

func TestStampsWithoutRoomCountEveryBlock(t *testing.T) {
	var stamps Stamps
	var set Set
	stamps.SetValue(100, 5)
	for after, want := range map[uint64][]int{0: {0, 1, 2}, 4: {0, 1, 2}, 5: nil} {
		set.Reset(130, 0)
		if set.AddWritten(&stamps, after); !slices.Equal(blocksOf(&set), want) {
			t.Errorf("after epoch %d: got %v, want %v", after, blocksOf(&set), want)
		}
	}
}

// specified is the digest of bytes as docs/formats.md has it.
func specified(values []byte) uint64 {
	sum := xxh3.Hash(values[:min(len(values), 4096)])
	for i := 1; i*4096 < len(values); i++ {
		piece := values[i*4096 : min(len(values), (i+1)*4096)]
		sum += xxh3.Hash(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(i)), xxh3.Hash(piece)))
	}
	return sum
}

func TestADigestIsAsSpecifiedAndHashesOnlyWhatChanged(t *testing.T) {
	r, values := rand.New(rand.NewPCG(3, 4)), make([]byte, 0, 50_000)
	var digest Digest
	var set Set
	for range 500 {
		had := len(values)
		if r.IntN(3) == 0 {
			values = values[:r.IntN(13)*4096+r.IntN(2)*r.IntN(800)]
		}
		set.Reset(len(values), 0)
		set.Add(had, len(values))
		if len(values) > 0 {
			i := r.IntN(len(values))
			values[i]++
			set.Add(i, i+1)
		}
		hashed := 0
		got := digest.Update(&set, PieceLen(1), 0, func(lo, hi int) uint64 {
			hashed += hi - lo
			return xxh3.Hash(values[lo:hi])
		})
		if got != specified(values) || hashed > max(len(values)-had, 0)+2*4096 {
			t.Fatalf("from %d bytes to %d: got %x after hashing %d, want %x", had, len(values), got, hashed, specified(values))
		}
	}
}

func TestPiecesArePowersOfTwoOfBlocks(t *testing.T) {
	for size, want := range map[int]int{0: 4096, 1: 4096, 3: 1024, 4: 1024, 12: 256, 64: 64, 5000: 64} {
		if got := PieceLen(size); got != want {
			t.Errorf("values of %d bytes: got %d, want %d", size, got, want)
		}
	}
}

func TestATapeReadsBackWhatIsLeftOfIt(t *testing.T) {
	r, noise := rand.New(rand.NewPCG(5, 6)), make([]byte, 3*pageSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var tape Tape
	var model []byte
	for range 300 {
		switch b, cut := noise[r.IntN(100):][:r.IntN(2*pageSize)], r.IntN(len(model)+1); r.IntN(4) {
		case 0:
			tape.Write(b)
			model = append(model, b...)
		case 1:
			tape.Stream(b)
			model = append(model, b...)
		case 2:
			tape.CutBack(tape.End() - int64(cut))
			model = model[:len(model)-cut]
		default:
			model = model[cut:]
			tape.CutFront(tape.End() - int64(len(model)))
		}
		got, reader := make([]byte, len(model)), tape.At(tape.End()-int64(len(model)))
		if reader.Read(got); !bytes.Equal(got, model) || len(tape.pages) > len(model)/pageSize+2 {
			t.Fatalf("%d bytes in %d pages differ, or take too many", len(model), len(tape.pages))
		}
	}
}

func TestATapeKeepsThePagesThatItUsesAndGivesBackTheRest(t *testing.T) {
	var tape Tape
	page := make([]byte, pageSize)
	fill := func(pages int) {
		for range pages {
			tape.Write(page)
		}
		tape.CutFront(tape.End())
		tape.Trim(0)
	}
	fill(100)
	if n := alloctest.Steady(func() { fill(10) }); n != 0 || len(tape.spare) != 20 {
		t.Errorf("%d allocations, and %d spare pages where 10 are used", n, len(tape.spare))
	}
}

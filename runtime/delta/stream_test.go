package delta

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var widths = []int{1, 7, 23, 56, 57, 64}

func codeAll(s *Stream) {
	for i, bits := range widths {
		s.Lane(i, bits)
	}
}

func TestAReaderGetsWhatWasWritten(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var writer, reader Stream
	var written, read Model
	for range 200 {
		rows := make([][]uint64, 3*(1+r.IntN(20)))
		for i := range rows {
			for _, bits := range widths {
				rows[i] = append(rows[i], r.Uint64()>>(64-r.IntN(bits+1)))
			}
		}
		writer.Write()
		for row := range slices.Chunk(rows, 3) {
			writer.Piece(codeAll, &written, row[0], row[1], row[2])
		}
		end := writer.Len()
		writer.Bits(1<<64-1, 64)
		writer.Rewind(end)
		for _, cut := range []int{1, 0} {
			reader.Read(writer.Bytes()[:len(writer.Bytes())-cut])
			for row := range slices.Chunk(rows, 3) {
				got := make([]uint64, len(widths))
				if reader.Piece(codeAll, &read, row[0], row[1], got); cut == 0 && !slices.Equal(got, row[2]) {
					t.Fatalf("read %v, want %v", got, row[2])
				}
			}
			if reader.Done() != (cut == 0) {
				t.Fatalf("with %d bytes cut, Done is %t", cut, reader.Done())
			}
		}
	}
}

func FuzzStream(f *testing.F) {
	f.Add([]byte{0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1})
	f.Fuzz(func(t *testing.T, data []byte) {
		var s Stream
		var m Model
		base, to := make([]uint64, len(widths)), make([]uint64, len(widths))
		for s.Read(data); !s.Failed(); {
			s.Piece(codeAll, &m, base, base, to)
			for i, bits := range widths {
				if to[i]>>bits != 0 || s.Len() > 8*len(data) {
					t.Fatalf("read %v, up to bit %d", to, s.Len())
				}
			}
		}
	})
}

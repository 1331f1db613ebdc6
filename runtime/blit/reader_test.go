package blit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

type sample struct {
	Bool bool
	U8   uint8
	U16  uint16
	U32  uint32
	U64  uint64
	F32  float32
	F64  float64
}

func (s sample) appendTo(b []byte) []byte {
	b = AppendUint32(AppendUint16(AppendUint8(AppendBool(b, s.Bool), s.U8), s.U16), s.U32)
	return AppendFloat64(AppendFloat32(AppendUint64(b, s.U64), s.F32), s.F64)
}

func readSample(r *Reader) sample {
	return sample{r.Bool(), r.Uint8(), r.Uint16(), r.Uint32(), r.Uint64(), r.Float32(), r.Float64()}
}

func TestValuesMatchEncodingBinaryAndReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		v := random.Uint64()
		s, varint := sample{v&1 == 0, uint8(v), uint16(v), uint32(v), v, random.Float32(), random.NormFloat64()}, v>>(v%64)
		want, err := binary.Append(nil, binary.LittleEndian, s)
		got := AppendUvarint(s.appendTo(nil), varint)
		if err != nil || !bytes.Equal(got, binary.AppendUvarint(want, varint)) {
			t.Fatalf("%v: got %x, want %x (%v)", s, got, want, err)
		}
		if r := NewReader(got); readSample(&r) != s || r.Uvarint() != varint || r.Finish() != nil {
			t.Fatalf("%v does not read back: %v", s, r.Finish())
		}
	}
}

func TestEveryTruncationIsShort(t *testing.T) {
	data := sample{}.appendTo(nil)
	for n := range data {
		r := NewReader(data[:n])
		if readSample(&r); !errors.Is(r.Finish(), ErrShort) {
			t.Errorf("%d bytes: %v", n, r.Finish())
		}
	}
}

func TestBadDataFailsAndLaterReadsAreZero(t *testing.T) {
	for name, c := range map[string]struct {
		data string
		read func(*Reader)
		want error
	}{
		"bool":         {"\x02\x01", func(r *Reader) { r.Bool() }, ErrInvalid},
		"long list":    {"\x05\x00\x01", func(r *Reader) { r.Length(4) }, ErrInvalid},
		"not UTF-8":    {"\x01\x00\xff\x01", func(r *Reader) { r.Text(4) }, ErrInvalid},
		"cut text":     {"\x03\x00ab", func(r *Reader) { r.Text(4) }, ErrShort},
		"long varint":  {"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x7f\x01", func(r *Reader) { r.Uvarint() }, ErrInvalid},
		"cut varint":   {"\xff", func(r *Reader) { r.Uvarint() }, ErrShort},
		"huge count":   {"\xff\xff\xff\xff\x01", func(r *Reader) { r.Count(0) }, ErrShort},
		"count of two": {"\x02\x00\x00\x00abc", func(r *Reader) { r.Count(2) }, ErrShort},
		"negative":     {"\x01", func(r *Reader) { r.Bytes(-1) }, ErrShort},
	} {
		r := NewReader([]byte(c.data))
		if c.read(&r); r.Uint8() != 0 || r.Len() != 0 || !errors.Is(r.Err(), c.want) {
			t.Errorf("%s: got %v, want %v", name, r.Err(), c.want)
		}
	}
}

func TestPrefixedDataReadsUpToItsLimit(t *testing.T) {
	r := NewReader([]byte("\x02\x00é\x01\x00\x00\x00ab"))
	if text, count := r.Text(2), r.Count(2); string(text) != "é" || cap(text) != 2 || count != 1 || string(r.Rest()) != "ab" {
		t.Errorf("got %q, %d and then %q", text, count, r.Rest())
	}
	if !errors.Is(r.Finish(), ErrTrailing) {
		t.Error(r.Finish())
	}
}

func TestWritingAndReadingDoNotAllocate(t *testing.T) {
	buf := make([]byte, 0, 64)
	if n := alloctest.Steady(func() {
		for range 1000 {
			r := NewReader(sample{U64: 1}.appendTo(buf))
			readSample(&r)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

package delta

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Stream writes or reads the bits of one message. It learns as it goes which lanes
// of a piece change and by how much, and forgets that with each message, so that each
// can be read alone. The same calls serve both directions: a method that takes a value
// writes it, or ignores it, and returns what is in the stream.
type Stream struct {
	reading, failed bool
	data            []byte
	// at is the position in bits. A writer keeps all later bits zero.
	at      int
	message uint64

	model     *Model
	guess, to []uint64
}

// A Model is what a stream has learnt about one piece. The zero value is ready.
type Model struct {
	message uint64
	changed []bool
	sizes   []Size
}

// A Size is a running mean of the bits in one kind of number. The zero value knows nothing.
type Size uint16

// Write starts a message in memory that the stream keeps.
func (s *Stream) Write() {
	clear(s.data[:min(s.at/8+16, len(s.data))])
	s.reading, s.failed, s.at = false, false, 0
	s.message++
}

// Read starts on a copy of a message. A stream that has read must not write.
func (s *Stream) Read(message []byte) {
	s.data = append(append(s.data[:0], message...), 0, 0, 0, 0, 0, 0, 0, 0)
	s.reading, s.failed, s.at = true, false, 0
	s.message++
}

// Len returns how many bits have been written or read.
func (s *Stream) Len() int { return s.at }

// Rewind drops what was written after the first n bits. What was learnt from it stays,
// so only Bits may follow.
func (s *Stream) Rewind(n int) {
	s.data[n/8] &= 1<<(n%8) - 1
	clear(s.data[n/8+1 : s.at/8+1])
	s.at = n
}

// Bytes returns what was written, until the next Write.
func (s *Stream) Bytes() []byte { return s.data[:(s.at+7)/8] }

// Fail marks the message as damaged. All further reads give 0.
func (s *Stream) Fail() { s.failed = true }

// Failed reports whether the message was too short or was marked as damaged.
func (s *Stream) Failed() bool { return s.failed }

// Done reports whether a message was read to its last byte without a fault.
func (s *Stream) Done() bool { return !s.failed && (s.at+7)/8 == len(s.data)-8 }

// Bits codes the low n bits of v.
func (s *Stream) Bits(v uint64, n int) uint64 {
	if n > 56 {
		return s.Bits(v, 32) | s.Bits(v>>32, n-32)<<32
	}
	i, shift, mask := s.at>>3, s.at&7, uint64(1)<<n-1
	if s.reading {
		if s.failed = s.failed || s.at+n > 8*(len(s.data)-8); s.failed {
			return 0
		}
		s.at += n
		return binary.LittleEndian.Uint64(s.data[i:]) >> shift & mask
	}
	if i+16 > len(s.data) {
		s.data = append(s.data, make([]byte, max(len(s.data), 2048))...)
	}
	binary.LittleEndian.PutUint64(s.data[i:], uint64(s.data[i])|v&mask<<shift)
	s.at += n
	return v & mask
}

// Bool codes one bit.
func (s *Stream) Bool(v bool) bool {
	if v {
		return s.Bits(1, 1) != 0
	}
	return s.Bits(0, 1) != 0
}

// Number codes v in few bits if it is about as large as the earlier ones of its
// kind. With a nil size, the smaller the shorter.
func (s *Stream) Number(v uint64, size *Size) uint64 {
	k := 0
	if size != nil {
		k = max(int(*size)-4, 0) / 8
	}
	// A number of up to k bits is a 1 and k bits. A longer one is a 0 for each
	// further bit, a 1, and its bits without the top one.
	extra := max(bits.Len64(v)-k, 0)
	if s.reading {
		for extra = 0; !s.Bool(false); extra++ {
			if s.failed = s.failed || k+extra >= 64; s.failed {
				return 0
			}
		}
	}
	n := k + max(extra-1, 0)
	switch {
	case s.reading:
		if v = s.Bits(0, n); extra > 0 {
			v |= 1 << n
		}
	case extra+n < 56:
		s.Bits((v<<1|1)<<extra, extra+1+n)
	default:
		s.Bits(0, extra)
		s.Bits(1, 1)
		s.Bits(v, n)
	}
	switch length := Size(8 * bits.Len64(v)); {
	case size == nil:
	case *size == 0:
		*size = length + 1
	default:
		*size = (3**size + length + 3) / 4
	}
	return v
}

// Piece codes the lanes in which to differs from base, each as its distance from
// guess. A reader fills to.
func (s *Stream) Piece(code func(*Stream), m *Model, base, guess, to []uint64) {
	if m.message != s.message {
		m.message = s.message
		m.changed, m.sizes = slices.Grow(m.changed[:0], len(to))[:len(to)], slices.Grow(m.sizes[:0], len(to))[:len(to)]
		clear(m.changed)
		clear(m.sizes)
	}
	// The set of changed lanes is sent as its differences from the last such set.
	next := 0
	if s.reading {
		for copy(to, base); s.Bool(false); next++ {
			gap := s.Number(0, nil)
			if gap >= uint64(len(to)-next) {
				s.Fail()
				return
			}
			next += int(gap)
			m.changed[next] = !m.changed[next]
		}
	} else {
		for i, changed := range m.changed {
			if changed == (to[i] == base[i]) {
				s.Bits(1, 1)
				s.Number(uint64(i-next), nil)
				m.changed[i], next = !changed, i+1
			}
		}
		s.Bits(0, 1)
	}
	s.model, s.guess, s.to = m, guess, to
	code(s)
}

// Lane codes one lane of the piece in progress, which wraps at the given width.
func (s *Stream) Lane(i, bits int) {
	if s.model.changed[i] {
		s.lane(i, bits)
	}
}

func (s *Stream) lane(i, bits int) {
	d := Signed(s.to[i]-s.guess[i], bits)
	folded := s.Number(uint64(d<<1^d>>63), &s.model.sizes[i])
	if s.reading {
		s.to[i] = (s.guess[i] + (folded>>1 ^ -(folded & 1))) << (64 - bits) >> (64 - bits)
	}
}

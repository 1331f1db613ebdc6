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

// Reading reports whether the message in progress is being read.
func (s *Stream) Reading() bool { return s.reading }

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
	if n > maxPut {
		return s.Bits(v, 32) | s.Bits(v>>32, n-32)<<32
	}
	mask := uint64(1)<<n - 1
	if !s.reading {
		s.put(v&mask, n)
		return v & mask
	}
	if s.failed = s.failed || s.at+n > 8*(len(s.data)-8); s.failed {
		return 0
	}
	v = binary.LittleEndian.Uint64(s.data[s.at>>3:]) >> (s.at & 7)
	s.at += n
	return v & mask
}

// maxPut is the most bits that fit a word with those of a byte that has been begun.
const maxPut = 56

// put writes v, which must have no more than n bits.
func (s *Stream) put(v uint64, n int) {
	i := s.at >> 3
	if i+16 > len(s.data) {
		s.data = append(s.data, make([]byte, 2048)...)
	}
	word := (*[8]byte)(s.data[i:])
	binary.LittleEndian.PutUint64(word[:], uint64(word[0])|v<<(s.at&7))
	s.at += n
}

// Bool codes one bit.
func (s *Stream) Bool(v bool) bool {
	if s.reading {
		return s.Bits(0, 1) != 0
	}
	var bit uint64
	if v {
		bit = 1
	}
	s.put(bit, 1)
	return v
}

// Number codes v in few bits if it is about as large as the earlier ones of its
// kind. With a nil size, the smaller the shorter.
func (s *Stream) Number(v uint64, size *Size) uint64 {
	var none Size
	if size == nil {
		size = &none
	}
	if s.reading {
		v = s.readNumber(size.bits())
		size.learn(bits.Len64(v))
	} else {
		s.writeNumber(v, size)
	}
	return v
}

// bits returns how long a number is expected to be.
func (z Size) bits() int { return int(max(z, 4)-4) >> 3 }

func (z *Size) learn(length int) {
	if eighths := Size(8 * length); *z == 0 {
		*z = eighths + 1
	} else {
		*z = (3**z + eighths + 3) / 4
	}
}

// writeNumber writes a number of up to the expected k bits as a 1 and k bits. A longer one is a 0 for
// each further bit, a 1, and its bits without the top one.
func (s *Stream) writeNumber(v uint64, size *Size) {
	k, length := size.bits(), bits.Len64(v)
	size.learn(length)
	// This has no branch on the length, which cannot be predicted.
	over := length - k
	extra, n := over&^(over>>63), k+(over-1)&^((over-1)>>63)
	if extra+n < maxPut {
		s.put((v&(1<<(n&63)-1)<<1|1)<<(extra&63), extra+1+n)
		return
	}
	s.Bits(0, extra)
	s.Bits(1, 1)
	s.Bits(v, n)
}

func (s *Stream) readNumber(k int) uint64 {
	extra := 0
	for ; s.Bits(0, 1) == 0; extra++ {
		if s.failed = s.failed || k+extra >= 64; s.failed {
			return 0
		}
	}
	if extra == 0 {
		return s.Bits(0, k)
	}
	return s.Bits(0, k+extra-1) | 1<<(k+extra-1)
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
				s.put(1, 1)
				s.Number(uint64(i-next), nil)
				m.changed[i], next = !changed, i+1
			}
		}
		s.put(0, 1)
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
	if !s.reading {
		d := Signed(s.to[i]-s.guess[i], bits)
		s.writeNumber(uint64(d<<1^d>>63), &s.model.sizes[i])
		return
	}
	folded := s.Number(0, &s.model.sizes[i])
	s.to[i] = (s.guess[i] + (folded>>1 ^ -(folded & 1))) << (64 - bits) >> (64 - bits)
}

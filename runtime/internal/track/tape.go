package track

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

const pageSize = 128 << 10

// A Tape is a run of bytes that grows at its end and can be cut at both. It reuses its pages,
// so it allocates only to be longer than it has been. The zero value is empty.
type Tape struct {
	pages, spare []*[pageSize]byte
	// pages[0] begins at position first, and end is where the next byte goes.
	first, end int64
	// idle is the fewest spare pages that there have been since Trim.
	idle int
	// growing says that it has run out of pages since Trim.
	growing bool
}

// End returns the position of the next byte. Cutting the front changes no position.
func (t *Tape) End() int64 { return t.end }

// from returns the rest of the page that a position is in.
func (t *Tape) from(position int64) []byte {
	offset := uint64(position - t.first)
	return t.pages[offset/pageSize][offset%pageSize:]
}

// Write appends b.
func (t *Tape) Write(b []byte) { t.write(b, false) }

// Stream is Write past the caches, for much that will not be read soon.
func (t *Tape) Stream(b []byte) { t.write(b, true) }

func (t *Tape) write(b []byte, stream bool) {
	for len(b) > 0 {
		if t.end-t.first == int64(len(t.pages))*pageSize {
			t.addPage()
		}
		page := t.from(t.end)
		n := min(len(page), len(b))
		if stream {
			memory.Stream(page[:n], b[:n])
		} else {
			copy(page, b)
		}
		b, t.end = b[n:], t.end+int64(n)
	}
}

func (t *Tape) addPage() {
	// While it grows it keeps as much again, so that it ends with room for the ups and downs of a steady game.
	if t.growing = t.growing || len(t.spare) == 0; t.growing && len(t.spare) < len(t.pages)+2 {
		for len(t.spare) < len(t.pages)+2 {
			t.spare = append(t.spare, new([pageSize]byte))
		}
		all := len(t.pages) + len(t.spare)
		t.pages, t.spare = slices.Grow(t.pages, all-len(t.pages)), slices.Grow(t.spare, all-len(t.spare))
	}
	last := len(t.spare) - 1
	t.pages, t.spare[last] = append(t.pages, t.spare[last]), nil
	t.spare, t.idle = t.spare[:last], min(t.idle, last)
}

// WriteUint appends a number.
func (t *Tape) WriteUint(n uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], n)
	t.Write(b[:])
}

// WriteInt appends a number.
func (t *Tape) WriteInt(n int) { t.WriteUint(uint64(n)) }

func wordBytes(words []uint64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// WriteSet appends a set, without its stretches of no blocks.
func (t *Tape) WriteSet(s *Set) {
	for lo := 0; lo < len(s.words); lo++ {
		hi := lo
		for hi < len(s.words) && s.words[hi] != 0 {
			hi++
		}
		if hi > lo {
			t.WriteUint(uint64(hi)<<32 | uint64(lo))
			t.Write(wordBytes(s.words[lo:hi]))
		}
		lo = hi
	}
	t.WriteUint(0)
}

// CutBack drops the bytes from a position on.
func (t *Tape) CutBack(position int64) {
	t.end = position
	t.release(int((position-t.first+pageSize-1)/pageSize), len(t.pages))
}

// CutFront drops the bytes before a position.
func (t *Tape) CutFront(position int64) {
	n := (position - t.first) / pageSize
	t.first += n * pageSize
	t.release(0, int(n))
}

func (t *Tape) release(lo, hi int) {
	t.spare = append(t.spare, t.pages[lo:hi]...)
	t.pages = slices.Delete(t.pages, lo, hi)
}

// Trim gives back the pages that were spare ever since the last Trim, but for so many bytes and as many as were used.
func (t *Tape) Trim(keep int64) {
	used := len(t.pages) + len(t.spare) - t.idle
	if surplus := int64(t.idle-used) - keep/pageSize; surplus > 0 {
		t.spare = slices.Delete(t.spare, 0, int(surplus))
	}
	t.idle, t.growing = len(t.spare), false
}

// A Reader reads what a tape was written, in the same order.
type Reader struct {
	tape     *Tape
	position int64
}

// At returns a reader that begins at a position.
func (t *Tape) At(position int64) Reader { return Reader{t, position} }

// Read fills b.
func (r *Reader) Read(b []byte) {
	for len(b) > 0 {
		n := copy(b, r.tape.from(r.position))
		b, r.position = b[n:], r.position+int64(n)
	}
}

// Uint reads a number.
func (r *Reader) Uint() uint64 {
	var b [8]byte
	r.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}

// Int reads a number.
func (r *Reader) Int() int { return int(r.Uint()) }

// ReadSet fills an empty set of as many values as the one that was written.
func (r *Reader) ReadSet(s *Set) {
	for words := r.Uint(); words != 0; words = r.Uint() {
		s.open()
		r.Read(wordBytes(s.words[uint32(words) : words>>32]))
	}
}

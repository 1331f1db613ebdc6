package blit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

// Errors that a Reader reports, possibly wrapped.
var (
	ErrShort    = errors.New("the data ends too early")
	ErrTrailing = errors.New("bytes are left after the value")
	ErrInvalid  = errors.New("invalid value")
)

// A Reader is a cursor over untrusted bytes. After its first error every read
// returns zero, so a decoder checks once, at the end.
type Reader struct {
	data []byte
	err  error
}

// NewReader returns a cursor at the start of data.
func NewReader(data []byte) Reader { return Reader{data: data} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Finish returns the first error, or ErrTrailing if bytes are unread.
func (r *Reader) Finish() error {
	if r.err == nil && len(r.data) > 0 {
		return ErrTrailing
	}
	return r.err
}

// Fail stops the reader with err, unless it has failed already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.data = nil
}

// Invalid stops the reader because value is not a valid what.
func (r *Reader) Invalid(what string, value uint64) {
	if r.err == nil {
		r.Fail(fmt.Errorf("%w: %d is not a %s", ErrInvalid, value, what))
	}
}

// Len returns the number of unread bytes.
func (r *Reader) Len() int { return len(r.data) }

// Rest returns the unread bytes without consuming them.
func (r *Reader) Rest() []byte { return r.data }

// Bytes consumes n bytes and returns them uncopied, or nil if fewer are left.
func (r *Reader) Bytes(n int) []byte {
	if uint(n) > uint(len(r.data)) {
		r.Fail(ErrShort)
		return nil
	}
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

// Bool reads one byte, which must be 0 or 1.
func (r *Reader) Bool() bool {
	v := r.Uint8()
	if v > 1 {
		r.Invalid("bool", uint64(v))
	}
	return v == 1
}

// Uint8 reads one byte.
func (r *Reader) Uint8() uint8 {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint16 reads two bytes.
func (r *Reader) Uint16() uint16 {
	if b := r.Bytes(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// Uint32 reads four bytes.
func (r *Reader) Uint32() uint32 {
	if b := r.Bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// Uint64 reads eight bytes.
func (r *Reader) Uint64() uint64 {
	if b := r.Bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Float32 reads four bytes of IEEE 754.
func (r *Reader) Float32() float32 { return math.Float32frombits(r.Uint32()) }

// Float64 reads eight bytes of IEEE 754.
func (r *Reader) Float64() float64 { return math.Float64frombits(r.Uint64()) }

// Uvarint reads what AppendUvarint wrote.
func (r *Reader) Uvarint() uint64 {
	v, n := binary.Uvarint(r.data)
	switch {
	case n == 0:
		r.Fail(ErrShort)
	case n < 0:
		r.Fail(fmt.Errorf("%w: a varint exceeds 64 bits", ErrInvalid))
	default:
		r.data = r.data[n:]
	}
	return v
}

// Length reads the two-byte prefix of a list that holds at most limit elements.
func (r *Reader) Length(limit int) int {
	n := int(r.Uint16())
	if n > limit {
		r.Fail(fmt.Errorf("%w: length %d exceeds the maximum of %d", ErrInvalid, n, limit))
		return 0
	}
	return n
}

// Text reads a length prefix and at most limit bytes of UTF-8, uncopied.
func (r *Reader) Text(limit int) []byte {
	b := r.Bytes(r.Length(limit))
	if !utf8.Valid(b) {
		r.Fail(fmt.Errorf("%w: a string is not UTF-8", ErrInvalid))
		return nil
	}
	return b
}

// Count reads a four-byte count of items that take at least size bytes each. It
// fails if the rest is too short for them, so the result is safe to allocate by.
func (r *Reader) Count(size int) int {
	n := uint64(r.Uint32())
	if n*uint64(max(size, 1)) > uint64(len(r.data)) {
		r.Fail(ErrShort)
		return 0
	}
	return int(n)
}

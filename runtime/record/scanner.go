package record

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// readSize is how much of the file a scanner reads at once.
	readSize = 32 << 10
	// maxHead is the most that a record's kind and length take.
	maxHead = 1 + binary.MaxVarintLen64
)

var (
	errLength = fmt.Errorf("%w: its length is wrong", ecs.ErrDamaged)
	errCheck  = fmt.Errorf("%w: its check does not match", ecs.ErrDamaged)
)

// An extent is where a record claims to lie: from start, with its payload from payload, up to end.
type extent struct {
	kind                kind
	start, payload, end int64
}

func (e extent) length() int64 { return e.end - checkSize - e.payload }

// A scanner reads records through a window on the file.
type scanner struct {
	in io.ReaderAt
	// offset is that of the next record, and start that of the last.
	start, offset, size int64
	limit               int
	// window holds the file's bytes from windowAt.
	window   []byte
	windowAt int64
	hasher   xxh3.Hasher
}

func newScanner(in io.ReaderAt, offset, size int64, limit int) *scanner {
	return &scanner{in: in, offset: offset, size: size, limit: limit}
}

// bytes returns n bytes of the file, which are valid until the next call.
func (s *scanner) bytes(offset int64, n int) ([]byte, error) {
	if offset < s.windowAt || offset+int64(n) > s.windowAt+int64(len(s.window)) {
		want := int(min(int64(max(n, readSize)), s.size-offset))
		if cap(s.window) < want {
			s.window = make([]byte, want+want/8)
		}
		got, err := s.in.ReadAt(s.window[:want], offset)
		s.window, s.windowAt = s.window[:got], offset
		if got < n {
			return nil, cmp.Or(truncation(err), ErrTruncated)
		}
	}
	from := int(offset - s.windowAt)
	return s.window[from : from+n : from+n], nil
}

// head reads the kind and the length at offset, which lies in the file. The record may not.
func (s *scanner) head(offset int64) (extent, error) {
	head, err := s.bytes(offset, int(min(maxHead, s.size-offset)))
	if err != nil {
		return extent{}, err
	}
	e := extent{kind: kind(head[0]), start: offset, end: math.MaxInt64}
	length, n := binary.Uvarint(head[1:])
	switch {
	case n < 0 || length > 1<<48 || n == 0 && len(head) == maxHead:
		return extent{start: offset}, errLength
	case n == 0:
		return e, ErrTruncated
	}
	e.payload = offset + int64(1+n)
	e.end = e.payload + int64(length) + checkSize
	if e.end > s.size {
		return e, ErrTruncated
	}
	return e, nil
}

// verify compares a record with its check. It reads a long one piece by piece, so a false length costs no memory.
func (s *scanner) verify(e extent) error {
	var check uint32
	if e.end-e.start <= readSize {
		record, err := s.bytes(e.start, int(e.end-e.start))
		if err != nil {
			return err
		}
		check = checkOf(record[:len(record)-checkSize], e.start)
	} else {
		s.hasher.Reset()
		for at := e.start; at < e.end-checkSize; at += readSize {
			piece, err := s.bytes(at, int(min(readSize, e.end-checkSize-at)))
			if err != nil {
				return err
			}
			_, _ = s.hasher.Write(piece) // it never fails
		}
		check = uint32(s.hasher.Sum64() + uint64(e.start))
	}
	stored, err := s.bytes(e.end-checkSize, checkSize)
	if err == nil && binary.LittleEndian.Uint32(stored) != check {
		return errCheck
	}
	return err
}

// fits refuses a record that is over the limit.
func (s *scanner) fits(e extent) error {
	if e.length() > int64(s.limit) {
		return fmt.Errorf("%w: it has %d bytes, and WithMemoryLimit allows %d", ecs.ErrTooLarge, e.length(), s.limit)
	}
	return nil
}

// next returns a payload that is valid until the next call, or io.EOF after the last.
func (s *scanner) next() (kind, []byte, error) {
	for s.offset < s.size {
		e, payload, err := s.read()
		if err != nil {
			return 0, nil, recordAt(s.offset, err)
		}
		s.start, s.offset = e.start, e.end
		if e.kind < kindOptional {
			return e.kind, payload, nil
		}
	}
	return 0, nil, io.EOF
}

func (s *scanner) read() (extent, []byte, error) {
	e, err := s.head(s.offset)
	if err == nil {
		err = s.verify(e)
	}
	if err == nil {
		err = s.fits(e)
	}
	if err != nil {
		return e, nil, err
	}
	payload, err := s.bytes(e.payload, int(e.length()))
	return e, payload, err
}

// expect is next for a record that must be there.
func (s *scanner) expect(want kind) ([]byte, error) {
	k, payload, err := s.next()
	if err == nil && k != want {
		err = s.damaged("is out of place")
	}
	return payload, truncation(err)
}

// damaged describes the last record, whose check matched but whose content is wrong.
func (s *scanner) damaged(why string) error {
	return fmt.Errorf("%w: the record at byte %d %s", ecs.ErrDamaged, s.start, why)
}

func recordAt(offset int64, err error) error {
	return fmt.Errorf("the record at byte %d: %w", offset, err)
}

func truncation(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

package record

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The kinds of error that reading gives, beside [ecs.ErrVersion], [ecs.ErrDamaged] and
// [ecs.ErrTooLarge]. Match them with errors.Is.
var (
	ErrNotReplay = errors.New("not an ecsgen replay")
	ErrNotReport = errors.New("not an ecsgen desync report")
	ErrTruncated = errors.New("the file is cut short")
)

// A format is a kind of file: a preamble, and then records that each carry a check.
type format struct {
	magic   string
	version uint32
	other   error
}

var (
	replayFormat = format{"ECSGRPLY", 1, ErrNotReplay}
	reportFormat = format{"ECSGDSYN", 1, ErrNotReport}
)

const (
	preambleSize = 12
	checkSize    = 4
)

// A kind is the first byte of a record.
type kind uint8

const (
	kindHeader kind = iota + 1
	kindJump
	kindKeyframe
	kindTick
	kindCheckedTick
	kindSnapshot
	// A reader skips records from kindOptional up, so a later release can add some.
	kindOptional kind = 128
)

func (f format) appendPreamble(b []byte) []byte {
	return blit.AppendUint32(append(b, f.magic...), f.version)
}

func (f format) check(in io.ReaderAt, size int64) error {
	preamble := make([]byte, preambleSize)
	n, err := io.NewSectionReader(in, 0, max(size, 0)).ReadAt(preamble, 0)
	switch known := min(n, len(f.magic)); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case n == 0 || string(preamble[:known]) != f.magic[:known]:
		return f.other
	case n < preambleSize:
		return ErrTruncated
	}
	switch version := binary.LittleEndian.Uint32(preamble[len(f.magic):]); {
	case version == 0:
		return fmt.Errorf("%w: its version is 0", ecs.ErrDamaged)
	case version > f.version:
		return fmt.Errorf("%w: it has version %d, and this ecsgen reads up to %d; upgrade it", ecs.ErrVersion, version, f.version)
	}
	return nil
}

// checkOf includes the offset, so that a whole record in the wrong place fails too.
func checkOf(record []byte, offset int64) uint32 { return uint32(xxh3.Hash(record) + uint64(offset)) }

// appendRecord appends to b, whose first byte will lie at offset in the file.
func appendRecord(b []byte, offset int64, k kind, payload []byte) []byte {
	start := len(b)
	b = append(blit.AppendUvarint(append(b, byte(k)), uint64(len(payload))), payload...)
	return blit.AppendUint32(b, checkOf(b[start:], offset+int64(start)))
}

// A scanner reads records in order, and holds one at a time.
type scanner struct {
	in *bufio.Reader
	// offset is that of the next record, and start that of the last.
	start, offset, size int64
	limit               int
	record              []byte
}

func newScanner(in io.ReaderAt, offset, size int64, limit int) *scanner {
	return &scanner{in: bufio.NewReaderSize(io.NewSectionReader(in, offset, size-offset), 32<<10), offset: offset, size: size, limit: limit}
}

// next returns a payload that is valid until the next call, or io.EOF after the last.
func (s *scanner) next() (kind, []byte, error) {
	for s.offset < s.size {
		k, payload, err := s.read()
		if err != nil {
			return 0, nil, fmt.Errorf("the record at byte %d: %w", s.offset, err)
		}
		if k < kindOptional {
			return k, payload, nil
		}
	}
	return 0, nil, io.EOF
}

func (s *scanner) read() (kind, []byte, error) {
	head, err := s.in.Peek(int(min(1+binary.MaxVarintLen64, s.size-s.offset)))
	if err != nil {
		return 0, nil, truncation(err)
	}
	length, n := binary.Uvarint(head[1:])
	switch room := s.size - s.offset - int64(1+n+checkSize); {
	case n < 0:
		return 0, nil, fmt.Errorf("%w: its length is not a number", ecs.ErrDamaged)
	case n == 0 || room < 0 || length > uint64(room):
		return 0, nil, ErrTruncated
	case length > uint64(s.limit):
		return 0, nil, fmt.Errorf("%w: it has %d bytes, and WithMemoryLimit allows %d", ecs.ErrTooLarge, length, s.limit)
	}
	end := 1 + n + int(length)
	s.record = slices.Grow(s.record[:0], end+checkSize)[:end+checkSize]
	if _, err := io.ReadFull(s.in, s.record); err != nil {
		return 0, nil, truncation(err)
	}
	if binary.LittleEndian.Uint32(s.record[end:]) != checkOf(s.record[:end], s.offset) {
		return 0, nil, fmt.Errorf("%w: its check does not match", ecs.ErrDamaged)
	}
	s.start, s.offset = s.offset, s.offset+int64(len(s.record))
	return kind(s.record[0]), s.record[1+n : end : end], nil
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

func truncation(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return err
}

func appendSized[T string | []byte](b []byte, value T) []byte {
	return append(blit.AppendUint32(b, uint32(len(value))), value...)
}

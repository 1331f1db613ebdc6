package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// A record of up to shortRecord bytes is always worth checking.
	shortRecord = 256
	// longFrame is more than a session's frame takes.
	longFrame = 256 << 10
	zstdMagic = "\x28\xb5\x2f\xfd"
)

var errUnchecked = fmt.Errorf("%w: too many records before it have a false length", ecs.ErrDamaged)

// A search finds the intact records of a file that may be damaged. Nothing marks where a
// record starts, so after a fault it tries each byte, and the record's check decides.
type search struct {
	*scanner
	// filled is the file's size without the zeros at its end, once a fault has needed it.
	filled int64
	// wasted counts the bytes of long records whose check failed.
	wasted int64
}

func isFault(err error) bool { return errors.Is(err, ecs.ErrDamaged) || errors.Is(err, ErrTruncated) }

// try is verify for a bounded waste. Without the bound, a file full of long false
// lengths would take quadratic time. It rises with the offset, so that later records get their turn.
func (s *search) try(e extent) error {
	size := e.end - e.start
	if size <= shortRecord {
		return s.verify(e)
	}
	if s.wasted > 16<<20+4*s.size+8*e.start {
		return errUnchecked
	}
	err := s.verify(e)
	if err != nil {
		s.wasted += size
	}
	return err
}

// skip returns the offset of the first intact record after a faulty one, or the file's size.
// cut says that the faulty one is the last, and stops short as after a crash. A power loss may
// leave zeros in place of what was last written, so those count as missing.
func (s *search) skip(faulty extent) (next int64, cut bool, err error) {
	if err := s.findFilled(); err != nil {
		return 0, false, err
	}
	cut = faulty.start >= s.filled || faulty.kind >= kindHeader && faulty.kind <= lastKind && faulty.end > s.filled
	for at := faulty.start + 1; at < s.filled; at++ {
		switch found, err := s.startsRecord(at); {
		case found:
			return at, false, nil
		case errors.Is(err, errUnchecked):
			cut = false
		case err != nil && !isFault(err):
			return 0, false, err
		}
	}
	return s.size, cut, nil
}

func (s *search) findFilled() error {
	for end := s.size; s.filled == 0 && end > 0; end -= readSize {
		start := max(end-readSize, 0)
		piece, err := s.bytes(start, int(end-start))
		if err != nil {
			return err
		}
		if n := len(bytes.TrimRight(piece, "\x00")); n > 0 {
			s.filled = start + int64(n)
		}
	}
	return nil
}

func (s *search) startsRecord(at int64) (bool, error) {
	first, err := s.bytes(at, 1)
	if err != nil || kind(first[0]) <= kindHeader || kind(first[0]) > lastKind {
		return false, err
	}
	e, err := s.head(at)
	if err != nil {
		return false, err
	}
	likely, err := s.likely(e)
	if !likely {
		return false, err
	}
	err = s.try(e)
	return err == nil, err
}

// likely rules out nearly all of the long records that compressed bytes seem to hold.
func (s *search) likely(e extent) (bool, error) {
	switch {
	case e.end-e.start <= shortRecord:
		return true, nil
	case e.kind == kindJump || e.kind == kindKeyframe || e.kind == kindAssets:
		start, err := s.bytes(e.payload, 8+binary.MaxVarintLen64+len(zstdMagic))
		return bytes.Contains(start, []byte(zstdMagic)), err
	case e.end >= s.filled || e.length() > longFrame:
		return e.end >= s.filled, nil
	}
	var following [1]byte
	_, err := s.in.ReadAt(following[:], e.end)
	return err == nil && kind(following[0]) <= lastKind, truncation(err)
}

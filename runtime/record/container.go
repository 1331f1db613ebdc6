package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The kinds of error that reading gives, beside [ecs.ErrVersion], [ecs.ErrDamaged] and
// [ecs.ErrTooLarge]. Match them with errors.Is.
var (
	ErrNotReplay = errors.New("not an ecsgen replay")
	ErrNotReport = errors.New("not an ecsgen desync report")
	ErrNotDemo   = errors.New("not an ecsgen demo")
	ErrTruncated = errors.New("the file is cut short")
)

// A format is a kind of file: a preamble, and then records that each carry a check.
type format struct {
	magic   string
	version uint32
	other   error
}

var (
	replayFormat = format{"ECSGRPLY", 2, ErrNotReplay}
	reportFormat = format{"ECSGDSYN", 1, ErrNotReport}
	demoFormat   = format{"ECSGDEMO", 1, ErrNotDemo}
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
	kindBuild
	kindAssets
	kindMessage
	// lastKind is that of a replay.
	lastKind = kindAssets
	// A reader skips records from kindOptional up, so a later release can add some.
	kindOptional kind = 128
)

func (f format) appendPreamble(b []byte) []byte {
	return blit.AppendUint32(append(b, f.magic...), f.version)
}

// check returns the file's version. One wrong byte in the magic is [ecs.ErrDamaged].
func (f format) check(in io.ReaderAt, size int64) (version uint32, err error) {
	preamble := make([]byte, preambleSize)
	n, err := io.NewSectionReader(in, 0, max(size, 0)).ReadAt(preamble, 0)
	wrong := 0
	for i := range min(n, len(f.magic)) {
		if preamble[i] != f.magic[i] {
			wrong++
		}
	}
	switch version = binary.LittleEndian.Uint32(preamble[len(f.magic):]); {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, err
	case n == 0 || wrong > 1 || wrong == 1 && (n < preambleSize || version > f.version):
		return 0, f.other
	case n < preambleSize:
		return 0, ErrTruncated
	case wrong == 1 || version == 0:
		return version, fmt.Errorf("%w: its magic or its version is wrong", ecs.ErrDamaged)
	case version > f.version:
		return 0, fmt.Errorf("%w: it has version %d, and this ecsgen reads up to %d; upgrade it", ecs.ErrVersion, version, f.version)
	}
	return version, nil
}

// checkOf includes the offset, so that a whole record in the wrong place fails too.
func checkOf(record []byte, offset int64) uint32 { return uint32(xxh3.Hash(record) + uint64(offset)) }

// appendRecord appends to b, whose first byte will lie at offset in the file.
func appendRecord(b []byte, offset int64, k kind, payload []byte) []byte {
	start := len(b)
	b = append(blit.AppendUvarint(append(b, byte(k)), uint64(len(payload))), payload...)
	return blit.AppendUint32(b, checkOf(b[start:], offset+int64(start)))
}

// An output gathers records, and writes them together.
type output struct {
	out io.Writer
	// name is what its errors call the file.
	name    string
	err     error
	offset  int64
	pending []byte
}

func (o *output) addRecord(k kind, payload []byte) {
	o.pending = appendRecord(o.pending, o.offset, k, payload)
}

func (o *output) flush() error {
	if o.err == nil && len(o.pending) > 0 {
		n, err := o.out.Write(o.pending)
		if err == nil && n < len(o.pending) {
			err = io.ErrShortWrite
		}
		if err != nil {
			o.err = fmt.Errorf("record: writing the %s: %w", o.name, err)
		}
		o.offset += int64(n)
	}
	o.pending = o.pending[:0]
	return o.err
}

func appendSized[T string | []byte](b []byte, value T) []byte {
	return append(blit.AppendUint32(b, uint32(len(value))), value...)
}

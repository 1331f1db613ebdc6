package record

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

const (
	window = 1 << 20
	// maxRatio is the most that Zstandard expands: a block of 128 KiB from 4 bytes.
	maxRatio = 32 << 10
	// slack is the spare capacity that the decoder's fast path needs.
	slack = 16
)

var (
	encoders = sync.Pool{New: func() any { return newEncoder() }}
	decoder  = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(window)))
	})
)

// newEncoder favours speed, because a snapshot is compressed between two ticks.
func newEncoder() *zstd.Encoder {
	return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(window), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true)))
}

// must is for constructors that fail only on a bad option.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Compress appends a compressed copy of a snapshot, or of any other bytes. Another
// release may compress the same snapshot to other bytes.
func Compress(b, snapshot []byte) []byte {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	return compress(encoder, b, snapshot)
}

func compress(encoder *zstd.Encoder, b, snapshot []byte) []byte {
	return encoder.EncodeAll(snapshot, blit.AppendUvarint(b, uint64(len(snapshot))))
}

// Decompress appends what [Compress] was given. It refuses more than limit bytes with
// [ecs.ErrTooLarge], before it allocates them. On error it returns b as it was.
func Decompress(b, compressed []byte, limit int) ([]byte, error) {
	r := blit.NewReader(compressed)
	size := r.Uvarint()
	switch {
	case r.Err() != nil || size > maxRatio*uint64(r.Len()):
		return b, fmt.Errorf("%w: a compressed snapshot has an impossible length", ecs.ErrDamaged)
	case size > uint64(max(limit, 0)):
		return b, fmt.Errorf("%w: a snapshot has %d bytes, and the limit is %d", ecs.ErrTooLarge, size, limit)
	}
	start, end := len(b), len(b)+int(size)
	grown := b
	if len(b) == 0 && cap(b) < end+slack {
		grown = make([]byte, 0, end+slack) // which, unlike Grow, touches no page that a false length claims
	}
	grown = slices.Grow(grown, int(size)+slack)
	out, err := decoder().DecodeAll(r.Rest(), grown[start:start:end+slack])
	switch {
	case err != nil:
		return b, fmt.Errorf("%w: a compressed snapshot: %w", ecs.ErrDamaged, err)
	case len(out) != int(size):
		return b, fmt.Errorf("%w: a compressed snapshot holds %d bytes, and claims %d", ecs.ErrDamaged, len(out), size)
	}
	return append(grown, out...), nil // in place, unless the decoder moved it
}

// peekDescriptor returns the descriptor of a compressed snapshot, or nil. It decompresses no more than that.
func peekDescriptor(compressed []byte) []byte {
	const maxDescriptor = 16 << 20
	r := blit.NewReader(compressed)
	r.Uvarint()
	stream := must(zstd.NewReader(bytes.NewReader(r.Rest()), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window)))
	defer stream.Close()
	head := make([]byte, len(snapshot.Magic)+8) // with the version and the descriptor's length
	if _, err := io.ReadFull(stream, head); err != nil {
		return nil
	}
	length := binary.LittleEndian.Uint32(head[len(head)-4:])
	descriptor, _ := io.ReadAll(io.LimitReader(stream, int64(min(length, maxDescriptor)))) // a part of one matches no schema
	return descriptor
}

package lockstep

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
)

// protocol changes whenever a message does, the handshake's included.
const protocol = "lockstep/1"

// The package's doc says what follows each kind.
const (
	kindReady = gate.FirstKind + iota
	kindStart
	kindSnapshot
	kindPace
	kindCommand
	kindRejection
	kindDesync
	kindInputs
	kindFrames
	kindRelay
	kindOldInputs
	kindOldFrames
	kindOldChecksums
	kindReport
	kindEnd
)

// maxTick leaves room to add to any tick that a peer names.
const maxTick = math.MaxInt64 >> 1

type message interface{ AppendBlit(b []byte) []byte }

// encode overwrites *buffer with a message and the bytes that it precedes.
func encode[M message](buffer *[]byte, kind byte, m M, tail []byte) []byte {
	*buffer = append(m.AppendBlit(append((*buffer)[:0], kind)), tail...)
	return *buffer
}

func readTick(r *blit.Reader) uint64 {
	tick := r.Uvarint()
	if tick > maxTick {
		r.Invalid("tick", tick)
		return 0
	}
	return tick
}

func readBytes(r *blit.Reader, size uint64, limit int) []byte {
	if size > uint64(limit) {
		r.Invalid("size", size)
		return nil
	}
	return r.Bytes(int(size))
}

// minus subtracts, and stops at zero.
func minus(a, b uint64) uint64 { return a - min(a, b) }

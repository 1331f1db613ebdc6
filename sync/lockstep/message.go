package lockstep

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// protocol changes whenever a message does, the handshake's included.
const protocol = "lockstep/2"

// The package's doc says what follows each kind.
const (
	kindStart = peer.FirstKind + iota
	kindSnapshot
	kindDesync
	kindInputs
	kindFrames
	kindRelay
	kindOldInputs
	kindOldFrames
	kindOldChecksums
	kindReport
	kindEnd
	kindFinal
	kindCompared
)

// maxLogSize bounds the frames that a peer holds for later, in bytes.
const maxLogSize = 64 << 20

// longestMessage bounds a host's, which holds one large frame or several small ones.
func longestMessage(w *ecs.World) int { return peer.LongestFrame(w) + resendBytes }

func readBytes(r *blit.Reader, size uint64, limit int) []byte {
	if size > uint64(limit) {
		r.Invalid("size", size)
		return nil
	}
	return r.Bytes(int(size))
}

// minus subtracts, and stops at zero.
func minus(a, b uint64) uint64 { return a - min(a, b) }

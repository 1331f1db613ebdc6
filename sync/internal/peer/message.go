package peer

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
)

// The package's doc says what follows each kind.
const (
	KindReady = gate.FirstKind + iota
	KindCommand
	KindRejection
	KindSettled
	KindPace
	// FirstKind is the lowest first byte that a model may give its messages.
	FirstKind
)

// MaxTick leaves room to add to any tick that a peer names.
const MaxTick = math.MaxInt64 >> 1

// A Message is a struct of package messages.
type Message interface{ AppendBlit(b []byte) []byte }

// Encode overwrites *buffer with a message and the bytes that it precedes.
func Encode[M Message](buffer *[]byte, kind byte, m M, tail []byte) []byte {
	*buffer = append(m.AppendBlit(append((*buffer)[:0], kind)), tail...)
	return *buffer
}

// Numbers overwrites b with a message of uvarints, for those that are sent too often to afford a struct.
func Numbers(b []byte, kind byte, numbers ...uint64) []byte {
	b = append(b[:0], kind)
	for _, n := range numbers {
		b = blit.AppendUvarint(b, n)
	}
	return b
}

// ReadTick reads a uvarint of at most MaxTick.
func ReadTick(r *blit.Reader) uint64 {
	tick := r.Uvarint()
	if tick > MaxTick {
		r.Invalid("tick", tick)
		return 0
	}
	return tick
}

// Package delta is what state sync needs below the network: quantizing, bit-packed
// differences, and a closer view of a world than [ecs.Dynamic] gives. Generated coders
// and package replicate call it; a game does not. Its functions trust their arguments,
// except for the bytes that a [Stream] reads.
package delta

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Coder is the generated code of one desc.Piece.
type Coder struct {
	// Quantize fills lanes from a record's wire bytes, and returns how many it clamped.
	Quantize func(wire []byte, lanes []uint64) int
	// Restore appends wire to b, with the piece's fields taken from lanes.
	Restore func(b, wire []byte, lanes []uint64) []byte
	// Code calls [Stream.Lane] for each lane.
	Code func(*Stream)
}

// A CoderSource is generated code that has coders.
type CoderSource interface{ Coders() []Coder }

// Coders returns one coder for each piece of the world's replication, or none if the
// world was made without generated code.
func Coders(w *ecs.World) []Coder {
	if source, ok := (*store.World)(w).Layout().Generated().(CoderSource); ok {
		return source.Coders()
	}
	return nil
}

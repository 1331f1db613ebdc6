package lockstep

import (
	"sync"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Predictor appends the wire bytes of a guess at a seat's input. See [Predict].
type Predictor func(b []byte, seat ecs.Seat, tick uint64, last []byte) []byte

// Predict returns the Predictor that calls guess with the seat's input of the tick
// before, which may be a guess itself. It is asked about a tick many times, and should
// depend on its arguments alone. A guess that doesn't fit the schema is replaced by last.
// No guess carries a pulse.
func Predict[T ecs.Input, P interface {
	*T
	UnmarshalBinary([]byte) error
}](guess func(seat ecs.Seat, tick uint64, last T) T) Predictor {
	// A local would escape through P's method, and sessions on several goroutines may share a Config.
	var mu sync.Mutex
	var decoded T
	return func(b []byte, seat ecs.Seat, tick uint64, last []byte) []byte {
		mu.Lock()
		_ = P(&decoded).UnmarshalBinary(last) // the session has checked it
		input := decoded
		mu.Unlock()
		return guess(seat, tick, input).AppendBlit(b)
	}
}

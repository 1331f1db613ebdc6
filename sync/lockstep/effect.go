package lockstep

import (
	"iter"

	"github.com/ecsgen/ecsgen/sync/internal/effects"
)

// effectDrift is how many ticks a rollback may move an event that stays the same one.
const effectDrift = 4

// An Effect is news of one of the world's events, for presentation:
//
//	Event  T            as last simulated
//	Tick   uint64       likewise
//	Status EffectStatus
//	First  bool         set the first time that it is told: start a sound then
//	ID     uint64       the same for a prediction and its outcome
type Effect[T any] = effects.Effect[T]

// An EffectStatus says how sure it is that an event happens.
type EffectStatus = effects.Status

// A Predicted event is told once more, as Confirmed or Cancelled. Without rollback every
// event is Confirmed at once.
const (
	Predicted = effects.Predicted
	Confirmed = effects.Confirmed
	Cancelled = effects.Cancelled
)

// Effects yields the last update's news of the events of type T. Each event is told
// once, however often its tick runs. Two are the same if the schema's identity fields
// are equal and their ticks at most 4 apart.
func Effects[T any, P effects.Event[T]](s *Session) iter.Seq[Effect[T]] {
	return effects.Read[T, P](s.effects)
}

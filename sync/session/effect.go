package session

import (
	"iter"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
	"github.com/ecsgen/ecsgen/sync/internal/model"
)

// An EffectStatus says how sure it is that an event happens.
type EffectStatus uint8

const (
	// Predicted is an event of a tick that may yet be rolled back, or that the host has yet to run. It is told once more,
	// as Confirmed or Cancelled.
	Predicted = EffectStatus(effects.Predicted)
	// Confirmed is an event that has happened. Without prediction every event is so at once.
	Confirmed = EffectStatus(effects.Confirmed)
	// Cancelled is a predicted event that did not happen.
	Cancelled = EffectStatus(effects.Cancelled)
)

func (s EffectStatus) String() string { return effects.Status(s).String() }

// An Effect is news of one of the world's events, for presentation.
type Effect[T any] struct {
	// Event and Tick are as last simulated. Between a prediction and its outcome, the
	// tick and the fields outside the event's identity can change.
	Event  T
	Tick   uint64
	Status EffectStatus
	// First is set the first time that the event is told: when it is predicted, or
	// when it is confirmed without a prediction. Start a sound or an animation then.
	First bool
	// ID is the same for a prediction and its outcome, and differs between events.
	// It is never 0, and means nothing on another peer.
	ID uint64
}

// Effects yields the last update's news of the events of type T. Each event is told
// once, however often its tick runs. Under rollback, two are the same if the schema's
// identity fields are equal and their ticks at most 4 apart. A state-sync client is told
// of those that the schema marks and it may see, with the tick that it shows, and
// before that of those that its predicted systems emit.
func Effects[T any, P interface {
	*T
	EventName() string
	ReadBlit(r *blit.Reader)
}](s Session) iter.Seq[Effect[T]] {
	return func(yield func(Effect[T]) bool) {
		for e := range effects.Read[T, P](model.Of(s).Effects) {
			if !yield(Effect[T]{e.Event, e.Tick, EffectStatus(e.Status), e.First, e.ID}) {
				return
			}
		}
	}
}

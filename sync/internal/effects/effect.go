package effects

import (
	"fmt"
	"iter"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// A Status says how sure it is that an event happens.
type Status uint8

const (
	// Predicted is an event of a tick that may yet be rolled back. Confirmed or
	// Cancelled follows, once.
	Predicted Status = iota + 1
	// Confirmed is an event of a sealed tick.
	Confirmed
	// Cancelled is a predicted event that did not happen.
	Cancelled
)

func (s Status) String() string {
	if s < Predicted || s > Cancelled {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return [...]string{"predicted", "confirmed", "cancelled"}[s-Predicted]
}

// An Effect is a session.Effect.
type Effect[T any] struct {
	Event  T
	Tick   uint64
	Status Status
	First  bool
	ID     uint64
}

// Event is a pointer to a generated event type. Go infers it from T.
type Event[T any] interface {
	*T
	EventName() string
	ReadBlit(r *blit.Reader)
}

// Read yields the news of events of type T since the tracker was last cleared, in the
// order that it was learnt. It consumes nothing, so any number of loops may read it.
func Read[T any, P Event[T]](t *Tracker) iter.Seq[Effect[T]] {
	return func(yield func(Effect[T]) bool) {
		var zero T
		value := scratch[T](t)
		k := t.kind(P(value).EventName())
		for _, n := range k.news {
			*value, t.reader = zero, blit.NewReader(k.wire(n.event))
			P(value).ReadBlit(&t.reader)
			if !yield(Effect[T]{*value, n.tick, n.status, n.first, n.id}) {
				return
			}
		}
	}
}

// scratch returns the tracker's own T. A local one would escape through ReadBlit.
func scratch[T any](t *Tracker) *T {
	for _, v := range t.scratch {
		if value, ok := v.(*T); ok {
			return value
		}
	}
	value := new(T)
	t.scratch = append(t.scratch, value)
	return value
}

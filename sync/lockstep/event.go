package lockstep

import (
	"iter"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/session"
)

// announce makes an event of a command that changes a seat.
func (s *Session) announce(tick uint64, c ecs.FrameCommand) {
	var change syncdata.ChangeSeat
	if c.Sender != ecs.Host || c.ID != change.CommandID() || change.UnmarshalBinary(c.Wire) != nil {
		return
	}
	e := session.Event{Kind: gate.SeatEvents[change.Change], Tick: tick, Seat: ecs.Seat(change.Seat)}
	if e.Kind == session.Left {
		e.Reason = s.role.reason(e.Seat)
	}
	s.events.push(e)
}

const maxEvents = 1024

type eventQueue struct{ queue[session.Event] }

func (q *eventQueue) push(e session.Event) {
	if q.len() == maxEvents {
		q.drop(1)
	}
	q.queue.push(e)
}

// Events yields each event once, oldest first. The session keeps the latest 1,024
// that have not been read.
func (s *Session) Events() iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for s.events.len() > 0 {
			e := s.events.all()[0]
			s.events.drop(1)
			if !yield(e) {
				return
			}
		}
	}
}

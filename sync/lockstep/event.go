package lockstep

import (
	"fmt"
	"iter"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// EventKind tells events apart.
type EventKind uint8

const (
	// Started comes before the first tick.
	Started EventKind = iota + 1
	// Joined says that Seat plays from Tick on. Like Left, TimedOut and Returned it
	// comes from the log, so every peer gets it with the same tick.
	Joined
	// Left says that Seat is empty from Tick on. The host has the Reason.
	Left
	// TimedOut says that the match goes on without Seat's input.
	TimedOut
	// Returned says that Seat has input again.
	Returned
	// Stalled says that this peer has waited a quarter of a second for Tick. On the
	// host, Seat is the first whose input is missing; a client waits for ecs.Host.
	Stalled
	// Resumed follows Stalled.
	Resumed
	// Desynced says that Seat's world differed from the host's after Tick. That
	// client and the host get it, once, and the match goes on.
	Desynced
	// Refused tells the host of a client that got no seat, or lost it between the
	// start and its first tick, and the Reason.
	Refused
)

var seatEvents = [...]EventKind{
	syncdata.ChangeJoined:   Joined,
	syncdata.ChangeLeft:     Left,
	syncdata.ChangeTimedOut: TimedOut,
	syncdata.ChangeReturned: Returned,
}

// announce makes an event of a host's command that changes a seat.
func (s *Session) announce(tick uint64, c ecs.FrameCommand) {
	var change syncdata.ChangeSeat
	if c.ID != change.CommandID() || change.UnmarshalBinary(c.Wire) != nil {
		return
	}
	e := Event{Kind: seatEvents[change.Change], Tick: tick, Seat: ecs.Seat(change.Seat)}
	if e.Kind == Left {
		e.Reason = s.role.reason(e.Seat)
	}
	s.events.push(e)
}

func (k EventKind) String() string {
	return name(k, "0", "started", "joined", "left", "timed out", "returned", "stalled", "resumed", "desynced", "refused")
}

// An Event is news for the game's interface or its log. Systems read
// syncdata.SeatChanged instead.
type Event struct {
	Kind   EventKind
	Tick   uint64
	Seat   ecs.Seat
	Reason string
}

func (e Event) String() string {
	var what string
	switch e.Kind {
	case Started, Resumed:
		what = fmt.Sprint("the match ", e.Kind)
	case Stalled:
		what = fmt.Sprint("waiting for ", e.Seat)
	case Refused:
		what = "a client was refused"
	default:
		what = fmt.Sprint(e.Seat, " ", e.Kind)
	}
	if e.Reason != "" {
		what += ": " + e.Reason
	}
	return fmt.Sprintf("tick %d: %s", e.Tick, what)
}

const maxEvents = 1024

type eventQueue struct{ queue[Event] }

func (q *eventQueue) push(e Event) {
	if q.len() == maxEvents {
		q.drop(1)
	}
	q.queue.push(e)
}

// Events yields each event once, oldest first. The session keeps the latest 1,024
// that have not been read.
func (s *Session) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for s.events.len() > 0 {
			e := s.events.all()[0]
			s.events.drop(1)
			if !yield(e) {
				return
			}
		}
	}
}

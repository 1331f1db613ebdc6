package replicate

import (
	"fmt"
	"iter"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// EventKind tells events apart.
type EventKind uint8

const (
	// Started comes before the first tick that this peer runs or shows.
	Started EventKind = iota + 1
	// Joined says that Seat plays from Tick on.
	Joined
	// Left says that Seat is empty from Tick on. The host has the Reason.
	Left
	// TimedOut says that Seat's connection was lost, and that the seat is kept.
	TimedOut
	// Returned says that Seat has reconnected.
	Returned
	// Refused tells the host of a client that got no seat, and the Reason.
	Refused
	// Rejected tells a player that the host did not approve its Command, and the Reason.
	Rejected
)

var seatEvents = map[syncdata.Change]EventKind{
	syncdata.ChangeJoined: Joined, syncdata.ChangeLeft: Left, syncdata.ChangeTimedOut: TimedOut, syncdata.ChangeReturned: Returned,
}

func (k EventKind) String() string {
	return named(uint8(k), "0", "started", "joined", "left", "timed out", "returned", "refused", "rejected")
}

func named(value uint8, names ...string) string {
	if int(value) >= len(names) {
		return fmt.Sprint(value)
	}
	return names[value]
}

// An Event is news for the game's interface or its log.
type Event struct {
	Kind    EventKind
	Tick    uint64
	Seat    ecs.Seat
	Command ecs.CommandID
	Reason  string
}

func (e Event) String() string {
	who := e.Seat.String()
	switch e.Kind {
	case Started:
		who = "the match"
	case Refused:
		who = "a client was"
	case Rejected:
		who = "a command was"
	}
	if e.Reason == "" {
		return fmt.Sprintf("tick %d: %s %v", e.Tick, who, e.Kind)
	}
	return fmt.Sprintf("tick %d: %s %v: %s", e.Tick, who, e.Kind, e.Reason)
}

func (s *Session) announce(e Event) {
	if s.events.push(e); s.events.len() > 1024 {
		s.events.take(1)
	}
}

// Events yields each event once, oldest first. The session keeps the latest 1,024
// that have not been read.
func (s *Session) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for more := true; more && s.events.len() > 0; {
			more = yield(s.events.take(1)[0])
		}
	}
}

package lockstep

import (
	"fmt"
	"iter"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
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
	// client and the host get it, and the match goes on. The client has the Path of a
	// replay that leads up to the tick, or else the Reason why it was not saved.
	Desynced
	// Refused tells the host of a client that was not admitted, or left between the
	// start and its first tick, and the Reason.
	Refused
	// Explained follows Desynced. The client has the Report and its Path, and Reason says
	// why either is missing. The host has the report's text in Reason, in the client's words.
	Explained
	// Recovered says that a client has taken the host's state of Tick.
	Recovered
	// Paused says that this peer has stopped before Tick. Every peer stops there.
	Paused
	// Unpaused follows Paused.
	Unpaused
	// Rejected tells a player that the host did not approve a command. Reason names it.
	Rejected
	// Connected tells the host that a client was admitted to Seat, or came back to it.
	Connected
	// Disconnected tells the host the Reason why that connection ended. If it was lost,
	// the seat is kept, and Left comes only when its time is up.
	Disconnected
	// RecordingFailed has the Reason why nothing more is written to Config.Replay.
	RecordingFailed
)

var seatEvents = [...]EventKind{
	syncdata.ChangeJoined:   Joined,
	syncdata.ChangeLeft:     Left,
	syncdata.ChangeTimedOut: TimedOut,
	syncdata.ChangeReturned: Returned,
}

// announce makes an event of a command that changes a seat.
func (s *Session) announce(tick uint64, c ecs.FrameCommand) {
	var change syncdata.ChangeSeat
	if c.Sender != ecs.Host || c.ID != change.CommandID() || change.UnmarshalBinary(c.Wire) != nil {
		return
	}
	e := Event{Kind: seatEvents[change.Change], Tick: tick, Seat: ecs.Seat(change.Seat)}
	if e.Kind == Left {
		e.Reason = s.role.reason(e.Seat)
	}
	s.events.push(e)
}

func (k EventKind) String() string {
	return name(k, "0", "started", "joined", "left", "timed out", "returned", "stalled", "resumed", "desynced", "refused",
		"explained", "recovered", "paused", "unpaused", "rejected", "connected", "disconnected", "recording failed")
}

// An Event is news for the game's interface or its log. Systems read
// syncdata.SeatChanged instead.
type Event struct {
	Kind EventKind
	Tick uint64
	// Seat is session.NoSeat for a spectator.
	Seat   ecs.Seat
	Reason string
	Path   string
	Report *record.Report
}

func (e Event) String() string {
	var what string
	switch e.Kind {
	case Started, Resumed, Paused, Unpaused:
		what = fmt.Sprint("the match ", e.Kind)
	case Stalled:
		what = fmt.Sprint("waiting for ", e.Seat)
	case Refused:
		what = "a client was refused"
	case Explained:
		what = "the desync was examined"
	case Rejected:
		what = "a command was rejected"
	case RecordingFailed:
		what = e.Kind.String()
	default:
		if what = fmt.Sprint(e.Seat, " ", e.Kind); e.Seat == ecs.Host {
			what = fmt.Sprint("a spectator ", e.Kind)
		}
	}
	if e.Reason != "" {
		what += ": " + e.Reason
	}
	if e.Path != "" {
		what += " (see " + e.Path + ")"
	}
	if e.Report != nil {
		what += "\n" + e.Report.String()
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

package session

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// EventKind tells events apart. Later releases may add kinds, so skip those that you don't know.
type EventKind uint8

const (
	// Started comes before the first tick that this peer runs or shows.
	Started EventKind = iota + 1
	// Joined says that Seat plays from Tick on. Every peer gets it with the same tick, as
	// it does Left, TimedOut and Returned.
	Joined
	// Left says that Seat is empty from Tick on. The host has the Reason.
	Left
	// TimedOut says that the match goes on without Seat's input, and that the seat is kept.
	TimedOut
	// Returned says that Seat has input again.
	Returned
	// Refused tells the host of a client that was not admitted, or under lockstep left
	// between the start and its first tick, and the Reason.
	Refused
	// Rejected tells a player that the host did not approve its Command. Reason names the
	// command and says why.
	Rejected
	// Connected tells the host that a client was admitted to Seat, or came back to it.
	Connected
	// Disconnected tells the host the Reason why that connection ended. If it was lost,
	// the seat is kept, and Left comes only when its time is up.
	Disconnected
	// RecordingFailed has the Reason why nothing more is written to the replay.
	RecordingFailed

	// Stalled, Resumed, Desynced, Explained, Recovered and Unverified come only under lockstep.

	// Stalled says that this peer has waited a quarter of a second for Tick. On the
	// host, Seat is the first whose input is missing; a client waits for ecs.Host.
	Stalled
	// Resumed follows Stalled.
	Resumed
	// Paused says that this peer has stopped before Tick. Every peer stops there.
	Paused
	// Unpaused follows Paused.
	Unpaused
	// Desynced says that Seat's world differed from the host's after Tick. That
	// client and the host get it, and the match goes on. The client has the Path of a
	// replay that leads up to the tick, or else the Reason why it was not saved.
	Desynced
	// Explained follows Desynced. The client has the Report and its Path, and Reason says
	// why either is missing. The host has the report's text in Reason, in the client's words.
	Explained
	// Recovered says that a client has taken the host's state of Tick.
	Recovered
	// Reassigned says that from Tick on Seat has a player who did not show the token of the last
	// one, and takes over what that had. Every peer gets it with the same tick.
	Reassigned
	// Unverified says, under lockstep, that the match is ending although Seat's world has not been
	// compared with the host's from Tick on, and the Reason. That client or the host gets it, or both.
	Unverified
)

func (k EventKind) String() string {
	return name(k, "0", "started", "joined", "left", "timed out", "returned", "refused", "rejected", "connected", "disconnected",
		"recording failed", "stalled", "resumed", "paused", "unpaused", "desynced", "explained", "recovered", "reassigned", "unverified")
}

// An Event is news for the game's interface or its log. Systems read
// syncdata.SeatChanged instead.
type Event struct {
	Kind EventKind
	Tick uint64
	// Seat is NoSeat for a spectator.
	Seat ecs.Seat
	// The rest are set as the Kind says.
	Command ecs.CommandID
	Reason  string
	Path    string
	Report  *record.Report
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
	case Unverified:
		if what = fmt.Sprint(e.Seat, " was not compared with the host"); e.Seat == NoSeat {
			what = "a spectator was not compared with the host"
		}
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

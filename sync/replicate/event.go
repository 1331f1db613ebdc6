package replicate

import (
	"iter"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/sync/session"
)

var seatEvents = map[syncdata.Change]session.EventKind{
	syncdata.ChangeJoined: session.Joined, syncdata.ChangeLeft: session.Left, syncdata.ChangeTimedOut: session.TimedOut, syncdata.ChangeReturned: session.Returned,
}

func (s *Session) announce(e session.Event) {
	if s.events.push(e); s.events.len() > 1024 {
		s.events.take(1)
	}
}

// Events yields each event once, oldest first. The session keeps the latest 1,024
// that have not been read.
func (s *Session) Events() iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for more := true; more && s.events.len() > 0; {
			more = yield(s.events.take(1)[0])
		}
	}
}

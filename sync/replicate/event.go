package replicate

import (
	"iter"

	"github.com/ecsgen/ecsgen/sync/session"
)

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

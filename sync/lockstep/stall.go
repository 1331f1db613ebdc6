package lockstep

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/session"
)

// stallNotice keeps ordinary jitter out of the events.
const stallNotice = 250 * time.Millisecond

// A stall is a wait for the frame of a tick, when the match can go no further without it.
type stall struct {
	active, reported bool
	tick             uint64
	since            time.Time
}

func (st *stall) lasted(tick uint64, now time.Time, d time.Duration) bool {
	return st.active && st.tick == tick && now.Sub(st.since) >= d
}

// wait notes a stall if there is one. Making up its time at once would run the
// whole window in a burst and stall again, once every round trip. So the host lets go
// of it, and a client regains the host's clock gradually.
func (s *Session) wait() {
	now := s.peer.Now
	reach := min(s.line.Reach(uint64(s.rules.Rollback)), s.end())
	if s.peer.Clock.Due <= reach || s.line.Sealed() >= s.end() {
		return
	}
	s.peer.Clock.Due = reach + 1
	if !s.stall.active {
		s.stall = stall{active: true, tick: s.line.Sealed(), since: now}
	}
	if !s.stall.reported && s.stall.lasted(s.line.Sealed(), now, stallNotice) {
		s.stall.reported = true
		s.peer.Tell(session.Event{Kind: session.Stalled, Tick: s.stall.tick, Seat: s.role.awaited()})
	}
}

// resume ends a stall whose frame has come.
func (s *Session) resume() {
	if s.stall.active && s.stall.tick < s.line.Sealed() {
		if s.stall.reported {
			s.peer.Tell(session.Event{Kind: session.Resumed, Tick: s.stall.tick, Seat: s.peer.Seat})
		}
		s.stall = stall{}
	}
}

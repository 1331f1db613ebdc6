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

// wait notes a stall if there is one. Making up its time at once would run the delay's
// whole window in a burst and stall again, once every round trip. So the host lets go
// of it, and a client without rollback regains the host's clock gradually.
func (s *Session) wait(now time.Time) {
	reach := min(s.reach(uint64(s.rules.Rollback)), s.end())
	if s.clock.due <= reach {
		return
	}
	if s.Authority() || s.rules.Rollback == 0 {
		s.clock.due = reach + 1
	}
	if !s.stall.active {
		s.stall = stall{active: true, tick: s.log.end(), since: now}
	}
	if !s.stall.reported && s.stall.lasted(s.log.end(), now, stallNotice) {
		s.stall.reported = true
		s.events.push(session.Event{Kind: session.Stalled, Tick: s.stall.tick, Seat: s.role.awaited()})
	}
}

// resume ends a stall whose frame has come.
func (s *Session) resume() {
	if s.stall.active && s.stall.tick < s.log.end() {
		if s.stall.reported {
			s.events.push(session.Event{Kind: session.Resumed, Tick: s.stall.tick, Seat: s.seat})
		}
		s.stall = stall{}
	}
}

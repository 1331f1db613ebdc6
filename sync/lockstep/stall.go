package lockstep

import "time"

// stallNotice keeps ordinary jitter out of the events.
const stallNotice = 250 * time.Millisecond

// A stall is a wait for the frame of a tick that is due.
type stall struct {
	active, reported bool
	since            time.Time
}

func (st *stall) lasted(now time.Time, d time.Duration) bool {
	return st.active && now.Sub(st.since) >= d
}

func (s *Session) wait(now time.Time) {
	s.clock.hold(s.next)
	if !s.stall.active {
		s.stall = stall{active: true, since: now}
	}
	if !s.stall.reported && s.stall.lasted(now, stallNotice) {
		s.stall.reported = true
		s.events.push(Event{Kind: Stalled, Tick: s.next, Seat: s.role.awaited()})
	}
}

func (s *Session) resume() {
	if s.stall.reported {
		s.events.push(Event{Kind: Resumed, Tick: s.next, Seat: s.seat})
	}
	s.stall = stall{}
}

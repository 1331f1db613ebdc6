package gate

import "time"

// longestStep is the most of a gap between two polls that counts against other peers. A longer one
// is this process's own: it was suspended, or its clock was set.
const longestStep = time.Second

// A Stopwatch turns the caller's times into ones that never go back or overflow.
type Stopwatch struct {
	started bool
	last    time.Time
	// now is all the time that has passed, for measuring, and step how far it last moved.
	now, step time.Duration
	// awake leaves out long gaps. Time limits run on it.
	awake time.Duration
}

// Set takes the caller's time, and returns how long the caller has been awake.
func (s *Stopwatch) Set(now time.Time) time.Duration {
	if step := min(now.Sub(s.last), 24*time.Hour); s.started && step > 0 {
		s.now, s.step, s.awake = s.now+step, step, s.awake+min(step, longestStep)
	}
	s.started, s.last = true, now
	return s.awake
}

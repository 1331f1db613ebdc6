package lockstep

import "time"

// A heartbeat spaces out the datagrams that carry no news.
type heartbeat struct{ last time.Time }

// due comes a little sooner than each tick, so that a loop at the tick rate never skips one.
func (h *heartbeat) due(now time.Time, rate int) bool {
	since := now.Sub(h.last)
	return since < 0 || since >= time.Second*3/4/time.Duration(max(rate, 30))
}

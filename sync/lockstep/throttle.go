package lockstep

import "time"

const (
	// A throttle's window starts at firstWindow bytes, and has room for windowGrowth more than last arrived.
	firstWindow  = 8 << 10
	windowGrowth = 1 << 10
	// throttleQueue, with a quarter of the round trip, is about how long frames wait behind a throttled snapshot.
	throttleQueue = 40 * time.Millisecond
)

// A throttle keeps a snapshot from filling the link of a client who is playing, and whose frames would wait
// behind it. It allows as many bytes under way as last arrived in a little more than a round trip. On
// a link with room that makes the window grow, and on a full one it holds the queue at that little more.
type throttle struct {
	window int64
	span   time.Duration
	// The present span began at since, when the client had received so many reliable bytes.
	since    time.Time
	received uint64
}

// newThrottle takes the round trip from before the transfer, which has no queue of its making.
func newThrottle(now time.Time, roundTrip time.Duration, received uint64) throttle {
	return throttle{window: firstWindow, span: roundTrip*5/4 + throttleQueue, since: now, received: received}
}

// room returns how many more bytes may be sent, given the connection's counts of reliable ones.
func (t *throttle) room(now time.Time, sent, received uint64) int {
	received = min(received, sent) // a client may claim anything
	if now.Sub(t.since) >= t.span {
		// It shrinks slowly, since a lost packet holds up the count for a round trip.
		t.window = max(int64(minus(received, t.received))+windowGrowth, t.window*3/4)
		t.since, t.received = now, received
	}
	return int(min(max(t.window-int64(sent-received), 0), uploadPerUpdate))
}

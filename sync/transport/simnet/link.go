package simnet

import (
	"fmt"
	"time"
)

// Link is how one direction of a connection treats packets. The zero value
// delivers them all at once.
type Link struct {
	// Latency is the time one way: half the round trip.
	Latency time.Duration

	// Jitter spreads each packet's time evenly over Latency ± Jitter, stopping at
	// zero. Unreliable messages overtake each other accordingly.
	Jitter time.Duration

	// Loss is the chance, from 0 to 1, that a packet is lost.
	Loss float64

	// Duplicate is the chance that an unreliable message arrives twice.
	Duplicate float64

	// Reorder is the chance that an unreliable message is held back, for up to
	// Latency plus 50 ms more, while later ones pass it.
	Reorder float64

	// Bandwidth is the bytes that pass in a second, or zero for no limit. Each
	// packet counts 50 bytes more than its payload. Reliable and unreliable messages
	// wait in a queue each, and get half of the bandwidth while both have some.
	Bandwidth int

	// Queue is the longest that an unreliable message waits for its turn at
	// Bandwidth. One that would wait longer is lost. Zero means 100 ms.
	Queue time.Duration

	// Stream sends unreliable messages as it does reliable ones and in one queue
	// with them, like TCP through a proxy with a large buffer. They are late instead
	// of lost, until [transport.MaxQueued] bytes are under way.
	Stream bool
}

func (l Link) check() {
	chance := func(p float64) bool { return p >= 0 && p <= 1 }
	if l.Latency < 0 || l.Jitter < 0 || l.Bandwidth < 0 || l.Queue < 0 || !chance(l.Loss) || !chance(l.Duplicate) || !chance(l.Reorder) {
		panic(fmt.Sprintf("simnet: a Link needs durations and a bandwidth that aren't negative and chances from 0 to 1, not %+v", l))
	}
}

// Traffic counts what was sent in one direction, whether it arrived or not.
//
// A message takes a packet for every 1,200 bytes and shares none, and a packet that
// is sent again counts again. Acknowledgements and duplicates are not counted.
type Traffic struct {
	Packets int64
	Bytes   int64 // of payload: add the headers of your transport for each packet
	Lost    int64 // packets, with those that a full queue dropped
}

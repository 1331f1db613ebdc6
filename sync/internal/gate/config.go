package gate

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/sync/session"
)

// Config is what both ends are made from. Each ignores the other's part.
type Config struct {
	session.Config
	// Protocol names the model and the version of its messages, such as "lockstep/1",
	// in at most 32 bytes.
	Protocol string
	// Longest is the most bytes that the other end may send in pieces, as one message.
	Longest int
}

const (
	messageOverhead = 16
	minMessageBytes = 4 << 10
)

func withDefaults(l session.Limits) (session.Limits, error) {
	if min(l.Handshake, l.Idle, l.Reconnect) < 0 || min(l.Pending, l.MessageBytes, l.BytesPerSecond) < 0 {
		return l, fmt.Errorf("session: a limit is negative in %+v: give 0 for the default", l)
	}
	if l.MessageBytes != 0 && l.MessageBytes < minMessageBytes {
		return l, fmt.Errorf("session: MessageBytes is %d: give %d or more", l.MessageBytes, minMessageBytes)
	}
	return session.Limits{
		Handshake:      cmp.Or(l.Handshake, 30*time.Second),
		Idle:           cmp.Or(l.Idle, 30*time.Second),
		Reconnect:      cmp.Or(l.Reconnect, 2*time.Minute),
		Pending:        cmp.Or(l.Pending, 256),
		MessageBytes:   cmp.Or(l.MessageBytes, 16<<10),
		BytesPerSecond: cmp.Or(l.BytesPerSecond, 1<<20),
	}, nil
}

// A meter is a leaky bucket that holds one second's worth of bytes.
type meter struct {
	level float64
	at    time.Duration
}

// add reports whether n more bytes keep within the rate. What is read after a long gap
// between polls was sent over all of it, so the bucket is that much deeper then.
func (m *meter) add(watch *Stopwatch, n, rate int) bool {
	drained := float64((watch.now - m.at).Seconds() * float64(rate))
	bottom := float64(min(time.Second-watch.step, 0).Seconds() * float64(rate))
	m.level, m.at = max(m.level-drained, bottom)+float64(n), watch.now
	return m.level <= float64(rate)
}

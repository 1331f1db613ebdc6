package session

import (
	"cmp"
	"fmt"
	"time"
)

// Config is what both ends of a session are made from.
type Config struct {
	// Protocol names the model and the version of its messages, such as "lockstep/1",
	// in at most 32 bytes.
	Protocol string
	// GameVersion stands for the game's Go code, which no fingerprint covers, in at
	// most 64 bytes.
	GameVersion string
	// Seats is how many players a host admits, counting its own.
	Seats int
	// Dedicated says that a host doesn't play. Otherwise it has seat 0.
	Dedicated bool
	Limits    Limits
}

// Limits bound what a peer may cost. A zero field takes its default.
type Limits struct {
	// Handshake is how long either end waits for the other's first message. The
	// default is 10 seconds.
	Handshake time.Duration
	// Pending is how many connections a host keeps that have yet to say hello. One
	// more displaces the oldest. The default is 256.
	Pending int
	// BytesPerSecond is how much a client may send, on average and in one burst. A
	// message counts as 16 bytes more than its length. The default is 1 MiB.
	BytesPerSecond int
}

const messageOverhead = 16

func (l Limits) withDefaults() (Limits, error) {
	if l.Handshake < 0 || l.Pending < 0 || l.BytesPerSecond < 0 {
		return l, fmt.Errorf("session: a limit is negative in %+v: give 0 for the default", l)
	}
	return Limits{
		Handshake:      cmp.Or(l.Handshake, 10*time.Second),
		Pending:        cmp.Or(l.Pending, 256),
		BytesPerSecond: cmp.Or(l.BytesPerSecond, 1<<20),
	}, nil
}

// A meter is a leaky bucket that holds one second's worth of bytes.
type meter struct {
	level float64
	at    time.Time
}

// add reports whether n more bytes keep within the rate.
func (m *meter) add(now time.Time, n, rate int) bool {
	drained := max(now.Sub(m.at), 0).Seconds() * float64(rate)
	m.level, m.at = max(m.level-drained, 0)+float64(n), now
	return m.level <= float64(rate)
}

package session

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Config is what both ends of a session are made from. Each ignores the other's part.
type Config struct {
	// Protocol names the model and the version of its messages, such as "lockstep/1",
	// in at most 32 bytes.
	Protocol string
	// GameVersion stands for the game's Go code, which no fingerprint covers, in at
	// most 64 bytes.
	GameVersion string
	Limits      Limits

	// Seats is how many players a host admits, counting its own.
	Seats int
	// Spectators is how many clients without a seat a host admits.
	Spectators int
	// Dedicated says that a host doesn't play. Otherwise it has seat 0.
	Dedicated bool
	// Admit, if set, has the last word on each client that the host would admit. The
	// text of its error is the reason that the client is given.
	Admit func(Request) error

	// Spectate has a client ask for no seat.
	Spectate bool
	// Token, unless it is zero, has a client reclaim the seat that it was given with.
	Token Token
	// Credentials are a client's words for Admit, such as a password or a signed
	// ticket, in at most 2,048 bytes of UTF-8.
	Credentials string
}

// A Request is a client that wants to join.
type Request struct {
	Peer transport.Peer
	// Seat is the one that it would get, or NoSeat if it wants to watch.
	Seat ecs.Seat
	// Reclaimed says that it has shown the token of that seat.
	Reclaimed   bool
	Credentials string
}

// Limits bound what a peer may cost. A zero field takes its default.
type Limits struct {
	// Handshake is how long either end waits for the other's first message. The
	// default is 30 seconds.
	Handshake time.Duration
	// Idle is how long either end hears nothing before it counts the connection as
	// lost. The default is 30 seconds.
	Idle time.Duration
	// Reconnect is how long a host keeps the seat of a player whose connection was
	// lost. The default is 2 minutes.
	Reconnect time.Duration
	// Pending is how many connections a host keeps that have yet to say hello. One
	// more displaces the oldest. The default is 256.
	Pending int
	// MessageBytes is the size of the largest message that a client may send. The
	// default is 16 KiB, and the least 4 KiB.
	MessageBytes int
	// BytesPerSecond is how much a client may send, on average and in one burst. A
	// message counts as 16 bytes more than its length. The default is 1 MiB.
	BytesPerSecond int
}

const (
	messageOverhead = 16
	minMessageBytes = 4 << 10
)

func (l Limits) withDefaults() (Limits, error) {
	if min(l.Handshake, l.Idle, l.Reconnect) < 0 || min(l.Pending, l.MessageBytes, l.BytesPerSecond) < 0 {
		return l, fmt.Errorf("session: a limit is negative in %+v: give 0 for the default", l)
	}
	if l.MessageBytes != 0 && l.MessageBytes < minMessageBytes {
		return l, fmt.Errorf("session: MessageBytes is %d: give %d or more", l.MessageBytes, minMessageBytes)
	}
	return Limits{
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
func (m *meter) add(watch *stopwatch, n, rate int) bool {
	drained := float64((watch.now - m.at).Seconds() * float64(rate))
	bottom := float64(min(time.Second-watch.step, 0).Seconds() * float64(rate))
	m.level, m.at = max(m.level-drained, bottom)+float64(n), watch.now
	return m.level <= float64(rate)
}

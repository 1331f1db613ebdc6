package gate

import (
	"math/bits"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const pingInterval = 100 * time.Millisecond

func stamp(now time.Duration) uint64 { return uint64(now.Microseconds()) + 1 }

// ping is called when all that has arrived is read. Only the newest ping is a sample of
// the round trip, since those that waited for a paused process say nothing of the network.
func (l *link) ping(now time.Duration) {
	if echo, at := l.newest.Echo, stamp(l.newestAt); echo != 0 {
		l.sample(time.Duration(at-min(echo, at)) * time.Microsecond)
		l.newest.Echo = 0
	}
	if now < l.nextPing {
		return
	}
	l.nextPing, l.pings = now+pingInterval, l.pings+1
	m := messages.Ping{Number: l.pings, Time: stamp(now)}
	if l.newest.Time != 0 {
		m.Echo = l.newest.Time + uint64((now - l.newestAt).Microseconds())
	}
	l.buffer = m.AppendBlit(append(l.buffer[:0], kindPing))
	_ = l.send(transport.Unreliable, l.buffer) // the end of a connection arrives as an event
}

// pong takes a message if it is a ping.
func (l *link) pong(now time.Duration, payload []byte) bool {
	var m messages.Ping
	if len(payload) == 0 || payload[0] != kindPing || m.UnmarshalBinary(payload[1:]) != nil {
		return false
	}
	if ahead := int32(m.Number - l.newest.Number); ahead <= 0 {
		l.arrived |= 1 << (l.newest.Number - m.Number)
	} else {
		l.newest, l.newestAt, l.arrived = m, now, l.arrived<<ahead|1
		l.expected = min(l.expected+int(min(ahead, 64)), 64)
	}
	if l.expected > 0 {
		l.stats.Loss = 1 - float64(bits.OnesCount64(l.arrived<<(64-l.expected)))/float64(l.expected)
	}
	return true
}

// sample smooths as TCP does, but bounds each step.
func (l *link) sample(roundTrip time.Duration) {
	s := &l.stats
	if s.RoundTrip == 0 {
		s.RoundTrip = roundTrip
		return
	}
	off := min(roundTrip-s.RoundTrip, max(s.RoundTrip, pingInterval))
	s.Jitter += (off.Abs() - s.Jitter) / 8
	s.RoundTrip += off / 8
}

// MergeStats returns the worse round trip, jitter and loss of two links, and the sum of their bytes.
func MergeStats(a, b session.LinkStats) session.LinkStats {
	return session.LinkStats{
		RoundTrip: max(a.RoundTrip, b.RoundTrip), Jitter: max(a.Jitter, b.Jitter), Loss: max(a.Loss, b.Loss),
		BytesSent: a.BytesSent + b.BytesSent, BytesReceived: a.BytesReceived + b.BytesReceived,
	}
}

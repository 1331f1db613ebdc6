package gate

import (
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// A longer reliable message goes in pieces. A client's are within any Limits.MessageBytes.
	clientPiece = minMessageBytes - 1
	hostPiece   = 64 << 10
	// maxBacklog is how much may wait for the transport before the next message is refused.
	maxBacklog = 2 << 20
)

// A link is one end of a connection. It measures it, and carries reliable messages of any size in order.
type link struct {
	transport transport.Transport
	peer      transport.Peer
	stats     session.LinkStats
	// heard is when the last message came, in the time that this end was awake.
	heard time.Duration
	// reliableSent counts the bytes of the reliable messages that the transport has taken.
	reliableSent uint64

	// waiting holds the reliable messages that the transport has yet to take, and sizes their lengths.
	waiting fifo.Queue[byte]
	sizes   fifo.Queue[int]
	piece   int
	// rate, unless 0, paces what waits, in bytes a second. The next may go at free.
	rate int64
	free time.Duration
	// whole gathers the pieces of a message of at most longest bytes. complete says that it has been handed out.
	whole    []byte
	longest  int
	complete bool

	nextPing time.Duration
	pings    uint32
	buffer   []byte
	// newest is the other end's latest ping. Bit n of arrived is the one n before it.
	newest   messages.Ping
	newestAt time.Duration
	arrived  uint64
	expected int
}

// send keeps a reliable message for later if the transport has no room for it now.
func (l *link) send(delivery transport.Delivery, payload []byte) error {
	if delivery == transport.Unreliable {
		return l.transmit(delivery, payload)
	}
	if l.waiting.Len() == 0 && len(payload) <= l.piece {
		if err := l.transmit(delivery, payload); !errors.Is(err, transport.ErrQueueFull) {
			return err
		}
	}
	if l.waiting.Len() > maxBacklog {
		return transport.ErrQueueFull
	}
	if len(payload) <= l.piece {
		l.waiting.Push(payload...)
		l.sizes.Push(len(payload))
		return nil
	}
	for len(payload) > 0 {
		n, kind := min(len(payload), l.piece), byte(kindPiece)
		if n == len(payload) {
			kind = kindLastPiece
		}
		l.waiting.Push(kind)
		l.waiting.Push(payload[:n]...)
		l.sizes.Push(1 + n)
		payload = payload[n:]
	}
	if l.rate == 0 {
		l.flush(0)
	}
	return nil
}

// flush sends what waits, as far as the transport and the pace allow.
func (l *link) flush(now time.Duration) {
	const burst = time.Second / 4
	l.free = max(l.free, now-burst)
	for l.sizes.Len() > 0 && (l.rate == 0 || l.free <= now) {
		n := *l.sizes.Front()
		if l.transmit(transport.Reliable, l.waiting.All()[:n]) != nil {
			return // it is full, or its end arrives as an event
		}
		l.waiting.Take(n)
		l.sizes.Take(1)
		if l.rate > 0 {
			l.free += time.Duration(int64(n+messageOverhead) * int64(time.Second) / l.rate)
		}
	}
}

func (l *link) transmit(delivery transport.Delivery, payload []byte) error {
	err := l.transport.Send(l.peer, delivery, payload)
	if err != nil {
		return err
	}
	l.stats.BytesSent += uint64(len(payload))
	if delivery == transport.Reliable {
		l.reliableSent += uint64(len(payload))
	}
	return nil
}

func (l *link) hear(awake time.Duration, payload []byte) {
	l.heard = awake
	l.stats.BytesReceived += uint64(len(payload))
}

var errUnknownKind = errors.New("a message of an unknown kind")

// take returns the model's message that e is or completes, or nil.
func (l *link) take(now time.Duration, e transport.Event) ([]byte, error) {
	switch {
	case isModels(e.Payload):
		return e.Payload, nil
	case l.pong(now, e.Payload):
		return nil, nil
	case len(e.Payload) == 0 || e.Payload[0] != kindPiece && e.Payload[0] != kindLastPiece || e.Delivery != transport.Reliable:
		return nil, errUnknownKind
	}
	if l.complete {
		l.whole, l.complete = l.whole[:0], false
	}
	if len(l.whole)+len(e.Payload)-1 > l.longest {
		return nil, fmt.Errorf("pieces of a message of more than %d bytes", l.longest)
	}
	l.whole = append(l.whole, e.Payload[1:]...)
	if e.Payload[0] == kindPiece {
		return nil, nil
	}
	if l.complete = true; !isModels(l.whole) {
		return nil, errUnknownKind
	}
	return l.whole, nil
}

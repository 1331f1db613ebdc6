package wire

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

// markRepeat is how often the last mark is sent again as a datagram while the window
// is full, since no later mark would make up for its loss.
const markRepeat = 50 * time.Millisecond

// send lets a reliable message wait for the window, and drops an unreliable one.
func (l *link) send(delivery transport.Delivery, payload []byte) error {
	size := queue.Framing + len(payload)
	switch {
	case delivery == transport.Reliable:
		if l.uncredited+size > transport.MaxQueued || !l.backlog.Push(delivery, payload, transport.MaxQueued) {
			return transport.ErrQueueFull
		}
		l.uncredited += size
		l.release()
	case !l.admits(delivery):
		return nil
	case l.datagrams == nil:
		l.outbox = appendPayload(l.outbox, unreliable, payload)
		l.count(delivery, size)
	default:
		l.sendDatagram(appendPayload(l.scratch[:0], unreliable, payload))
		l.count(delivery, size)
	}
	signal(l.wakeStream)
	return nil
}

// admits also bounds the outbox, against a peer that confirms marks it hasn't read.
func (l *link) admits(delivery transport.Delivery) bool {
	return l.window.admits(delivery) && len(l.outbox) < maxWindow
}

// release moves as much of the backlog to the outbox as the window admits.
func (l *link) release() {
	for l.hasBacklog() && l.admits(transport.Reliable) {
		l.count(transport.Reliable, queue.Framing+l.releasePiece(l.window.markStep()))
	}
}

func (l *link) hasBacklog() bool { return len(l.rest) > 0 || !l.backlog.Empty() }

// releasePiece cuts a long message, so that other frames can pass between its parts.
// It returns the piece's length.
func (l *link) releasePiece(limit int) int {
	if len(l.rest) == 0 {
		_, l.rest = l.backlog.Pop()
	}
	k, size := reliable, len(l.rest)
	if size > limit {
		k, size = part, limit
	}
	l.outbox, l.rest = appendPayload(l.outbox, k, l.rest[:size]), l.rest[size:]
	return size
}

func (l *link) count(delivery transport.Delivery, bytes int) {
	if l.window.add(delivery, bytes) {
		l.sendMark()
	}
}

// sendMark uses both the stream and a datagram, because either may be held up while the other flows.
func (l *link) sendMark() {
	l.window.mark()
	l.outbox = appendNumber(l.outbox, mark, l.window.lastMark)
	l.sendMarkDatagram()
}

func (l *link) sendMarkDatagram() {
	if l.datagrams != nil {
		l.sendDatagram(appendNumber(l.scratch[:0], mark, l.window.lastMark))
	}
}

func (l *link) sendDatagram(frame []byte) {
	l.scratch = frame
	l.datagrams.Push(transport.Unreliable, frame, maxWindow)
	signal(l.wakeDatagrams)
}

// reroute moves an unreliable message to the stream, after the connection has refused its
// datagram. A browser does if its datagrams are smaller than our largest message.
func (l *link) reroute(datagram []byte) {
	if f, _ := parseDatagram(datagram); f.kind == unreliable && !l.ended && len(l.outbox) < maxWindow {
		l.outbox = append(l.outbox, datagram...)
		signal(l.wakeStream)
	}
}

// beatPeriod returns how often take must be called with beat set.
func (l *link) beatPeriod() time.Duration {
	if l.datagrams != nil && l.window.full() {
		return min(l.heartbeat, markRepeat)
	}
	return l.heartbeat
}

// take swaps an empty buffer for the frames to write, with any credit and receipt that are due.
func (l *link) take(empty []byte, beat bool) []byte {
	frames := l.outbox
	l.outbox = empty
	if !l.greeted || l.ended {
		return frames
	}
	if beat || l.polled >= creditStep {
		bytes := min(l.polled, transport.MaxQueued)
		frames, l.polled = appendNumber(frames, credit, bytes), l.polled-bytes
	}
	if newest := l.markRead(); newest > l.receipted {
		frames, l.receipted = appendNumber(frames, receipt, newest), newest
	}
	if beat && l.window.full() {
		l.sendMarkDatagram()
	}
	l.release()
	if len(l.outbox) > 0 {
		signal(l.wakeStream)
	}
	return frames
}

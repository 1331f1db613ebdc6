package wire

import (
	"context"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

const (
	// creditStep is how many polled bytes are worth a frame before the next heartbeat.
	creditStep = transport.MaxQueued / 16

	// maxDatagrams is how many bytes of datagrams wait for a congested network. More
	// would only be stale when they left.
	maxDatagrams = 128 << 10
)

// link is the state of one connection. Its methods need the owner's lock.
type link struct {
	owner *Endpoint
	peer  transport.Peer
	abort context.CancelFunc // drops the connection without a goodbye
	admit func(*link) bool   // on a host, lists the link once it is greeted

	greeted   bool // the peer's hello has come
	announced bool // Connected was polled
	waiting   bool // for its turn in Poll
	ended     bool
	reason    string
	lost      bool
	heartbeat time.Duration

	inbox  queue.Queue[transport.Delivery]
	polled [2]int // bytes to credit, by delivery

	outbox    []byte                           // frames
	queued    [2]int                           // bytes in outbox, by delivery
	written   [2]int                           // bytes that have left it and await credit
	datagrams *queue.Queue[transport.Delivery] // nil where they go on the stream

	wakeStream, wakeDatagrams chan struct{}
}

func (e *Endpoint) newLink(abort context.CancelFunc) *link {
	return &link{owner: e, abort: abort, heartbeat: e.idle / 4, wakeStream: make(chan struct{}, 1), wakeDatagrams: make(chan struct{}, 1)}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// wake gives l a turn in Poll.
func (l *link) wake() {
	if e := l.owner; !l.waiting && e.links[l.peer] == l {
		e.nextRound, l.waiting = append(e.nextRound, l), true
	}
}

func (l *link) next() transport.Event {
	l.waiting = false
	event := transport.Event{Peer: l.peer}
	switch {
	case l.greeted && !l.announced:
		event.Kind, l.announced = transport.Connected, true
	case !l.inbox.Empty():
		event.Kind = transport.Message
		event.Delivery, event.Payload = l.inbox.Pop()
		if l.streams(event.Delivery) {
			if l.polled[event.Delivery] += queue.Framing + len(event.Payload); l.polled[event.Delivery] >= creditStep {
				signal(l.wakeStream)
			}
		}
	default:
		event.Kind, event.Reason, event.Lost = transport.Disconnected, l.reason, l.lost
		delete(l.owner.links, l.peer)
	}
	if !l.inbox.Empty() || l.ended {
		l.wake()
	}
	return event
}

func (l *link) streams(delivery transport.Delivery) bool {
	return delivery == transport.Reliable || l.datagrams == nil
}

func (l *link) send(delivery transport.Delivery, payload []byte) error {
	size := queue.Framing + len(payload)
	switch {
	case !l.streams(delivery):
		l.datagrams.Push(delivery, payload, maxDatagrams)
		signal(l.wakeDatagrams)
	case l.queued[delivery]+l.written[delivery]+size <= transport.MaxQueued:
		l.queued[delivery] += size
		l.outbox = appendPayload(l.outbox, kind(delivery), payload)
		signal(l.wakeStream)
	case delivery == transport.Reliable:
		return transport.ErrQueueFull
	}
	return nil
}

func (l *link) greet() {
	l.outbox = appendNumber(l.outbox, hello, int(l.owner.idle.Milliseconds()))
	signal(l.wakeStream)
}

// take swaps an empty buffer for the frames to write, with any credit that is due.
func (l *link) take(empty []byte, beat bool) []byte {
	frames := l.outbox
	l.outbox = empty
	for d := range l.queued {
		l.written[d], l.queued[d] = l.written[d]+l.queued[d], 0
		if l.greeted && !l.ended && (beat || l.polled[d] >= creditStep) {
			credit := min(l.polled[d], transport.MaxQueued)
			frames, l.polled[d] = appendNumber(frames, reliableCredit+kind(d), credit), l.polled[d]-credit
		}
	}
	return frames
}

// receive applies a frame that isn't a goodbye.
func (l *link) receive(f frame) error {
	switch {
	case l.ended:
	case (f.kind == hello) == l.greeted:
		return violation("a hello must come first, and only once")
	case f.kind == hello:
		if l.admit != nil && !l.admit(l) {
			l.end(ErrFull.Error(), true)
			l.abort()
			break
		}
		l.greeted = true
		l.heartbeat = min(l.owner.idle, max(time.Duration(f.number)*time.Millisecond, minIdle)) / 4
		signal(l.wakeStream)
		l.wake()
	case f.kind == reliableCredit || f.kind == unreliableCredit:
		written := &l.written[f.kind-reliableCredit]
		if f.number > *written {
			return violation("credit for bytes that were never sent")
		}
		*written -= f.number
	case l.inbox.Push(transport.Delivery(f.kind), f.payload, transport.MaxQueued):
		l.wake()
	case f.kind == reliable:
		return violation("more reliable messages than there was credit for")
	}
	return nil
}

func (l *link) end(reason string, lost bool) {
	if !l.ended {
		l.ended, l.reason, l.lost = true, reason, lost
		l.wake()
	}
}

// hangUp discards what l hasn't read, and says goodbye if it is still up.
func (l *link) hangUp(reason string) {
	l.inbox = queue.Queue[transport.Delivery]{}
	l.sayGoodbye(reason)
}

func (l *link) sayGoodbye(reason string) {
	switch {
	case l.ended:
	case l.greeted:
		l.outbox = appendPayload(l.outbox, goodbye, []byte(reason))
		signal(l.wakeStream)
	default:
		l.abort()
	}
	l.end(reason, false)
}

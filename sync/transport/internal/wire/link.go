package wire

import (
	"context"
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

// creditStep is how many polled bytes are worth a frame before the next heartbeat.
const creditStep = transport.MaxQueued / 16

// link is the state of one connection. Its methods need the owner's lock.
type link struct {
	owner *Endpoint
	peer  transport.Peer
	abort context.CancelFunc // drops the connection without a goodbye
	admit func(*link) error  // on a host, lists the link once it is greeted, or says why not

	greeted   bool // the peer's hello has come
	announced bool // Connected was polled
	waiting   bool // for its turn in Poll
	ended     bool
	reason    string
	lost      bool
	heartbeat time.Duration

	inbox  queue.Queue[transport.Delivery]
	parts  []byte // the start of a reliable message
	polled int    // reliable bytes to credit

	// The newest mark that came each way, and the newest that was answered.
	streamMark, datagramMark, receipted int

	backlog    queue.Queue[transport.Delivery] // reliable messages that wait for the window
	rest       []byte                          // of the one that is leaving in parts
	uncredited int                             // reliable bytes that the peer has yet to poll
	window     window
	outbox     []byte                           // frames for the stream
	datagrams  *queue.Queue[transport.Delivery] // frames; nil where there is only the stream
	scratch    []byte

	wakeStream, wakeDatagrams chan struct{}
}

func (e *Endpoint) newLink(abort context.CancelFunc) *link {
	return &link{
		owner: e, abort: abort, heartbeat: e.idle / 4, window: window{size: initialWindow},
		wakeStream: make(chan struct{}, 1), wakeDatagrams: make(chan struct{}, 1),
	}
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
		if event.Delivery == transport.Reliable {
			l.polled += queue.Framing + len(event.Payload)
		}
		if l.polled >= creditStep {
			signal(l.wakeStream)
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

func (l *link) greet() {
	l.outbox = appendNumber(l.outbox, hello, int(l.owner.idle.Milliseconds()))
	signal(l.wakeStream)
}

// refuse answers a client's hello with a goodbye. One without a reason says that the host is full.
func (l *link) refuse(refusal error) {
	reason := Reason(refusal.Error())
	if errors.Is(refusal, ErrFull) {
		reason = ""
	}
	l.outbox = appendPayload(l.outbox, goodbye, []byte(reason))
	signal(l.wakeStream)
	l.end(reason, false)
}

func (l *link) receiveGoodbye(reason string) {
	switch {
	case l.greeted:
		l.end(Reason(reason), false)
	case reason == "":
		l.end(notConnected+ErrFull.Error(), true)
	default:
		l.end(Reason(notConnected+reason), false)
	}
}

// receive applies a frame that isn't a goodbye.
func (l *link) receive(f frame) error {
	switch {
	case l.ended:
	case (f.kind == hello) == l.greeted:
		return violation("a hello must come first, and only once")
	case f.kind == hello:
		if l.admit != nil {
			if refusal := l.admit(l); refusal != nil {
				l.refuse(refusal)
				break
			}
		}
		l.greeted = true
		l.heartbeat = min(l.owner.idle, max(time.Duration(f.number)*time.Millisecond, minIdle)) / 4
		l.sendMark() // measures the round trip while nothing is queued
		signal(l.wakeStream)
		l.wake()
	case f.kind == credit:
		if f.number > l.uncredited {
			return violation("credit for bytes that were never sent")
		}
		l.uncredited -= f.number
	case f.kind == mark:
		l.streamMark = f.number
		signal(l.wakeStream)
	case f.kind == receipt:
		signal(l.wakeStream)
		return l.window.confirm(f.number)
	case f.kind == unreliable:
		l.deliver(transport.Unreliable, f.payload)
	default:
		return l.receiveReliable(f)
	}
	return nil
}

func (l *link) receiveReliable(f frame) error {
	if len(l.parts)+len(f.payload) > transport.MaxReliable {
		return violation("the parts of a message add up to more than the limit")
	}
	l.parts = append(l.parts, f.payload...)
	if f.kind == part {
		return nil
	}
	message := l.parts
	l.parts = l.parts[:0]
	if !l.deliver(transport.Reliable, message) {
		return violation("more reliable messages than there was credit for")
	}
	return nil
}

func (l *link) receiveDatagram(f frame) {
	switch {
	case l.ended:
	case f.kind == mark:
		l.datagramMark = max(l.datagramMark, f.number)
		signal(l.wakeStream)
	case l.greeted:
		l.deliver(transport.Unreliable, f.payload)
	}
}

// deliver reports whether the inbox had room.
func (l *link) deliver(delivery transport.Delivery, payload []byte) bool {
	fits := l.inbox.Push(delivery, payload, transport.MaxQueued)
	if fits {
		l.wake()
	}
	return fits
}

// markRead returns the newest mark that has come by every way.
func (l *link) markRead() int {
	if l.datagrams == nil {
		return l.streamMark
	}
	return min(l.streamMark, l.datagramMark)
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
		for l.hasBacklog() { // nothing is left for it to hold up
			l.releasePiece(transport.MaxReliable)
		}
		l.outbox = appendPayload(l.outbox, goodbye, []byte(reason))
		signal(l.wakeStream)
	default:
		l.abort()
	}
	l.end(reason, false)
}

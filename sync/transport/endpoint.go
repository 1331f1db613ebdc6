package transport

import (
	"strings"
	"sync"

	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

// endpoint is a hub's or a client's end of its connections.
type endpoint struct {
	mu     *sync.Mutex // one for a hub and all its clients
	links  map[Peer]*link
	closed bool

	// The links that may have an event wait in line for Poll.
	head, tail *link
}

// link is one end of a connection.
type link struct {
	owner     *endpoint
	peer      Peer
	remote    *link // nil once the connection has ended
	inbox     queue.Queue[Delivery]
	announced bool // Connected was polled
	reason    string

	inLine bool
	next   *link
}

func (e *endpoint) open(peer Peer) *link {
	l := &link{owner: e, peer: peer}
	e.links[peer] = l
	l.wake()
	return l
}

// wake puts l at the back of its owner's line, unless it is waiting already.
func (l *link) wake() {
	if l.inLine {
		return
	}
	e := l.owner
	if e.head == nil {
		e.head = l
	} else {
		e.tail.next = l
	}
	e.tail, l.inLine = l, true
}

func (l *link) end(reason string) {
	l.remote, l.reason = nil, reason
	l.wake()
}

// hangUp discards what l hasn't read, and ends both sides if they are still up.
func (l *link) hangUp(reason string) {
	l.inbox = queue.Queue[Delivery]{}
	if l.remote != nil {
		l.remote.end(reason)
		l.end(reason)
	}
}

// Send implements [Transport].
func (e *endpoint) Send(to Peer, delivery Delivery, payload []byte) error {
	if err := delivery.Check(payload); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	l := e.links[to]
	switch {
	case e.closed:
		return ErrClosed
	case l == nil || !l.announced || l.remote == nil:
		return ErrNotConnected
	case l.remote.inbox.Push(delivery, payload, MaxQueued):
		l.remote.wake()
	case delivery == Reliable:
		return ErrQueueFull
	}
	return nil
}

// Poll implements [Transport].
func (e *endpoint) Poll() (Event, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	l := e.head
	if l == nil {
		return Event{}, false
	}
	e.head, l.next, l.inLine = l.next, nil, false

	event := Event{Peer: l.peer}
	switch {
	case !l.announced:
		event.Kind, l.announced = Connected, true
	case !l.inbox.Empty():
		event.Kind = Message
		event.Delivery, event.Payload = l.inbox.Pop()
	default:
		event.Kind, event.Reason = Disconnected, l.reason
		delete(e.links, l.peer)
		return event, true
	}
	if !l.inbox.Empty() || l.remote == nil {
		l.wake()
	}
	return event, true
}

// Disconnect implements [Transport].
func (e *endpoint) Disconnect(peer Peer, reason string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if l := e.links[peer]; l != nil {
		l.hangUp(strings.ToValidUTF8(reason[:min(len(reason), MaxReason)], ""))
	}
}

// Close implements [Transport].
func (e *endpoint) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, l := range e.links {
		l.hangUp(ReasonClosed)
	}
	e.links, e.head, e.tail, e.closed = nil, nil, nil, true
	return nil
}

package simnet

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/internal/queue"
)

// message is an event on its way.
type message struct {
	kind     transport.EventKind
	delivery transport.Delivery
	leaves   time.Duration // when its last packet has passed the bottleneck
	payload  []byte
	at       time.Duration // when the last packet that got through arrives
	missing  int           // bytes to send again; an empty message counts as one
	retryAt  time.Duration
}

// line is a queue of messages in which only the first can be read.
type line struct {
	messages []message
	head     int
	held     int // bytes, with framing
}

func (l *line) items() []message { return l.messages[l.head:] }

func (l *line) fits(payload []byte) bool {
	return l.held+queue.Framing+len(payload) <= transport.MaxQueued
}

// due returns when the first message arrives, as far as is known.
func (l *line) due() time.Duration {
	if l.head == len(l.messages) || l.messages[l.head].missing > 0 {
		return never
	}
	return l.messages[l.head].at
}

func (l *line) ready(now time.Duration) bool { return l.due() <= now }

func (l *line) push(m message) {
	if len(l.messages) == cap(l.messages) && 2*l.head > len(l.messages) {
		l.messages, l.head = l.messages[:copy(l.messages, l.items())], 0
	}
	l.messages = append(l.messages, m)
	l.held += queue.Framing + len(m.payload)
}

// insert puts m behind the messages that arrive no later.
func (l *line) insert(m message) {
	l.push(m)
	i := len(l.messages) - 1
	for ; i > l.head && l.messages[i-1].at > m.at; i-- {
		l.messages[i] = l.messages[i-1]
	}
	l.messages[i] = m
}

func (l *line) pop() message {
	m := l.messages[l.head]
	l.head++
	l.held -= queue.Framing + len(m.payload)
	return m
}

// dropAfter keeps only what could be read at that time.
func (l *line) dropAfter(at time.Duration) {
	for i, m := range l.items() {
		if m.missing > 0 || m.at > at {
			l.messages = l.messages[:l.head+i]
			return
		}
	}
}

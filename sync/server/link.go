package server

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/server/ticket"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// pumpLimit is the most events that one pump moves, so that a flood cannot keep the lock.
	pumpLimit = 1024
	// queueOverhead is what a message costs in a link's queue, beside its payload.
	queueOverhead = 32
)

// A conn is a client's connection, by any transport.
type conn struct {
	peer transport.Peer
	// link is nil until the client is in a match, and after that match.
	link *link
	// dropped says that the server has ended it, so that its messages no longer count.
	dropped bool
	// queued is how much waits in its link, by delivery.
	queued [2]int

	// since is when it connected, or when its hello began to wait for an allocation.
	since  time.Duration
	hello  []byte
	ticket ticket.Ticket
}

// A link is one match's share of the server's transport. It knows only that match's clients.
// The server's lock guards it.
type link struct {
	server *Server
	conns  map[transport.Peer]*conn // nil once closed
	// The payloads of the inbox's messages lie end to end.
	inbox    fifo.Queue[arrival]
	payloads fifo.Queue[byte]
	polled   []byte
	// farewell is what Close tells the clients.
	farewell string
}

type arrival struct {
	transport.Event
	size int
}

// pump deals what has arrived to the matches. Whichever finds its inbox empty calls it, so
// a message waits for no other goroutine.
func (s *Server) pump() {
	for range pumpLimit {
		e, ok := s.ports.host.Poll()
		if !ok {
			return
		}
		switch c := s.conns[e.Peer]; {
		case e.Kind == transport.Connected:
			c = &conn{peer: e.Peer, since: s.awake}
			s.conns[e.Peer], s.pending[c] = c, struct{}{}
			s.metrics.connections.Inc()
		case e.Kind == transport.Disconnected:
			delete(s.conns, e.Peer)
			delete(s.pending, c)
			s.metrics.connections.Dec()
			if c.link != nil {
				c.link.push(c, e)
			}
		case c.dropped:
		case c.link != nil:
			c.link.push(c, e)
		default:
			s.greet(c, e)
		}
	}
}

func (s *Server) drop(c *conn, why string) {
	c.dropped = true
	delete(s.pending, c)
	s.ports.host.Disconnect(c.peer, why)
}

// adopt hands the match a client, as if that had just connected and said its hello.
func (l *link) adopt(c *conn, hello []byte) {
	c.link, l.conns[c.peer] = l, c
	l.push(c, transport.Event{Kind: transport.Connected, Peer: c.peer})
	l.push(c, transport.Event{Kind: transport.Message, Peer: c.peer, Payload: hello})
}

// push bounds what a client can pile up at a match that is slow to poll. The transport cannot, since it was polled.
func (l *link) push(c *conn, e transport.Event) {
	size := len(e.Payload)
	if e.Kind == transport.Message {
		if c.queued[e.Delivery]+size+queueOverhead > transport.MaxQueued {
			if e.Delivery == transport.Reliable {
				l.server.drop(c, "the client sent more than the match could read")
			}
			return
		}
		c.queued[e.Delivery] += size + queueOverhead
		l.payloads.Push(e.Payload...)
		l.server.metrics.received.Add(float64(size))
	}
	e.Payload = nil
	l.inbox.Push(arrival{e, size})
}

// Poll implements [transport.Transport].
func (l *link) Poll() (transport.Event, bool) {
	l.server.mu.Lock()
	defer l.server.mu.Unlock()
	if l.conns != nil && l.inbox.Len() == 0 {
		l.server.pump()
	}
	for l.inbox.Len() > 0 {
		a := l.inbox.Take(1)[0]
		switch c := l.conns[a.Peer]; a.Kind {
		case transport.Disconnected:
			delete(l.conns, a.Peer)
		case transport.Message:
			c.queued[a.Delivery] -= a.size + queueOverhead
			l.polled = append(l.polled[:0], l.payloads.Take(a.size)...)
			if a.Payload = l.polled; c.dropped {
				continue
			}
		default:
		}
		return a.Event, true
	}
	return transport.Event{}, false
}

// Send implements [transport.Transport].
func (l *link) Send(to transport.Peer, delivery transport.Delivery, payload []byte) error {
	l.server.mu.Lock()
	closed, known := l.conns == nil, l.conns[to] != nil
	l.server.mu.Unlock()
	switch {
	case closed:
		return transport.ErrClosed
	case !known:
		return transport.ErrNotConnected
	}
	err := l.server.ports.host.Send(to, delivery, payload)
	if err == nil {
		l.server.metrics.sent.Add(float64(len(payload)))
	}
	return err
}

// Disconnect implements [transport.Transport].
func (l *link) Disconnect(peer transport.Peer, why string) {
	l.server.mu.Lock()
	defer l.server.mu.Unlock()
	if c := l.conns[peer]; c != nil {
		l.server.drop(c, why)
	}
}

// Close implements [transport.Transport].
func (l *link) Close() error {
	l.server.mu.Lock()
	defer l.server.mu.Unlock()
	l.close()
	return nil
}

func (l *link) close() {
	for _, c := range l.conns {
		c.link = nil
		l.server.drop(c, l.farewell)
	}
	l.conns, l.inbox, l.payloads = nil, fifo.Queue[arrival]{}, fifo.Queue[byte]{}
}

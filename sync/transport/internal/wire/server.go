package wire

import (
	"context"
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Server adds connections to a host's [Endpoint].
type Server struct {
	*Endpoint
	limit    int // of peers
	room     int // for connections, also those that are not yet or no longer peers
	reserved int
	lastPeer transport.Peer
}

// ErrFull is why a server turns a connection away.
var ErrFull = errors.New("the host is full or closing")

// NewServer returns a host for up to limit connections. It calls release after
// Close, once they have all gone.
func NewServer(idle time.Duration, limit int, release func()) *Server {
	return &Server{Endpoint: newEndpoint(idle, release), limit: limit, room: limit}
}

// Overbook doubles the room for connections, so that those beyond the limit get as far as
// their hello, and are told that the host is full. Call it before the first Reserve.
func (s *Server) Overbook() { s.room = 2 * s.limit }

// Closing returns a context that ends at Close.
func (s *Server) Closing() context.Context { return s.closing }

// Reserve makes room for a connection, before its handshake, or returns [ErrFull].
// Call Free when the connection has gone.
func (s *Server) Reserve() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed() || s.reserved == s.room {
		return ErrFull
	}
	s.reserved++
	s.busy.Add(1)
	return nil
}

// Free undoes a Reserve.
func (s *Server) Free() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved--
	s.busy.Done()
}

// Crowded reports whether the connections have reached half of the limit.
func (s *Server) Crowded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return 2*s.reserved >= s.limit
}

// Serve runs a connection until it is over, and closes it.
func (s *Server) Serve(conn Conn) { s.serve(conn, s.admit) }

// Refuse tells a client why it may not connect, and closes the connection. The game never learns of it.
func (s *Server) Refuse(conn Conn, why error) { s.serve(conn, func(*link) error { return why }) }

func (s *Server) serve(conn Conn, admit func(*link) error) {
	ctx, abort := context.WithCancel(context.Background())
	l := s.newLink(abort)
	l.admit = admit
	// Close knows only the links that were admitted.
	defer context.AfterFunc(s.closing, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		l.hangUp(transport.ReasonClosed)
	})()
	l.run(ctx, conn)
}

// admit also counts the peers that have gone, until the game has polled their end.
func (s *Server) admit(l *link) error {
	if s.closed() || len(s.links) >= s.limit {
		return ErrFull
	}
	s.lastPeer++
	l.peer, s.links[s.lastPeer] = s.lastPeer, l
	l.greet()
	return nil
}

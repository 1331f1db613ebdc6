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
	limit    int
	reserved int
	lastPeer transport.Peer
}

// ErrFull is why a server turns a connection away.
var ErrFull = errors.New("the host is full or closing")

// NewServer returns a host for up to limit connections. It calls release after
// Close, once they have all gone.
func NewServer(idle time.Duration, limit int, release func()) *Server {
	return &Server{Endpoint: newEndpoint(idle, release), limit: limit}
}

// Closing returns a context that ends at Close.
func (s *Server) Closing() context.Context { return s.closing }

// Reserve makes room for a connection, before its handshake, or returns [ErrFull].
// Call Free when the connection has gone.
func (s *Server) Reserve() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed() || s.reserved == s.limit {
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

// Crowded reports whether half of the room is taken.
func (s *Server) Crowded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return 2*s.reserved >= s.limit
}

// Serve runs a connection until it is over, and closes it.
func (s *Server) Serve(conn Conn) {
	ctx, abort := context.WithCancel(context.Background())
	l := s.newLink(abort)
	l.admit = s.admit
	// Close knows only the links that were admitted.
	defer context.AfterFunc(s.closing, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		l.hangUp(transport.ReasonClosed)
	})()
	l.run(ctx, conn)
}

// admit also counts the peers that have gone, until the game has polled their end.
func (s *Server) admit(l *link) bool {
	if s.closed() || len(s.links) >= s.limit {
		return false
	}
	s.lastPeer++
	l.peer, s.links[s.lastPeer] = s.lastPeer, l
	l.greet()
	return true
}

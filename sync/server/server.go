package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// tendInterval is how often the server looks for newcomers when no match does, and checks its time limits.
	tendInterval = 10 * time.Millisecond
	// finishLimit is how long a match has to end once it has been told to.
	finishLimit = 3 * time.Second
	// farewellLimit is how long the last messages have to arrive.
	farewellLimit = 3 * time.Second
)

// A Server runs matches. Its methods may be called from any goroutine.
type Server struct {
	config  Config
	ports   *ports
	routes  *http.ServeMux
	metrics *metrics
	fleet   *fleet // nil without Agones

	// deadline is set when the server begins to drain.
	deadline atomic.Pointer[time.Time]
	running  atomic.Bool

	// mu guards the rest, and every link.
	mu    sync.Mutex
	conns map[transport.Peer]*conn
	// pending has the connections that are in no match yet.
	pending map[*conn]struct{}
	// matches has all that have yet to be closed, and listed those of them that newcomers can join.
	matches map[*Match]struct{}
	listed  map[string]*Match
	played  playedNames
	// opened counts the matches, less those that ended without starting.
	opened int
	// Time limits run on awake, which leaves out the time for which this process was suspended.
	watch            gate.Stopwatch
	awake, idleSince time.Duration
}

// Listen binds the server's ports. Call [Server.Run] next, which alone frees them.
func Listen(config Config) (*Server, error) {
	s, err := listen(config)
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	return s, nil
}

func listen(config Config) (s *Server, err error) {
	if config, err = config.withDefaults(); err != nil {
		return nil, err
	}
	s = &Server{
		config: config, metrics: newMetrics(),
		conns: map[transport.Peer]*conn{}, pending: map[*conn]struct{}{},
		matches: map[*Match]struct{}{}, listed: map[string]*Match{},
	}
	if s.fleet, err = newFleet(config); err != nil {
		return nil, err
	}
	if s.ports, err = bind(config); err != nil {
		return nil, err
	}
	s.routes = s.newRoutes()
	return s, nil
}

// Addr returns the address that clients join, by TCP or UDP.
func (s *Server) Addr() net.Addr { return s.ports.tcp.Addr() }

// Fingerprint returns that of the certificate which the server made for UDP, or "" if it was given one.
func (s *Server) Fingerprint() string { return s.ports.fingerprint }

// Run serves until ctx ends, drains, and frees the ports. It also returns as StopAfter,
// IdleLimit or Agones call for. A match that fails is logged, and is no error of Run's.
func (s *Server) Run(ctx context.Context) error {
	if s.running.Swap(true) {
		panic("server: Run was called twice; make a new Server with Listen")
	}
	// stop begins to drain. Its cause, if that is a failure, is Run's error.
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stopHTTP := s.serveHTTP(stop)
	s.logAddresses()
	leaveFleet := s.fleet.join(s.Fingerprint(), stop)

	ticker := time.NewTicker(tendInterval)
	defer ticker.Stop()
	for s.tend(time.Now(), ctx.Err() != nil) {
		<-ticker.C
	}

	farewell, cancel := context.WithTimeout(context.Background(), farewellLimit)
	defer cancel()
	if err := transport.Shutdown(farewell, s.ports.host); err != nil {
		s.config.Log.Warn("a client may have missed the last messages", "err", err)
	}
	stopHTTP()
	err := leaveFleet()
	if cause, failed := errors.AsType[failure](context.Cause(ctx)); failed {
		err = errors.Join(cause.error, err)
	}
	s.config.Log.Info("stopped")
	if err != nil {
		return fmt.Errorf("server: %w", err)
	}
	return nil
}

// A failure is a cause for draining that is not the caller's wish.
type failure struct{ error }

// tend does what only time calls for. It reports whether the server goes on.
func (s *Server) tend(now time.Time, stopping bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.awake = s.watch.Set(now)
	if len(s.matches) > 0 || !s.fleet.allocated() {
		s.idleSince = s.awake
	}
	idle := s.config.IdleLimit > 0 && s.awake-s.idleSince >= s.config.IdleLimit
	if (stopping || idle || s.usedUp() && len(s.matches) == 0) && !s.draining() {
		deadline := now.Add(s.config.Drain)
		s.deadline.Store(&deadline)
		s.metrics.draining.Set(1)
		s.config.Log.Info("draining", "matches", len(s.matches), "deadline", deadline)
	}
	s.pump()
	s.tendPending()
	for m := range s.matches {
		s.checkFrozen(m, now)
	}
	s.played.forget(now)
	if !s.draining() || len(s.matches) > 0 {
		return true
	}
	for c := range s.pending {
		s.refuse(c, reason.Stopping)
	}
	return false
}

func (s *Server) draining() bool { return s.deadline.Load() != nil }

func (s *Server) usedUp() bool { return s.config.StopAfter > 0 && s.opened >= s.config.StopAfter }

// checkFrozen gives up on a match whose goroutine does not come back. Nothing can stop that
// goroutine, so its memory is lost until it does.
func (s *Server) checkFrozen(m *Match, now time.Time) {
	if m.updated.Swap(false) {
		m.lastUpdate = s.awake
	}
	limit := s.config.FreezeLimit
	if deadline := s.deadline.Load(); deadline != nil && now.After(deadline.Add(finishLimit)) {
		limit = min(limit, time.Second)
	}
	if s.awake-m.lastUpdate >= limit {
		m.Log.Error("match frozen", "for", s.awake-m.lastUpdate)
		m.givenUp.Store(true)
		s.dismiss(m, frozen)
		s.forget(m, frozen)
	}
}

package server

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/server/ticket"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// This file decides which match a client belongs to. All of it runs under the server's lock.

// allocationLag is how long a client waits at a server that is not allocated. The matchmaker may
// hear of an allocation before the sidecar does.
const allocationLag = 5 * time.Second

// greet takes a message from a client that is in no match. It may send only its hello.
func (s *Server) greet(c *conn, e transport.Event) {
	if _, ok := gate.PeekHello(e.Payload); !ok || c.hello != nil || e.Delivery != transport.Reliable {
		s.refuse(c, reason.BadHello)
		return
	}
	c.hello, c.since = bytes.Clone(e.Payload), s.awake
	s.route(c)
}

func (s *Server) tendPending() {
	for c := range s.pending {
		switch waited := s.awake - c.since; {
		case c.hello == nil && waited >= silenceLimit:
			s.refuse(c, reason.BadHello)
		case c.hello == nil:
		case s.fleet.admits() || s.draining():
			s.route(c)
		case waited >= allocationLag:
			s.refuse(c, reason.Unallocated)
		}
	}
}

func (s *Server) refuse(c *conn, why string) {
	s.metrics.refusals.WithLabelValues(refusalLabels[why]).Inc()
	s.config.Log.Info("turned away", "reason", why)
	s.drop(c, why)
}

// route hands a client that has said hello to its match, refuses it, or leaves it to wait for an allocation.
func (s *Server) route(c *conn) {
	hello, _ := gate.PeekHello(c.hello)
	name, refusal := s.identify(c, &hello)
	m := s.listed[name]
	switch {
	case refusal != "":
	case s.draining() && (m == nil || !returns(&hello)):
		refusal = reason.Stopping
	case m != nil:
	case !s.fleet.admits():
		return
	case s.played.has(name):
		refusal = reason.Over
	// A match that is ending takes a few seconds, and its players may want the next at once.
	case len(s.listed) >= s.config.MaxMatches || len(s.matches)/2 >= s.config.MaxMatches+8 || s.usedUp():
		refusal = reason.Full
	default:
		m = s.open(name)
	}
	if refusal != "" {
		s.refuse(c, refusal)
		return
	}
	delete(s.pending, c)
	m.link.adopt(c, c.hello)
	c.hello = nil
}

// returns reports whether a client claims to have a seat. Only its match can tell if that is true.
func returns(hello *messages.Hello) bool { return hello.Token != session.Token{} && !hello.Spectate }

// identify returns the name of the match that a client may join, or why it may join none.
func (s *Server) identify(c *conn, hello *messages.Hello) (name, refusal string) {
	credentials := hello.Credentials.String()
	if s.config.TicketKey == nil {
		first, _, _ := strings.Cut(credentials, " ")
		name, named := strings.CutPrefix(first, "match=")
		switch {
		case !named:
			return "", ""
		case name != "" && !ticket.ValidMatch(name):
			return "", reason.BadName
		}
		return name, ""
	}
	t, err := ticket.Verify(s.config.TicketKey, credentials, time.Now())
	switch expired := errors.Is(err, ticket.ErrExpired); {
	case err != nil && !expired:
		return "", reason.BadTicket
	case t.Server != "" && t.Server != s.config.Name, t.Spectator != hello.Spectate:
		return "", reason.OtherTicket
	case expired && (s.listed[t.Match] == nil || !returns(hello)):
		return "", reason.ExpiredTicket
	}
	c.ticket = t
	return t.Match, ""
}

func (s *Server) open(name string) *Match {
	l := &link{server: s, conns: map[transport.Peer]*conn{}, farewell: reason.Failed}
	m := &Match{Name: name, Link: l, Log: s.config.Log.With("match", name), server: s, link: l, lastUpdate: s.awake}
	s.matches[m], s.listed[name] = struct{}{}, m
	s.opened++
	s.metrics.matches.Inc()
	s.fleet.use()
	go m.run()
	return m
}

// unlist has a match take no more clients, and frees its name for the next.
func (s *Server) unlist(m *Match) {
	if s.listed[m.Name] != m {
		return
	}
	delete(s.listed, m.Name)
	if !m.started.Load() {
		s.opened--
	} else if s.config.TicketKey != nil {
		s.played.add(m.Name, time.Now())
	}
}

// dismiss disconnects a match's clients.
func (s *Server) dismiss(m *Match, o outcome) {
	s.unlist(m)
	m.link.farewell = o.farewell
	m.link.close()
}

func (s *Server) forget(m *Match, o outcome) {
	if _, ok := s.matches[m]; ok {
		delete(s.matches, m)
		s.metrics.matches.Dec()
		s.metrics.outcomes.WithLabelValues(o.label).Inc()
		m.Log.Info("match closed", "outcome", o.label)
	}
}

// playedNames keeps the tickets of a finished match from opening it again, for as long as one can be valid.
type playedNames struct {
	names map[string]bool
	order fifo.Queue[playedName]
}

type playedName struct {
	name string
	at   time.Time
}

func (p *playedNames) has(name string) bool { return p.names[name] }

func (p *playedNames) add(name string, now time.Time) {
	if p.names == nil {
		p.names = map[string]bool{}
	}
	p.names[name] = true
	p.order.Push(playedName{name, now})
}

func (p *playedNames) forget(now time.Time) {
	for p.order.Len() > 0 && now.Sub(p.order.Front().at) > ticket.MaxLife {
		delete(p.names, p.order.Take(1)[0].name)
	}
}

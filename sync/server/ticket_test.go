package server_test

import (
	"errors"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/server"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/server/ticket"
	"github.com/ecsgen/ecsgen/sync/session"
)

var key = []byte("a key that is only for the tests")

func holding(t ticket.Ticket) session.Config {
	if t.Expires.IsZero() {
		t.Expires = time.Now().Add(time.Hour)
	}
	return session.Config{Credentials: must(ticket.Sign(key, t)), Spectate: t.Spectator}
}

func TestTickets(t *testing.T) {
	t.Parallel()
	var second atomic.Value
	s := start(t, server.Config{TicketKey: key, Name: "eu-1", Metrics: ":0", Open: func(m *server.Match) (server.Game, error) {
		config := seating(1)
		config.Admit = func(r session.Request) error {
			if m.Ticket(r.Peer).Player == "banned" {
				return errors.New("not you")
			}
			return nil
		}
		return hosting(config, func(m *server.Match, g *server.Game) {
			g.Event = func(session.Event) { second.Store(m.Player(1)) }
		})(m)
	}})
	ada := holding(ticket.Ticket{Match: "final", Player: "ada", Server: "eu-1"})
	late := holding(ticket.Ticket{Match: "final", Player: "ada", Expires: time.Now().Add(-time.Second)})
	forged := must(ticket.Sign([]byte("another key, and as long as that"), ticket.Ticket{Match: "final", Player: "eve", Expires: time.Now().Add(time.Hour)}))

	s.expectRefusal(named("final"), reason.BadTicket)
	s.expectRefusal(session.Config{Credentials: forged}, reason.BadTicket)
	s.expectRefusal(late, reason.ExpiredTicket)
	s.expectRefusal(session.Config{Credentials: late.Credentials, Token: session.Token{1}}, reason.ExpiredTicket)
	s.expectRefusal(holding(ticket.Ticket{Match: "final", Player: "ada", Server: "eu-2"}), reason.OtherTicket)
	s.expectRefusal(session.Config{Credentials: ada.Credentials, Spectate: true}, reason.OtherTicket)
	if strings.Contains(s.log.String(), "match opened") {
		t.Error("a bad ticket opened a match")
	}

	first, bob := s.play(ada), s.play(holding(ticket.Ticket{Match: "final", Player: "bob"}))
	watcher := s.play(holding(ticket.Ticket{Match: "final", Player: "cy", Spectator: true}))
	s.expectRefusal(holding(ticket.Ticket{Match: "final", Player: "banned"}), "not you")

	s.expectRefusal(session.Config{Credentials: ada.Credentials, Token: bob.Token()}, reason.OtherTicket)

	// The same player takes over its seat, and gets no second one.
	again := s.play(ada)
	s.expectEnd(first, session.ErrDisconnected, "reclaimed the seat")
	if again.seat() != 0 || bob.seat() != 1 || second.Load() != "bob" {
		t.Errorf("ada has %v, bob has %v, and seat 1 is %v's", again.seat(), bob.seat(), second.Load())
	}

	// After the expiry, only its token gets it back in.
	s.lose(again)
	s.until("the loss", func() bool { return strings.Contains(s.log.String(), "by the test") })
	s.expectRefusal(session.Config{Credentials: late.Credentials, Token: session.Token{1}}, reason.ExpiredTicket)
	late.Token = again.Token()
	s.leave(s.play(late), bob, watcher)
	s.expectClosed("abandoned", 1)
	s.expectRefusal(ada, reason.Over)

	_, metrics := fetch(regexp.MustCompile(`metrics=(\S+)`).FindStringSubmatch(s.log.String())[1])
	for _, want := range []string{`ecsgen_turned_away_total{reason="bad_ticket"} 2`, `ecsgen_session_events_total{kind="started"} 1`, "ecsgen_update_seconds_bucket", "go_goroutines"} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	signature := func(text string) string { return text[strings.LastIndex(text, ".")+1:] }
	for _, secret := range []string{string(key), signature(ada.Credentials), signature(late.Credentials), signature(forged), string(must(late.Token.MarshalText()))} {
		if strings.Contains(s.log.String()+metrics, secret) {
			t.Errorf("%q is in the log or the metrics", secret)
		}
	}
	if strings.Contains(metrics, `"final"`) || strings.Contains(metrics, `"ada"`) {
		t.Error("a label names a match or a player")
	}
}

func TestWithoutTicketsOtherCredentialsAreTheGamesOwn(t *testing.T) {
	t.Parallel()
	config := seating(1)
	config.Admit = func(r session.Request) error {
		if !strings.HasSuffix(r.Credentials, "swordfish") {
			return errors.New("wrong password")
		}
		return nil
	}
	s := start(t, server.Config{Open: hosting(config, nil)})
	s.play(session.Config{Credentials: "swordfish"})
	s.play(session.Config{Credentials: "match=club swordfish"})
	s.expectRefusal(named("club"), "wrong password")
	if log := s.log.String(); strings.Contains(log, "swordfish") || !strings.Contains(log, `msg="match opened" match=club`) {
		t.Error("the log has the password, or lacks the match")
	}
}

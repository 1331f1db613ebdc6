package server

import (
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/server/ticket"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Match is what the server gives [Config.Open]. Use it from Open and the game's callbacks,
// which all run on one goroutine.
type Match struct {
	// Name is from the first client's ticket or Credentials, and may be empty.
	Name string
	// Link has this match's clients, and no others. Host the session on it.
	Link transport.Transport
	// Log is the server's, with the match's name.
	Log *slog.Logger

	server     *Server
	link       *link
	configured bool
	recording  recording
	// players has the ticket's Player that was last given each seat.
	players [ecs.MaxSeats]string

	// The match's goroutine sets these for the server, which keeps lastUpdate under its lock.
	started, updated atomic.Bool
	lastUpdate       time.Duration
	// givenUp is set on a frozen match. Its session hears no more from its clients, and would never end if it thawed.
	givenUp atomic.Bool
}

// A Game is what [Config.Open] returns. All but Session may be left out. An error or a panic
// in any of it ends this match, and no other.
type Game struct {
	// Session is a host on [Match.Link], whose Config has been through [Match.Configure]. The server
	// updates it, reads its events and closes it. The match is over when it has ended.
	Session session.Session
	// Event is told each of the session's events, which the server has logged.
	Event func(session.Event)
	// Update follows each of the session's updates, also the last. Run actors and rules here.
	Update func(now time.Time) error
	// Finish is called once if a running match must end early: its players have all left, or the
	// time for draining is up. It has 3 seconds to bring the session to its end. The default is the session's End.
	Finish func() error
	// Close comes last, however the match ended.
	Close func() error
}

// Configure returns a session's settings with the server's part added: Dedicated, the Replay if
// the server records, and its own checks ahead of Admit. Open must call it.
func (m *Match) Configure(c session.Config) session.Config {
	m.configured, c.Dedicated = true, true
	if folder := m.server.config.Replays; folder != "" && c.Replay == nil {
		m.recording = recording{folder: folder, match: m.Name, log: m.Log}
		c.Replay = &m.recording
	}
	games := c.Admit
	c.Admit = func(r session.Request) error { return m.admit(r, games) }
	return c
}

// Ticket returns the ticket of a client, such as the Peer of a request to Admit. It is zero on a server without tickets.
func (m *Match) Ticket(peer transport.Peer) ticket.Ticket {
	m.server.mu.Lock()
	defer m.server.mu.Unlock()
	if c := m.link.conns[peer]; c != nil {
		return c.ticket
	}
	return ticket.Ticket{}
}

// Player returns the ticket's Player that has a seat, or last had it. It is "" on a server without tickets.
func (m *Match) Player(seat ecs.Seat) string {
	if seat >= ecs.MaxSeats {
		return ""
	}
	return m.players[seat]
}

// Deadline returns when the match will be told to finish. ok is false until the server begins to drain.
func (m *Match) Deadline() (deadline time.Time, ok bool) {
	if d := m.server.deadline.Load(); d != nil {
		return *d, true
	}
	return deadline, false
}

// admit settles what routing could not, since only the session knows if a token is good. It also
// gives a ticket's player the seat that it had, so that one ticket never takes two.
func (m *Match) admit(r session.Request, games func(session.Request) error) error {
	t := m.Ticket(r.Peer)
	ticketed := t.Player != ""
	switch {
	case r.Reclaimed && m.players[r.Seat] != "" && m.players[r.Seat] != t.Player:
		return errors.New(reason.OtherTicket)
	case r.Reclaimed:
	case m.server.draining():
		return errors.New(reason.Stopping)
	case ticketed && !time.Now().Before(t.Expires):
		return errors.New(reason.ExpiredTicket)
	}
	seat := r.Seat
	if held := slices.Index(m.players[:], t.Player); ticketed && held >= 0 && !r.Reclaimed && !r.Spectate {
		seat = ecs.Seat(held)
	}
	if games != nil {
		asked := r
		asked.Seat = seat
		model.AssignTo(&asked, &seat)
		if err := games(asked); err != nil {
			return err
		}
	}
	r.Assign(seat)
	if seat < ecs.MaxSeats {
		m.players[seat] = t.Player
	}
	return nil
}

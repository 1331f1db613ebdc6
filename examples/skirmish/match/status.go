package match

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/sync/server/reason"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Status is what the player is told. It is zero while the battle simply goes on.
type Status struct {
	// Title and Detail stand in a banner.
	Title, Detail string
	// Next, if set, is the label of the banner's button, which calls [Series.Next].
	Next string
	// Warning stands above a battle that goes on.
	Warning string
	// Winner counts if Decided is set.
	Winner  game.Side
	Decided bool
}

// Status says how the match stands.
func (s *Series) Status() Status {
	m, state := s.Match, s.Session.State()
	switch {
	case s.err != nil:
		return s.failure()
	case m.over:
		status := m.progress()
		if status.Title == "" {
			status.Title = "Match over"
		}
		if m.options.Ticket == "" { // a ticket is for one match
			status.Next = "Next match"
		}
		return status
	case m.Reconnecting():
		return Status{Title: "Reconnecting", Detail: "The connection to the server was lost. Your ship is kept for a while."}
	case state == session.Connecting:
		return Status{Title: "Connecting", Detail: "Looking for the server."}
	case m.guest != nil && m.guest.silence >= hush:
		return Status{Title: "No answer", Detail: "The server has frozen, or the network is down. The match goes on if it comes back."}
	case state == session.Waiting:
		return Status{Title: "Waiting", Detail: "The match starts when more players have joined."}
	case state == session.Loading:
		return Status{Title: "Loading", Detail: fmt.Sprintf("%.0f%% of the battle has arrived.", 100*m.Session.Progress())}
	case m.Session.FastForwarding():
		return Status{Title: "Catching up", Detail: fmt.Sprintf("%.0f%% done.", 100*m.Session.Progress())}
	}
	return m.progress()
}

// progress is what the world has to say.
func (s Stage) progress() Status {
	w := s.World
	var status Status
	shutdown, points := w.Server().Shutdown, w.Score().Points
	if shutdown == game.ShutdownAnnounced {
		status.Warning = "The server is shutting down soon."
	}
	score := fmt.Sprintf("%d to %d.", max(points[0], points[1]), min(points[0], points[1]))
	switch phase := w.Core.Match().Phase; {
	case shutdown == game.ShutdownCutShort:
		status.Title, status.Detail = "Match stopped", "The server is shutting down, so nobody has won or lost."
	case phase == core.PhaseCountdown:
		status.Title, status.Detail = fmt.Sprint(max((actors.TicksLeft(w)+game.TickRate-1)/game.TickRate, 1)), "Get ready."
	case phase != core.PhaseFinished:
	case points[0] == points[1]:
		status.Title, status.Detail = "Draw", score
	default:
		if status.Decided = true; points[game.SideAmber] > points[game.SideCyan] {
			status.Winner = game.SideAmber
		}
		status.Title, status.Detail = status.Winner.String()+" wins", score
		if side, plays := w.UnitSide(s.Ship()); plays && side == status.Winner {
			status.Detail = "You won, " + score
		} else if plays {
			status.Detail = "You lost, " + score
		}
	}
	return status
}

// explanations has a player's sentence for each reason that an error may hold. The log has the error itself.
var explanations = []struct{ reason, sentence string }{
	{reason.Stopping, "The server is shutting down. Try again in a minute."},
	{reason.Full, "The server is busy with other matches. Try again in a minute."},
	{reason.Unallocated, "This server is not open to players yet."},
	{reason.Failed, "The match crashed on the server. Nobody has won or lost."},
	{reason.NoPlayers, "The match was closed because it has too few players."},
	{reason.Over, "That match is over."},
	{reason.BadTicket, "This server needs an invitation, and yours is missing or not valid."},
	{reason.ExpiredTicket, "Your invitation has expired."},
	{reason.OtherTicket, "Your invitation is for another server, player or role."},
	{reason.BadName, "A match's name may have up to 64 letters, digits, hyphens and underscores."},
	{reason.BadHello, otherVersion},
	{" differs (host ", otherVersion},
	{"the host's model is", "The server was restarted with other settings."},
	{"every seat is taken", "The match is full. Try again when someone has left."},
	{"no room for a spectator", "Too many people are watching this match already."},
	{"the match has ended", "The last match has ended, and the next has not begun."},
	{"reclaimed the seat", "Your ship is being flown from another window."},
	{"held up the match", "Your connection or your device was too slow for this match."},
	{"fingerprint", "The server could not prove who it is. Check its address."},
	{"Config.Origins", "The server does not let this site's pages join."},
	{transport.ReasonClosed, "The host has left. Nobody has won or lost."},
}

const otherVersion = "The server runs another version of the game. Reload the page, or update the game."

func (s *Series) failure() Status {
	status := Status{Title: "Disconnected", Detail: "The match stopped unexpectedly. The game's log says why.", Next: "Try again"}
	if s.guest != nil && !s.guest.admitted {
		status.Title = "Cannot join"
	}
	switch {
	case !errors.Is(s.err, session.ErrLost):
	case s.World.Server().Shutdown != game.ShutdownNone:
		status.Detail = "The server has shut down. Nobody has won or lost."
	case s.guest.admitted:
		status.Detail = "The server has stopped answering. Nobody has won or lost."
	default:
		status.Detail = "The server cannot be reached. It may be down, or you may be offline."
	}
	for _, e := range explanations {
		if strings.Contains(s.err.Error(), e.reason) {
			status.Detail = e.sentence
			break
		}
	}
	return status
}

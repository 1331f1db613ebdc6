package match_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func TestAReloadKeepsTheShipItsSideAndItsKills(t *testing.T) {
	for mode, guess := range map[match.Mode]match.Mode{match.State: match.Lockstep, match.Lockstep: match.State, match.Rollback: match.Lockstep} {
		b, o := newTable(t, mode)
		o.Rules.Ships, o.Rules.Seconds = 2, 60 // so the match is full
		host := b.add(match.Host(b.net.Host(), o))
		var stored session.Token
		o.Mode, o.Keep = guess, func(token session.Token) { stored = token }
		before := b.add(match.Join(b.dial, o))
		b.until("a kill", func() bool { kills, _ := before.World.ShipKills(before.Ship()); return kills > 2 })
		id := before.Actors.LocalPlayer().Pawn().ID()
		side, _ := before.World.UnitSide(before.Ship())

		b.link.Vanish()
		b.peers = b.peers[:1]
		o.Token, o.Controls = stored, func() game.Controls { return game.Controls{} }
		after := b.add(match.Join(b.dial, o))
		b.until("the ship", func() bool { _, ok := after.World.Ship(after.Ship()); return ok })
		ship, _ := after.World.Ship(after.Ship())
		now, _ := after.World.UnitSide(after.Ship())
		if _, humans := crew(host.World); after.Actors.LocalPlayer().Pawn().ID() != id || now != side || ship.Kills < 3 || humans != 2 {
			t.Errorf("%s: the player came back on side %v with %d kills, among %d humans", mode, now, ship.Kills, humans)
		}
		if err := host.Session.End(); err != nil {
			t.Fatal(err)
		}
		if b.until("the end", after.Over); stored != (session.Token{}) {
			t.Errorf("%s: the token outlived its match", mode)
		}
	}
}

// follow plays a series beside the table's peers, until its banner has a title that contains the text.
func (b *table) follow(s *match.Series, title string) match.Status {
	b.t.Helper()
	b.until(title, func() bool { s.Update(b.net.Now()); return strings.Contains(s.Status().Title, title) })
	return s.Status()
}

func TestAFinishedMatchOffersTheNextAndEachIsRecorded(t *testing.T) {
	b, o := newTable(t, match.Lockstep)
	folder := t.TempDir()
	o.Rules, o.Record = game.Rules{Ships: 2, Seconds: 10}, filepath.Join(folder, "match.replay")
	o.Controls = func() game.Controls { return game.Controls{} }
	s := must(match.NewSeries(func(o match.Options) (*match.Match, error) { return match.Host(transport.NewSolo(), o) }, o))
	for range 2 {
		b.follow(s, "3")
		first := s.Match
		if s.Next(); s.Match != first {
			t.Fatal("a match was left before its end")
		}
		b.until("the offer", func() bool { s.Update(b.net.Now()); return s.Status().Next == "Next match" })
		if status := s.Status(); status.Title != "Amber wins" || !strings.HasPrefix(status.Detail, "You lost") {
			t.Errorf("an idle player is told %+v", status)
		}
		s.Next()
	}
	if err, files := s.Close(), must(os.ReadDir(folder)); err != nil || len(files) != 2 {
		t.Errorf("closing gave %v, and left %v", err, files)
	}
}

func TestAFrozenHostIsNoDefeat(t *testing.T) {
	for _, mode := range []match.Mode{match.Lockstep, match.Rollback, match.State} {
		b, o := newTable(t, mode)
		o.Rules = game.Rules{Ships: 2, Seconds: 600}
		host := b.add(match.Host(b.net.Host(), o))
		s := must(match.NewSeries(func(o match.Options) (*match.Match, error) { return match.Join(b.dial, o) }, o))
		b.follow(s, "1")
		b.peers = nil
		b.follow(s, "No answer")
		b.add(host, nil)
		b.until("play", func() bool { s.Update(b.net.Now()); return s.Status() == match.Status{} })

		b.peers = nil
		for end := b.net.Now().Add(3 * time.Minute); s.Status().Next == "" && b.net.Now().Before(end); b.net.Advance(time.Second / 10) {
			s.Update(b.net.Now())
		}
		if status := s.Status(); status.Title != "Disconnected" || !strings.Contains(status.Detail, "stopped answering") || status.Next != "Try again" {
			t.Errorf("%s: the player is told %+v", mode, status)
		}
		b.log.Reset() // of its warning
	}
}

func TestRefusalsAreSentencesForAPlayer(t *testing.T) {
	b, o := newTable(t, match.Lockstep)
	o.Rules.Ships = 1
	b.add(match.Host(b.net.Host(), o))
	for want, version := range map[string]string{"The match is full.": "", "The server runs another version": "older"} {
		o.Configure = func(c session.Config) session.Config { c.GameVersion += version; return c }
		s := must(match.NewSeries(func(o match.Options) (*match.Match, error) { return match.Join(b.dial, o) }, o))
		if status := b.follow(s, "Cannot join"); !strings.HasPrefix(status.Detail, want) {
			t.Errorf("got %q, want %q", status.Detail, want)
		}
	}
	b.log.Reset() // of their warnings
}

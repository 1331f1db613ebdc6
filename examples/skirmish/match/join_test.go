package match_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/session"
)

func flying(m *match.Match) bool {
	p := m.Actors.LocalPlayer()
	return m.Session.State() == session.Running && p != nil && p.Pawn() != nil
}

func TestAClientLearnsTheHostsMode(t *testing.T) {
	for mode, guess := range map[match.Mode]match.Mode{match.State: match.Lockstep, match.Lockstep: match.State, match.Rollback: match.State} {
		b, o := newTable(t, mode)
		o.Rules = game.Rules{Ships: 2, Seconds: 1}
		host := b.add(match.Host(b.net.Host(), o))
		o.Mode = guess
		guest := b.add(match.Join(b.dial, o))
		b.until("a ship", func() bool { return flying(guest) })
		b.until("the end", guest.Over)
		if guest.Mode() != mode || guest.World.Tick() != host.World.Tick() {
			t.Errorf("under %s the guest ended in %s at tick %d, and the host at %d", mode, guest.Mode(), guest.World.Tick(), host.World.Tick())
		}
	}
}

func TestALostPlayerGetsItsShipBackAndRecordsOn(t *testing.T) {
	for _, mode := range []match.Mode{match.Lockstep, match.Rollback, match.State} {
		b, o := newTable(t, mode)
		o.Rules = game.Rules{Ships: 2, Seconds: 16}
		host, folder := b.add(match.Host(b.net.Host(), o)), t.TempDir()
		if mode != match.State {
			o.Record = filepath.Join(folder, "match.replay")
		}
		guest := b.add(match.Join(b.dial, o))
		b.until("a ship", func() bool { return flying(guest) })
		token := guest.Session.Token()
		b.link.Partition()
		b.until("the loss", guest.Reconnecting)
		b.until("the return", func() bool { return flying(guest) })
		b.until("the end", guest.Over)
		if _, humans := crew(host.World); humans != 2 || guest.Session.Token() != token || guest.World.Tick() != host.World.Tick() {
			t.Errorf("%s: there are %d humans, or the guest lost its seat or ended early", mode, humans)
		}
		if err := guest.Close(); err != nil {
			t.Fatal(err)
		}
		if mode != match.State {
			must(match.Watch(o.Record, nil)).Close()
			watch(t, filepath.Join(folder, "match.2.replay"), host.World.Checksum())
		}
	}
}

func TestAPlayerWhoSleepsPastItsSeatJoinsAnew(t *testing.T) {
	for _, mode := range []match.Mode{match.Lockstep, match.State} {
		b, o := newTable(t, mode)
		o.Rules = game.Rules{Ships: 2, Seconds: 600}
		host, guest := b.add(match.Host(b.net.Host(), o)), b.add(match.Join(b.dial, o))
		b.until("a ship", func() bool { return flying(guest) })
		token := guest.Session.Token()
		b.peers = b.peers[:1] // as in a hidden tab
		b.link.Partition()
		b.until("a free seat", func() bool { return host.World.Sync.Seats().Taken == 1 })
		b.add(guest, nil)
		b.until("a new ship", func() bool { return flying(guest) && guest.Session.Token() != token })
	}
}

func TestAClientGivesUpOnAHostThatIsGone(t *testing.T) {
	b, o := newTable(t, match.Lockstep)
	o.Rules = game.Rules{Ships: 2, Seconds: 60}
	b.add(match.Host(b.net.Host(), o))
	folder := t.TempDir()
	o.Record = filepath.Join(folder, "match.replay")
	guest := b.add(match.Join(b.dial, o))
	b.until("a ship", func() bool { return flying(guest) })
	var err error
	for end := b.net.Now().Add(2 * time.Minute); err == nil && b.net.Now().Before(end); err = guest.Update(b.net.Now()) {
		b.link.Partition()
		b.net.Advance(time.Second / 10)
	}
	if !errors.Is(err, session.ErrLost) || guest.Over() {
		t.Errorf("got %v, and over is %v", err, guest.Over())
	}
	if err, files := guest.Close(), must(os.ReadDir(folder)); err != nil || len(files) != 1 {
		t.Errorf("closing gave %v, and left %v", err, files)
	}
}

package lockstep

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// wantEnded runs for some seconds, after which the first two peers must have ended alike.
func (m *match) wantEnded(name string) {
	m.t.Helper()
	m.run(int(4 * time.Second / frameTime))
	host, guest := m.peers[0], m.peers[1]
	if host.State() != session.Ended || guest.State() != session.Ended || guest.err != nil || guest.world.Checksum() != host.world.Checksum() {
		m.t.Errorf("%s: the host is %v at tick %d, and a guest %v at %d with %v",
			name, host.State(), host.world.Tick(), guest.State(), guest.world.Tick(), guest.err)
	}
}

func TestAMatchEndsThoughAPredictedPlayerIsGone(t *testing.T) {
	for name, c := range map[string]Config{
		"End":        {Rollback: 20},
		"End paused": {Rollback: 20},
		"EndTick":    {Rollback: 60, EndTick: 110, StallLimit: time.Second},
	} {
		c.Players = 3
		m := newNetMatch(t, c, 3, badLink)
		m.runTo(100)
		m.peers[2].kill()
		m.run(10)
		if host := m.peers[0]; c.EndTick == 0 && (host.SetPaused(name == "End paused") != nil || host.End() != nil) {
			t.Fatalf("%s: the host is %v", name, host.State())
		}
		m.wantEnded(name)
	}
}

// A game calls End on each confirmed tick with a winning score, and some of those run within a rollback.
func TestEndingAgainKeepsTheTickThatClientsWereTold(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 20}, 4)
	host := m.peers[0]
	m.runTo(100)
	host.config.OnConfirm = func(uint64, *ecs.Frame, *ecs.World) { _ = host.End() } // it fails after the last tick
	if err := host.End(); err != nil {
		t.Fatal(err)
	}
	want := host.world.Tick()
	if m.wantEnded("End again"); host.world.Tick() != want {
		t.Errorf("the match ended at tick %d, and not %d", host.world.Tick(), want)
	}
}

// closeWhenEnded has a peer do as a game does. It reads no events after that.
func (p *node) closeWhenEnded() {
	p.updated = func() {
		if p.State() == session.Ended {
			p.frozen = true
			_ = p.Close()
		}
	}
}

func TestADesyncOnTheLastTickIsToldAndExplainedBeforeEitherPeerEnds(t *testing.T) {
	for name, c := range modes {
		for i := range 8 {
			callsEnd := i&1 != 0
			c.Players, c.ChecksumInterval, c.Recover, c.EndTick = 2, 1+i&2*500, i&4 != 0, 0
			if !callsEnd {
				c.EndTick = 100
			}
			m := newNetMatch(t, c, uint64(i), badLink)
			host, guest := m.peers[0], m.peers[1]
			host.closeWhenEnded()
			guest.closeWhenEnded()
			m.runTo(70)
			if callsEnd && host.End() != nil {
				t.Fatal(host.State())
			}
			last := host.end() - 1
			if guest.world.Tick() > last {
				continue // it has run that tick on a guess that may hold
			}
			guest.plant(last)
			m.until(func() bool { return host.frozen && guest.frozen })
			report := guest.only(t, session.Explained).Report
			if host.only(t, session.Desynced).Tick != last || guest.only(t, session.Desynced).Tick != last || report == nil ||
				host.only(t, session.Explained).Reason != report.String() || guest.err != nil ||
				len(host.events(session.Unverified))+len(guest.events(session.Unverified)) > 0 {
				t.Errorf("%s, case %d: the host saw %v and the guest %v", name, i, host.seen, guest.seen)
			}
			if equal := guest.world.Checksum() == host.world.Checksum(); equal != c.Recover {
				t.Errorf("%s, case %d: equal is %v", name, i, equal)
			}
		}
	}
}

func TestAPeerThatCannotCompareTheLastTickSaysSoAndEnds(t *testing.T) {
	for _, fault := range []string{"none", "cut", "close"} {
		c := Config{Config: session.Config{Players: 2}, InputDelay: 20, EndTick: 100}
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 50 * time.Millisecond})
		host, guest := m.peers[0], m.peers[1]
		m.until(func() bool { return guest.line.Sealed() == 100 })
		want := 1
		switch fault {
		case "cut":
			guest.link.(*simnet.Client).Partition()
		case "close":
			_ = host.Close()
		default:
			want = 0
		}
		m.run(180)
		if guest.State() != session.Ended || guest.err != nil || guest.world.Tick() != 100 || len(guest.events(session.Unverified)) != want {
			t.Errorf("%s: the guest is %v with %v after %v", fault, guest.State(), guest.err, guest.seen)
		}
		if fault != "close" && (host.State() != session.Ended || len(host.events(session.Unverified)) != want || len(host.events(session.Stalled)) > 0) {
			t.Errorf("%s: the host is %v after %v", fault, host.State(), host.seen)
		}
	}
}

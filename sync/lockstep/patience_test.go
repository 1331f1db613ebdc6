package lockstep

import (
	"errors"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestAPlayerWhoKeepsHoldingUpTheMatchIsDropped(t *testing.T) {
	// Its inputs come just after each timeout, or just before.
	for _, updates := range []int{65, 55} {
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2, StallLimit: time.Second, EndTick: 1000}, 0)
		m.run(10)
		host, slow := m.peers[0], m.peers[1]
		slow.frozen = true
		for i := 0; len(host.events(session.Disconnected)) == 0; i++ {
			if i == 25 {
				t.Fatalf("after %d stalls of %d updates the match is at tick %d", i, updates, host.world.Tick())
			}
			next := host.line.Sealed()
			inject(t, slow.link, transport.Host, inputMessage(next, next+1, arena.Input{}))
			m.run(updates)
		}
		slow.frozen = false
		m.finish(host, m.peers[2])
		wantError(t, slow.err, "held up the match")
	}
}

func TestAPlayerWithALongRoundTripOrRareHitchesStays(t *testing.T) {
	far := newNetMatch(t, Config{Config: session.Config{Players: 2}, StallLimit: 2 * time.Second, EndTick: 300}, 1, simnet.Link{Latency: 200 * time.Millisecond, Loss: 0.1})
	far.finish(far.peers...)

	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 2, StallLimit: time.Second, EndTick: 16_000}, 0)
	for range 20 {
		m.run(600)
		m.peers[1].frozen = true
		m.run(90)
		m.peers[1].frozen = false
	}
	if m.finish(m.peers...); len(m.peers[0].events(session.TimedOut)) != 20 {
		t.Error(m.peers[0].seen)
	}
}

func TestByDefaultAHiddenTabHoldsUpTheOthersBrieflyAndAlwaysComesBack(t *testing.T) {
	for _, c := range []Config{{}, {Rollback: 10}} {
		c.Players = 2
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 30 * time.Millisecond})
		host, tab := m.peers[0], m.peers[1]
		m.runTo(60)
		for i := range 8 { // more than an explicit StallLimit allows
			from := host.world.Tick()
			tab.frozen = true
			m.run(6 * 60)
			ran := host.world.Tick() - from
			tab.frozen = false
			m.run(2 * 60)
			if ran < 175 || tab.err != nil || len(host.events(session.Returned)) != i+1 {
				t.Fatalf("absence %d: %d ticks ran, and the tab has %v after %v", i, ran, tab.err, host.seen)
			}
		}
	}
}

func TestAPlayerWhoIsAwayTooLongIsLostAndItsTokenWorks(t *testing.T) {
	for name, c := range map[string]Config{"Idle": {Config: session.Config{Limits: session.Limits{Idle: 5 * time.Second}}}, "Backlog": {Backlog: 100}} {
		c.Players, c.EndTick = 2, 600
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 30 * time.Millisecond})
		host, tab := m.peers[0], m.peers[1]
		m.runTo(60)
		tab.frozen = true
		m.run(7 * 60)
		tab.frozen = false
		m.until(func() bool { return tab.State() == session.Ended })
		if !errors.Is(tab.err, session.ErrLost) {
			t.Fatalf("%s: %v", name, tab.err)
		}
		m.finish(host, m.join(Config{Config: session.Config{Token: tab.Token()}}))
		host.only(t, session.Returned)
	}
}

func TestInMemoryTheMatchWaitsAndHasNoDelay(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}}, 0)
	m.run(100)
	m.peers[1].frozen = true
	m.run(20 * 60)
	if host := m.peers[0]; host.world.Tick() > 100 || host.Stats().InputDelay != 0 {
		t.Errorf("tick %d, with %+v", host.world.Tick(), host.Stats())
	}
}

// Browsers run a hidden tab's timers once a second.
func TestByDefaultATabThatUpdatesOnceASecondSlowsTheOthersOnlyBriefly(t *testing.T) {
	for _, c := range []Config{{}, {Rollback: 10}} {
		c.Players = 2
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 40 * time.Millisecond, Loss: 0.03})
		host, tab := m.peers[0], m.peers[1]
		m.runTo(60)
		hide := func(seconds int) (ticks uint64) {
			from := host.world.Tick()
			for i := range seconds * 60 {
				tab.frozen = i%60 != 59
				m.run(1)
			}
			return host.world.Tick() - from
		}
		hide(8)
		ran := hide(20)
		m.run(5 * 60)
		if ran < 19*60 || tab.err != nil || host.peer.Host.Seats().Absent != 0 {
			t.Errorf("rollback %d: %d ticks ran, and the tab has %v after %v", c.Rollback, ran, tab.err, host.seen)
		}
	}
}

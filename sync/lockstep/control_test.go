package lockstep

import (
	"errors"
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func TestEveryPeerPausesOnOneTickAndFollowsTheSpeed(t *testing.T) {
	for name, c := range modes {
		c.Players, c.Spectators, c.EndTick = 3, 1, 1800
		m := newNetMatch(t, c, 9, badLink)
		m.join(Config{Config: session.Config{Spectate: true}})
		host := m.peers[0]
		wantError(t, host.SetPaused(true), "while the session is waiting")
		m.runTo(100)
		wantError(t, m.peers[1].SetPaused(true), "only the host")
		wantError(t, host.SetSpeed(math.NaN()), "0.01 to 16")
		if err := host.SetPaused(true); err != nil {
			t.Fatal(err)
		}
		m.run(3000) // longer than a connection may be idle
		for _, p := range m.peers {
			if p.only(t, session.Paused).Tick != host.world.Tick() || p.world.Checksum() != host.world.Checksum() {
				t.Fatalf("%s: a peer stopped at %d and the host at %d", name, p.world.Tick(), host.world.Tick())
			}
		}
		for _, speed := range []float64{0.25, 1.25} {
			if err := errors.Join(host.SetPaused(false), host.SetSpeed(speed)); err != nil {
				t.Fatal(err)
			}
			m.run(200)
			guest := m.peers[1]
			before := guest.world.Tick()
			if m.run(400); math.Abs(float64(guest.world.Tick()-before)/400/speed-1) > 0.03 || guest.Speed() != speed {
				t.Errorf("%s: %d ticks in 400 updates at speed %v", name, guest.world.Tick()-before, speed)
			}
		}
		m.finish(m.peers...)
		m.peers[3].only(t, session.Unpaused)
	}
}

func TestBlendingFromThePreviousStateMovesEvenly(t *testing.T) {
	m := &match{t: t}
	p := m.add(Host, transport.NewSolo(), Config{ChecksumInterval: -1}, ecs.WithTickRate(25))
	previous := arena.Bind(p.Previous())
	m.run(10)
	var last float32
	for i := range 100 {
		m.run(1)
		p.Previous()
		for e := range p.world.Entities(nil) {
			from, _ := previous.Pawn(e)
			to, _ := p.world.Pawn(e)
			drawn := from.X + (to.X-from.X)*p.Blend()
			if i > 0 && math.Abs(float64(drawn-last)-25.0/60) > 1e-3 {
				t.Fatalf("update %d moved the pawn by %v", i, drawn-last)
			}
			last = drawn
		}
	}
	if last < 40 {
		t.Errorf("the pawn is at %v", last)
	}
}

func TestTheTopSpeedIsReachedAndALateJoinerStillCatchesUp(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{MaxPlayers: 2}, InputDelay: 40}, 0)
	host := m.peers[0]
	m.run(5)
	if err := host.SetSpeed(16); err != nil {
		t.Fatal(err)
	}
	from := host.world.Tick()
	m.run(60)
	ran := host.world.Tick() - from
	m.join(Config{})
	if m.run(30); ran < 950 || len(host.events(session.Joined)) != 2 {
		t.Errorf("%d of 960 ticks ran in a second, and the host saw %v", ran, host.seen)
	}
}

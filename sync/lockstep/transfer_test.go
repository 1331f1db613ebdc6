package lockstep

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestALateJoinerLoadsAndFastForwardsWhileTheOthersPlayOn(t *testing.T) {
	for name, c := range modes {
		c.Players, c.MaxPlayers, c.CatchUp, c.ChecksumInterval = 2, 3, 3, 50
		m := newNetMatch(t, c, 6, badLink)
		host, r := m.peers[0], rand.New(rand.NewPCG(1, 2))
		for range 12_000 { // several pieces
			host.world.SpawnRock(arena.Rock{Shape: arena.Shape{Seed: r.Uint32()}})
		}
		m.runTo(100)
		late, began, tick := m.join(Config{Config: session.Config{CatchUp: 3}}), m.now, host.world.Tick()
		var loading, forwarding []float64
		late.updated = func() {
			if late.State() == session.Loading {
				loading = append(loading, late.Progress())
			} else if late.FastForwarding() {
				forwarding = append(forwarding, late.Progress())
			}
		}
		m.until(func() bool { return len(late.events(session.Joined)) > 0 })
		m.run(60)
		if lost := int(m.now.Sub(began)/frameTime) - int(host.world.Tick()-tick); lost > 0 || late.Progress() != 1 || late.only(t, session.Joined).Seat != 2 {
			t.Errorf("%s: the others lost %d ticks, and the joiner saw %v", name, lost, late.seen)
		}
		if !slices.IsSorted(loading) || len(slices.Compact(loading)) < 2 || len(forwarding) < 2 || forwarding[0] >= slices.Max(forwarding) || slices.Max(forwarding) > 1 {
			t.Errorf("%s: progress was %v, and then %v", name, loading, forwarding)
		}
		if at := len(late.sums) - 10; late.sums[at] != host.sums[at] || len(late.events(session.Desynced)) > 0 {
			t.Errorf("%s: the joiner differs", name)
		}
	}
}

func TestWithoutAStallLimitTheMatchWaitsForAReconnect(t *testing.T) {
	for _, c := range modes {
		c.Players, c.EndTick = 2, 300
		m := newNetMatch(t, c, 7, badLink)
		host, guest := m.peers[0], m.peers[1]
		m.runTo(100)
		guest.link.(*simnet.Client).Partition()
		m.until(func() bool { return guest.err != nil })
		m.run(60)
		thief := m.join(Config{})
		m.until(func() bool { return thief.err != nil })
		wantError(t, thief.err, "every seat is taken")
		m.finish(host, m.join(Config{Config: session.Config{Token: guest.Token()}}))
		if !errors.Is(guest.err, session.ErrLost) || len(host.events(session.TimedOut, session.Left)) > 0 || host.only(t, session.Stalled).Seat != 1 || slices.Contains(host.stamps(1), -1) {
			t.Errorf("%v; the host saw %v", guest.err, host.seen)
		}
	}
}

func TestASeatIsFreeAgainAfterAKickOrItsPlayersTime(t *testing.T) {
	c := Config{Config: session.Config{Players: 2, Limits: session.Limits{Idle: time.Second, Reconnect: time.Second}}, Rollback: 20, EndTick: 600}
	m := newNetMatch(t, c, 8, simnet.Link{Latency: 30 * time.Millisecond})
	host := m.peers[0]
	m.runTo(50)
	m.peers[1].kill()
	m.runTo(150)
	second := m.join(Config{})
	m.runTo(250)
	wantError(t, second.Kick(0, "mutiny"), "only the host")
	if err := host.Kick(1, "be nice"); err != nil {
		t.Fatal(err)
	}
	m.runTo(300)
	wantError(t, second.err, "be nice")
	wantError(t, host.Kick(1, ""), "no client has seat 1")
	m.finish(host, m.join(Config{}))
	var kinds []session.EventKind
	for _, e := range host.events(session.Joined, session.Left) {
		if e.Seat == ecs.Seat(1) {
			kinds = append(kinds, e.Kind)
		}
	}
	if !slices.Equal(kinds, []session.EventKind{session.Joined, session.Left, session.Joined, session.Left, session.Joined}) || host.world.Len() != 2 {
		t.Error(host.seen)
	}
}

func TestASnapshotLargerThanAConnectionsQueueArrives(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 8, ChecksumInterval: 10, EndTick: 10}, 11, simnet.Link{Latency: 200 * time.Millisecond})
	w, r := m.peers[0].world, rand.New(rand.NewPCG(1, 2))
	for range 300_000 {
		w.SpawnRock(arena.Rock{Shape: arena.Shape{Seed: r.Uint32()}})
	}
	m.until(func() bool { return m.peers[1].State() == session.Ended })
	if guest := m.peers[1]; guest.Stats().BytesReceived <= transport.MaxQueued || guest.world.Checksum() != w.Checksum() {
		t.Errorf("%v after %+v", guest.err, guest.Stats())
	}
}

func TestASecondJoinerIsNotGivenASnapshotOlderThanTheBacklog(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Spectators: 2}, Backlog: 30, EndTick: 200}, 1)
	m.join(Config{Config: session.Config{Spectate: true}})
	m.runTo(50)
	m.join(Config{Config: session.Config{Spectate: true}})
	m.finish(m.peers...)
}

func TestAFailedReconnectSaysWhetherToTryAgainAndKeepsTheToken(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4, EndTick: 100}, 1, simnet.Link{})
	m.runTo(20)
	m.peers[1].kill()
	token := m.peers[1].Token()
	for _, limits := range []session.Limits{{}, {Handshake: time.Second}} {
		cut := m.join(Config{Config: session.Config{Token: token, Limits: limits}})
		cut.link.(*simnet.Client).Partition()
		m.until(func() bool { return cut.State() == session.Ended })
		if !errors.Is(cut.err, session.ErrRefused) || !errors.Is(cut.err, session.ErrLost) || cut.Token() != token {
			t.Errorf("%v, with the token %x", cut.err, cut.Token())
		}
	}
	stale := m.join(Config{Config: session.Config{Token: session.Token{1}}})
	if m.finish(m.peers[0], m.join(Config{Config: session.Config{Token: token}})); !errors.Is(stale.err, session.ErrRefused) || errors.Is(stale.err, session.ErrLost) {
		t.Error(stale.err)
	}
}

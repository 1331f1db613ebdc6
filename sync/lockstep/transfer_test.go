package lockstep

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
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
		host := m.peers[0]
		host.spawnRocks(12_000) // several pieces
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

func TestWithAStallLimitOfForeverTheMatchWaitsForAReconnect(t *testing.T) {
	for _, c := range modes {
		c.Players, c.EndTick, c.StallLimit = 2, 300, Forever
		m := newNetMatch(t, c, 7, badLink)
		host, guest := m.peers[0], m.peers[1]
		m.runTo(100)
		guest.link.(*simnet.Client).Partition()
		m.until(func() bool { return guest.err != nil })
		m.run(3 * 60 * 60) // longer than a seat is kept otherwise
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
	w := m.peers[0].world
	m.peers[0].spawnRocks(300_000)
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
	m := newNetMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4, StallLimit: Forever, EndTick: 100}, 1, simnet.Link{})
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

func (p *node) spawnRocks(n int) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		p.world.SpawnRock(arena.Rock{Shape: arena.Shape{Seed: r.Uint32()}})
	}
}

func TestALateJoinerOnAThinLinkStaysWhileItMakesProgressAndHoldsUpNobody(t *testing.T) {
	for _, stream := range []bool{false, true} {
		c := Config{Config: session.Config{MaxPlayers: 2}, InputDelay: 12, Backlog: 120, ChecksumInterval: 200, History: 4}
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 40 * time.Millisecond, Bandwidth: 12_000, Stream: stream})
		host := m.peers[0]
		host.spawnRocks(40_000)
		m.terse = true
		host.config.OnConfirm = nil // which would hash every tick
		m.runTo(10)
		late, began, tick := m.join(Config{}), m.now, host.world.Tick()
		m.until(func() bool { return late.err != nil || len(late.events(session.Joined)) > 0 })
		m.run(300)
		took := uint64(m.now.Sub(began) / frameTime)
		if lost := took - (host.world.Tick() - tick); late.err != nil || took < 8*120 || lost > 15 || late.world.Tick()+12 < host.world.Tick() ||
			len(host.events(session.Stalled, session.TimedOut, session.Desynced)) > 0 {
			t.Errorf("stream %v: after %d updates the host has lost %d ticks and seen %v, and the joiner has %v", stream, took, lost, host.seen, late.err)
		}
	}
}

func TestTheFirstTickWaitsForAPlayerWhoIsStillReceiving(t *testing.T) {
	c := Config{Config: session.Config{Players: 2}, ChecksumInterval: 10, EndTick: 10}
	m := newNetMatch(t, c, 1, simnet.Link{Latency: 40 * time.Millisecond, Bandwidth: 8000})
	m.peers[0].spawnRocks(40_000)
	began := m.now
	m.runTo(1)
	if m.now.Sub(began) < 15*time.Second || len(m.peers[0].events(session.TimedOut)) > 0 {
		t.Errorf("after %v the host saw %v", m.now.Sub(began), m.peers[0].seen)
	}
}

func TestAnUpdateCompressesOneBlockOfASnapshot(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Spectators: 2}, ChecksumInterval: -1}, 0)
	owner := m.peers[0]
	owner.spawnRocks(100_000)
	m.runTo(2)
	first, second := m.join(Config{Config: session.Config{Spectate: true}}), m.join(Config{Config: session.Config{Spectate: true}})
	m.run(2)
	p := owner.role.(*host).entry.pack
	for blocks := 1; p.rest != nil; blocks++ {
		if len(p.blocks) != blocks {
			t.Fatalf("%d blocks after %d updates", len(p.blocks), blocks)
		}
		m.run(1)
	}
	m.run(10)
	if len(p.blocks) < 3 || first.world.Checksum() != owner.world.Checksum() || second.world.Checksum() != owner.world.Checksum() {
		t.Errorf("after %d blocks the spectators are %v and %v", len(p.blocks), first.State(), second.State())
	}
}

func TestTheLongestCommandReachesClientsAndLateJoiners(t *testing.T) {
	plan := new(arena.Plan)
	for i := range plan.Points.Cap() {
		plan.Points.Append(detmath.Quat{X: float32(i)})
	}
	for name, c := range modes {
		c.Players, c.Spectators, c.EndTick = 2, 2, 500
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 40 * time.Millisecond, Bandwidth: 2 << 20})
		host := m.peers[0]
		m.runTo(10)
		if err := session.Send(m.peers[1].Session, *plan); err != nil {
			t.Fatal(err)
		}
		long := func(f *ecs.Frame) bool {
			for command := range f.Commands() {
				return len(command.Wire) > 1_000_000
			}
			return false
		}
		// One joiner gets the frame, and the other the state after it.
		m.runTo(30)
		m.join(Config{Config: session.Config{Spectate: true}})
		m.until(func() bool { return long(host.frames[len(host.frames)-1]) })
		m.join(Config{Config: session.Config{Spectate: true}})
		m.finish(m.peers...)
		if i := slices.IndexFunc(host.frames, long); !long(m.peers[1].frames[i]) || !long(m.peers[2].frames[i]) {
			t.Errorf("%s: a client lacks the command of tick %d", name, i)
		}
	}
}

func TestADesyncsSnapshotLeavesRoomForTheFrames(t *testing.T) {
	for _, c := range []struct {
		link   simnet.Link
		within int // updates
	}{
		{simnet.Link{Bandwidth: 24_000, Stream: true}, 1200},
		{simnet.Link{Bandwidth: 64_000}, 300},
		{simnet.Link{Loss: 0.02}, 150},
	} {
		m := newNetMatch(t, Config{Config: session.Config{Players: 2}, ChecksumInterval: 50}, 1, simnet.Link{Latency: 40 * time.Millisecond})
		host, guest := m.peers[0], m.peers[1]
		host.spawnRocks(40_000)
		host.config.OnConfirm, guest.config.OnConfirm = nil, nil // which would hash every tick
		m.runTo(80)
		guest.world.Tally().Hash++
		c.link.Latency = 40 * time.Millisecond
		m.net.SetLink(c.link)
		began := m.now
		m.until(func() bool { return len(guest.events(session.Explained)) > 0 })
		took := int(m.now.Sub(began) / frameTime)
		if ran := int(host.world.Tick() - 80); took > c.within || ran < took*9/10 || len(host.events(session.Stalled)) > 0 {
			t.Errorf("%+v: in %d updates the host ran %d ticks, and saw %v", c.link, took, ran, host.seen)
		}
	}
}

package lockstep

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var (
	seeds     = flag.Uint64("seeds", 2, "how many seeds the long matches on a bad network are played with")
	firstSeed = flag.Uint64("first-seed", 0, "the first of those seeds")
)

var badLink = simnet.Link{Latency: 75 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}

var modes = map[string]Config{"lockstep": {InputDelay: 24}, "rollback": {Rollback: 20}}

// The tick rate is that of the slowest peer, up to the crash: until then nobody is absent.
func TestALongMatchOnABadNetworkKeepsItsRateAndEndsOnEqualChecksums(t *testing.T) {
	const crash = 9500
	for name, c := range modes {
		c.Players, c.MaxPlayers, c.Spectators, c.EndTick, c.StallLimit = 7, 8, 2, 10_000, 2*time.Second
		worst, deepest := 1.0, 0
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			m := newNetMatch(t, c, seed, badLink)
			m.terse = true
			m.join(Config{Config: session.Config{Spectate: true}})
			m.until(func() bool { return m.peers[0].State() == session.Running })
			began := m.now
			m.runTo(2000)
			m.join(Config{})
			m.join(Config{Config: session.Config{Spectate: true}})
			for _, p := range m.peers {
				p.updated = func() { deepest = max(deepest, p.Stats().Predicted) }
			}
			m.until(func() bool {
				return !slices.ContainsFunc(m.peers, func(p *node) bool { return p.world.Tick() < crash })
			})
			worst = min(worst, crash/float64(m.now.Sub(began)/frameTime))

			host, dead := m.peers[0], m.peers[3]
			dead.kill()
			m.runTo(crash + 100)
			back := m.join(Config{Config: session.Config{Token: dead.Token()}})
			m.finish(slices.Concat(m.peers[:3], m.peers[4:])...)
			if seats := *host.world.Sync.Seats(); seats.Taken != 255 || seats.Absent != 0 || back.peer.Seat != dead.peer.Seat || host.only(t, session.TimedOut).Tick < crash-30 {
				t.Fatalf("%s, seed %d: seats %+v after %v", name, seed, seats, host.seen)
			}
		}
		if t.Logf("%s: at worst %.2f%% of the tick rate, on %d predicted ticks", name, 100*worst, deepest); worst < 0.99 || deepest > 20 {
			t.Fail()
		}
	}
}

func TestADreadfulNetworkStillEndsOnEqualChecksums(t *testing.T) {
	for _, c := range modes {
		c.Players, c.Spectators, c.EndTick = 8, 1, 600
		m := newNetMatch(t, c, *firstSeed, simnet.Link{Latency: time.Second, Jitter: 30 * time.Millisecond, Loss: 0.25, Duplicate: 0.05, Reorder: 0.05})
		m.net.Timeout = time.Minute
		m.join(Config{Config: session.Config{Spectate: true}})
		m.finish(m.peers...)
	}
}

func Test64PlayersFinishAMatchOnABadNetwork(t *testing.T) {
	for _, c := range modes {
		c.Players, c.EndTick = 64, 80
		m := newNetMatch(t, c, *firstSeed, badLink)
		m.terse = true
		if m.finish(m.peers...); m.peers[63].world.Len() != 64 {
			t.Errorf("%d pawns", m.peers[63].world.Len())
		}
	}
}

// The game's inputs have 9 bytes, one more than the budget is stated for.
func TestAHostSendsUnder20KilobytesASecondWhateverTheEntityCount(t *testing.T) {
	const seconds, packetHeaders = 20, 28
	measure := func(entities int, random bool) (most int64) {
		m := newNetMatch(t, Config{Config: session.Config{Players: 8}, InputDelay: 24}, 3, badLink)
		r := rand.New(rand.NewPCG(1, 2))
		for range entities {
			m.peers[0].world.SpawnRock(arena.Rock{Shape: arena.Shape{Seed: r.Uint32()}})
		}
		for _, p := range m.peers {
			p.sample = func(ecs.Seat, uint64) (input arena.Input) {
				if random {
					input.Move, input.Stamp = r.Float32(), r.Uint32()
				}
				return input
			}
		}
		m.runTo(120)
		var before [8]simnet.Traffic
		for i, p := range m.peers[1:] {
			_, before[i] = p.link.(*simnet.Client).Traffic()
		}
		m.run(seconds * 60)
		var packets int64
		for i, p := range m.peers[1:] {
			_, down := p.link.(*simnet.Client).Traffic()
			most, packets = max(most, (down.Bytes-before[i].Bytes)/seconds), max(packets, (down.Packets-before[i].Packets)/seconds)
		}
		t.Logf("%d entities, random %v: %d bytes a second, and %d with IP and UDP headers", entities, random, most, most+packets*packetHeaders)
		if tick := m.peers[0].world.Tick(); tick < 120+seconds*59 {
			t.Errorf("the match got only to tick %d", tick)
		}
		return most
	}
	if few, many, repeated := measure(0, true), measure(1000, true), measure(0, false); max(few, many) >= 20_000 || repeated > few/3 {
		t.Fail()
	}
}

func TestStatsMeasureTheNetwork(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 20}, 4, badLink)
	guest, loss := m.peers[1], 0.0
	m.run(600)
	for range 100 {
		m.run(60)
		loss += guest.Stats().Loss / 100
	}
	up, down := guest.link.(*simnet.Client).Traffic()
	seat, _ := m.peers[0].SeatStats(1)
	// Each way, a message waits half an update on average.
	if s := guest.Stats(); (s.RoundTrip-150*time.Millisecond-frameTime).Abs() > 25*time.Millisecond || loss < 0.07 || loss > 0.13 || s.Jitter == 0 ||
		!near(s.BytesSent, up.Bytes) || !near(seat.BytesSent, down.Bytes) || !near(s.BytesReceived, down.Bytes*9/10) {
		t.Errorf("%+v, with a loss of %.3f, for %+v up and %+v down", s, loss, up, down)
	}
}

func near(got uint64, want int64) bool { return max(int64(got)-want, want-int64(got)) < want/30 }

func TestTheInputDelayFollowsTheLatency(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 1, MaxInputDelay: 40, EndTick: 4500}, 5, simnet.Link{})
	for _, ms := range []int{20, 200, 50} {
		m.net.SetLink(simnet.Link{Latency: time.Duration(ms) * time.Millisecond})
		m.run(1100)
		before := m.peers[1].world.Tick()
		m.run(300)
		trip := 2 * ms * 60 / 1000
		if delay, ran := m.peers[1].Stats().InputDelay, m.peers[1].world.Tick()-before; delay < trip || delay > trip+6 || ran < 299 {
			t.Errorf("at %d ms each way the delay is %d, and %d of 300 ticks ran", ms, delay, ran)
		}
	}
	m.finish(m.peers...)
}

func TestTheTickRateHoldsOnADedicatedHostAndAtAnyUpdateRate(t *testing.T) {
	for name, c := range modes {
		for _, perSecond := range []time.Duration{30, 144, 500} {
			c.Players, c.Dedicated = 2, true
			m := newNetMatch(t, c, 10, badLink)
			m.runTo(60)
			m.step = time.Second / perSecond
			guest := m.peers[1]
			tick, sent := guest.world.Tick(), guest.Stats().BytesReceived
			m.run(10 * int(perSecond))
			if ran, bytes := guest.world.Tick()-tick, guest.Stats().BytesReceived-sent; ran < 594 || bytes > 150_000 || m.peers[0].Restores() > 0 {
				t.Errorf("%s, %d updates a second: %d ticks and %d bytes in 10 seconds", name, perSecond, ran, bytes)
			}
		}
	}
}

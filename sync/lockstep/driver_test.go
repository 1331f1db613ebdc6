package lockstep

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestInputDelayThatCoversTheRoundTripKeepsTheFullRate(t *testing.T) {
	// A round trip takes 2*lag updates, and one more because the host updates first.
	for _, c := range []struct{ lag, delay int }{{0, 0}, {0, 1}, {1, 3}, {5, 11}, {5, 20}, {30, 61}} {
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: c.delay}, c.lag)
		for _, after := range []string{"the start", "a stall"} {
			// The host is back at its rate within a few round trips. Clients regain its clock slowly.
			m.run(8*c.lag + 10)
			settle, from := 100*c.lag+100, m.peers[0].world.Tick()
			if m.run(settle); m.peers[0].world.Tick() != from+uint64(settle) {
				t.Fatalf("%+v: after %s, %d ticks ran in %d updates", c, after, m.peers[0].world.Tick()-from, settle)
			}
			for range 300 {
				before := []uint64{m.peers[0].world.Tick(), m.peers[1].world.Tick(), m.peers[2].world.Tick()}
				m.run(1)
				for i, p := range m.peers {
					if ran := p.world.Tick() - before[i]; ran != 1 {
						t.Fatalf("%+v: after %s, peer %d ran %d ticks in an update", c, after, i, ran)
					}
				}
			}
			m.peers[2].frozen = true
			m.run(200)
			m.peers[2].frozen = false
		}
	}
}

func TestASampleRunsInputDelayTicksLater(t *testing.T) {
	const delay = 4
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: delay, EndTick: 200}, 1)
	for _, p := range m.peers {
		p.sample = func(ecs.Seat, uint64) arena.Input { return arena.Input{Stamp: uint32(p.world.Tick())} }
	}
	m.finish(m.peers...)
	for seat := range ecs.Seat(2) {
		for tick, stamp := range m.peers[0].stamps(seat) {
			if tick > 100 && stamp != tick-delay {
				t.Fatalf("%v: tick %d ran the sample from tick %d", seat, tick, stamp)
			}
		}
	}
}

func TestAStalledPeerKeepsTheInputsThatItSent(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 3, EndTick: 200}, 0)
	given := map[*node]map[uint64]int{}
	for _, p := range m.peers {
		given[p] = map[uint64]int{}
		p.sample = func(_ ecs.Seat, tick uint64) arena.Input {
			if _, again := given[p][tick]; again {
				t.Fatalf("tick %d was sampled twice", tick)
			}
			given[p][tick] = p.samples
			return arena.Input{Stamp: uint32(p.samples)}
		}
	}
	m.run(30)
	m.peers[2].frozen = true
	m.run(600)
	if e := m.peers[0].only(t, session.Stalled); e.Seat != 2 || e.Tick != m.peers[1].world.Tick() || m.peers[1].only(t, session.Stalled).Seat != ecs.Host {
		t.Errorf("the host saw %v", e)
	}
	m.peers[2].frozen = false
	m.finish(m.peers...)
	m.peers[1].only(t, session.Resumed)
	for seat, p := range m.peers {
		want := 0
		for tick, stamp := range p.stamps(ecs.Seat(seat)) {
			if first, ok := given[p][uint64(tick)]; ok {
				want = first
			}
			if stamp != want {
				t.Fatalf("seat %d, tick %d: ran sample %d, gave %d", seat, tick, stamp, want)
			}
		}
	}
}

func TestCatchUpKeepsToItsBudgetAndReusesOneSample(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{CatchUp: 5}}, 0)
	p := m.peers[0]
	m.run(2)
	m.now = m.now.Add(6 * frameTime)
	m.run(1)
	if want := []int{0, 1, 2, 2, 2, 2, 2}; !slices.Equal(p.stamps(0), want) {
		t.Errorf("ran the samples %v, want %v", p.stamps(0), want)
	}
	if m.run(1); p.world.Tick() != 10 {
		t.Errorf("at tick %d after 10 ticks' time", p.world.Tick())
	}
}

func TestALeaveFallsOnOneTickEverywhere(t *testing.T) {
	// Without lag or delay, the leaver has no input waiting.
	for lag, c := range []Config{{}, {InputDelay: 5}, {InputDelay: 5}, {Rollback: 10}} {
		c.Players, c.Spectators, c.EndTick = 3, 1, 100
		m := newMatch(t, c, lag)
		watcher := m.join(Config{Config: session.Config{Spectate: true}})
		m.runTo(40)
		leaver := m.peers[1]
		if err := session.Send(leaver.Session, arena.Say{Number: 9}); err != nil {
			t.Fatal(err)
		}
		leaver.Close()
		m.finish(m.peers[0], m.peers[2], watcher)
		a, b := m.peers[0].only(t, session.Left), m.peers[2].only(t, session.Left)
		if a.Tick != b.Tick || a.Seat != 1 || b.Seat != 1 || a.Reason == "" || watcher.only(t, session.Left) != b || m.peers[2].world.Len() != 2 {
			t.Errorf("the host saw %v, the client %v", a, b)
		}
		if numbers, _ := m.peers[2].said(1); !slices.Equal(numbers, []int{9}) {
			t.Errorf("the leaver's last commands were %v", numbers)
		}
	}
}

func TestATimeoutAndAReturnFallOnOneTickEverywhere(t *testing.T) {
	for _, lag := range []int{0, 4} {
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2 * lag, StallLimit: time.Second / 2, EndTick: 1200}, lag)
		m.run(60)
		m.peers[2].frozen = true
		m.run(700)
		if seats := *m.peers[1].world.Sync.Seats(); seats != (syncdata.Seats{Taken: 7, Absent: 4}) || m.peers[1].world.Tick() < 650 {
			t.Fatalf("seats %+v at tick %d", seats, m.peers[1].world.Tick())
		}
		m.peers[2].frozen = false
		m.finish(m.peers...)
		out, back := m.peers[0].only(t, session.TimedOut), m.peers[0].only(t, session.Returned)
		for _, p := range m.peers {
			if p.only(t, session.TimedOut) != out || p.only(t, session.Returned) != back || p.world.Sync.Seats().Absent != 0 {
				t.Errorf("one peer saw %v, the host %v", p.seen, m.peers[0].seen)
			}
		}
		for tick, stamp := range m.peers[0].stamps(2) {
			if absent := uint64(tick) >= out.Tick && uint64(tick) < back.Tick; absent != (stamp < 0) {
				t.Fatalf("tick %d has input %d, between %v and %v", tick, stamp, out, back)
			}
		}
	}
}

func TestAPeerThatLagsFarBehindCatchesUpAcrossThe16BitBoundary(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 4, StallLimit: frameTime, EndTick: 1<<16 + 700}, 1)
	host, laggard := m.peers[0], m.peers[1]
	for host.world.Tick() < 1<<16-400 {
		host.peer.Schedule.Step()
	}
	m.run(60)
	laggard.frozen = true
	m.run(600)
	behind := host.world.Tick() - laggard.world.Tick()
	laggard.frozen = false
	m.run(600)
	if behind < 500 || laggard.world.Tick() != host.config.EndTick || laggard.world.Checksum() != host.world.Checksum() {
		t.Errorf("%d ticks behind, and then at tick %d with %v", behind, laggard.world.Tick(), laggard.seen)
	}
	host.only(t, session.Returned)
}

func TestASpectatorThatStopsAcknowledgingIsDroppedAndBuffersStayBounded(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2, Spectators: 1}, InputDelay: 1, Backlog: 300, History: 16}, 0)
	owner, watcher := m.peers[0], m.join(Config{Config: session.Config{Spectate: true}})
	m.run(10)
	watcher.frozen = true
	var long arena.Say
	long.Text.Set(strings.Repeat("x", 4000))
	for range 600 {
		if err := session.SendAsHost(owner.Session, long); err != nil {
			t.Fatal(err)
		}
		m.run(1)
		oldest, _ := owner.line.Kept()
		if frames, copies := owner.role.(*host).deltas.End()-owner.role.(*host).deltas.First(), owner.line.Next()-oldest; frames > 310 || copies > 20 {
			t.Fatalf("the host holds %d frames and %d states", frames, copies)
		}
	}
	if e := owner.only(t, session.Disconnected); !strings.Contains(e.Reason, "stopped acknowledging") || m.peers[1].world.Tick() < 600 {
		t.Errorf("%v, at tick %d", e, m.peers[1].world.Tick())
	}
}

// A bot draws from a generator of its own, and reaches the simulation as commands.
func TestABotOnTheHostShiftsNobodysRandomStream(t *testing.T) {
	var pawns [2][]arena.Pawn
	for i := range pawns {
		m := newMatch(t, Config{Config: session.Config{Players: 2, MaxPlayers: 3}, Rollback: 4, EndTick: 100}, 1)
		if host, r := m.peers[0], rand.New(rand.NewPCG(1, 2)); i == 1 {
			host.updated = func() {
				if err := host.SendCommand(arena.Say{Number: r.Uint32()}); err != nil && host.State() != session.Ended {
					t.Fatal(err)
				}
			}
		}
		m.runTo(30)
		late := m.join(Config{}) // its pawn draws a random place
		m.finish(m.peers...)
		for e := range late.world.Entities(nil) {
			pawn, _ := late.world.Pawn(e)
			pawns[i] = append(pawns[i], pawn)
		}
		if numbers, _ := m.peers[1].said(ecs.Host); len(numbers) < 90*i {
			t.Fatalf("the bot gave %d commands", len(numbers))
		}
	}
	if !slices.Equal(pawns[0], pawns[1]) || len(pawns[0]) != 3 {
		t.Errorf("without the bot %v, and with it %v", pawns[0], pawns[1])
	}
}

func TestRandomFreezesAndCommandsEndOnEqualStates(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		m := newMatch(t, Config{
			Config: session.Config{
				Players:   2 + r.IntN(3),
				Dedicated: r.IntN(2) == 0,
			},
			InputDelay:       r.IntN(8),
			EndTick:          400,
			StallLimit:       time.Duration(r.IntN(3)) * 100 * time.Millisecond,
			ChecksumInterval: r.IntN(5),
			Rollback:         r.IntN(3) * 4,
			MaxInputDelay:    r.IntN(2) * 12,
		}, r.IntN(5))
		sent := map[*node][]int{}
		for i := 0; m.peers[0].world.Tick() < 200 && i < 500; i++ {
			p := m.peers[r.IntN(len(m.peers))]
			if p.frozen = r.IntN(4) == 0; session.Send(p.Session, arena.Say{Number: uint32(i)}) == nil {
				sent[p] = append(sent[p], i)
			}
			m.run(r.IntN(12))
		}
		for _, p := range m.peers {
			p.frozen = false
		}
		m.finish(m.peers...)
		for _, p := range m.peers {
			seat, _ := p.Seat()
			if numbers, _ := m.peers[0].said(seat); !slices.Equal(numbers, sent[p]) || p.world.Sync.Seats().Absent != 0 {
				t.Fatalf("seed %d: %v sent %v, and %v ran; seats %+v", seed, seat, sent[p], numbers, *p.world.Sync.Seats())
			}
		}
	}
}

func TestAClockThatJumpsLosesAtMostTheJump(t *testing.T) {
	m := newMatch(t, Config{}, 0)
	m.run(10)
	m.now = m.now.Add(-time.Hour)
	if m.run(10); m.peers[0].world.Tick() != 19 {
		t.Errorf("tick %d after a jump back", m.peers[0].world.Tick())
	}
	m.now = m.now.AddDate(500, 0, 0)
	if m.run(11); m.peers[0].world.Tick() != 19+30+10 {
		t.Errorf("tick %d after a jump ahead, of which half a second is made up", m.peers[0].world.Tick())
	}
}

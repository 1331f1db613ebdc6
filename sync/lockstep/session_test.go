package lockstep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/seats"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestPeersMatchAnOfflineRunOfTheScript(t *testing.T) {
	const ticks, delay = 120, 2
	for _, players := range []int{1, 2, 3, 64} {
		for _, dedicated := range []bool{false, true} {
			t.Run(fmt.Sprint(players, " players, dedicated ", dedicated), func(t *testing.T) {
				m := newMatch(t, Config{Config: session.Config{Players: players, Dedicated: dedicated}, InputDelay: delay, EndTick: ticks}, 0)
				m.finish(m.peers...)

				w := arena.NewWorld()
				schedule := arena.NewSchedule(w, arena.Rules{})
				for tick := range uint64(ticks) {
					var frame ecs.Frame
					sampled := tick
					if tick <= delay { // the first sample covers the delay
						sampled = 0
					}
					for seat := range ecs.Seat(players) {
						if tick == 0 {
							ecs.AddCommand(&frame, ecs.Host, syncdata.ChangeSeat{Seat: uint8(seat), Change: syncdata.ChangeJoined})
						}
						ecs.SetInput(&frame, seat, scripted(seat, sampled))
					}
					if err := schedule.StepFrame(&frame); err != nil {
						t.Fatal(err)
					}
				}
				if host := m.peers[0].world; host.Checksum() != w.Checksum() || host.Len() != players {
					t.Errorf("the match ended with %d pawns and tally %v, the script with %v", host.Len(), *host.Tally(), *w.Tally())
				}
			})
		}
	}
}

func TestSoloNeedsNoPeerAndRunsAtOnce(t *testing.T) {
	m := &match{t: t}
	p := m.add(Host, transport.NewSolo(), Config{})
	m.run(10)
	if seat, ok := p.Seat(); p.world.Tick() != 10 || seat != 0 || !ok || p.world.Sync.Clock().Tick != 9 {
		t.Errorf("tick %d, seat %d, clock %v", p.world.Tick(), seat, *p.world.Sync.Clock())
	}
}

func TestAMatchWaitsForAllItsPlayers(t *testing.T) {
	m := &match{t: t, hub: transport.NewHub()}
	c := Config{Config: session.Config{Players: 3}, EndTick: 20}
	host, quitter := m.add(Host, m.hub, c), m.add(Join, m.hub.Dial(), c)
	if quitter.State() != session.Connecting {
		t.Errorf("a new client is %v", quitter.State())
	}
	m.run(30)
	if host.State() != session.Waiting || quitter.State() != session.Waiting || host.world.Tick() != 0 {
		t.Fatalf("the host is %v, the client %v", host.State(), quitter.State())
	}
	quitter.Close()
	m.finish(host, m.add(Join, m.hub.Dial(), c), m.add(Join, m.hub.Dial(), c))

	late := m.add(Join, m.hub.Dial(), c)
	m.run(3)
	if wantError(t, late.err, "the match has ended"); !errors.Is(late.err, session.ErrRefused) || host.only(t, session.Refused).Reason != "the match has ended" {
		t.Errorf("the late client got %v, and the host %v", late.err, host.seen)
	}
}

func TestAMatchStartsWhenEnoughPlayersAreReady(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2, MaxPlayers: 3}, Unready: true, EndTick: 20}, 0)
	m.join(Config{})
	if m.run(30); m.peers[0].State() != session.Waiting {
		t.Fatal("the match started with one player ready")
	}
	m.peers[1].SetReady(true)
	if m.finish(m.peers...); m.peers[0].world.Len() != 3 {
		t.Errorf("%d players", m.peers[0].world.Len())
	}
}

func TestClientsTakeTheHostsSetup(t *testing.T) {
	m := &match{t: t, hub: transport.NewHub()}
	host, guest := m.add(Host, m.hub, Config{Config: session.Config{Players: 2}, EndTick: 30}, ecs.WithSeed(7)), m.join(Config{})
	host.world.SpawnPlayer(arena.Player{Pawn: arena.Pawn{Seat: 9, X: 5}})
	guest.world.Tally().Hash = 99
	m.run(50)
	if guest.world.Seed() != 7 || guest.world.Tick() != 30 || !bytes.Equal(guest.world.AppendSnapshot(nil), host.world.AppendSnapshot(nil)) {
		t.Errorf("%v: %v", guest.err, ecs.Diff(host.world.World, guest.world.World))
	}
}

// resume hosts a save, with a peer for each of the given ones' tokens. The first is the host.
func resume(t *testing.T, c Config, save *arena.World, players ...*node) *match {
	m := &match{t: t, hub: transport.NewHub()}
	c.Token = players[0].Token()
	if err := m.add(Host, m.hub, c).world.Restore(save.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	for _, p := range players[1:] {
		c.Token = p.Token()
		m.join(c)
	}
	return m
}

func TestAMatchFromASaveContinuesExactlyWhoeverHostsIt(t *testing.T) {
	c := Config{Config: session.Config{Players: 2}, EndTick: 60}
	whole, first := newMatch(t, c, 0), newMatch(t, Config{Config: c.Config, EndTick: 30}, 0)
	whole.finish(whole.peers...)
	first.finish(first.peers...)
	second := resume(t, c, first.peers[1].world, first.peers[1], first.peers[0])
	second.run(100)
	if diff := ecs.Diff(second.peers[1].world.World, whole.peers[0].world.World); !diff.Empty() {
		t.Error(diff)
	}
	if seat, _ := second.peers[0].Seat(); seat != 1 {
		t.Errorf("the new host has %v", seat)
	}
}

func TestAMatchFromASaveKeepsTheSeatsOfThoseWhoAreGoneForAWhile(t *testing.T) {
	first := newMatch(t, Config{Config: session.Config{Players: 3}, EndTick: 30}, 0)
	first.finish(first.peers...)
	c := Config{Config: session.Config{Players: 2, Limits: session.Limits{Reconnect: time.Second}}}
	m := resume(t, c, first.peers[0].world, first.peers[:2]...)
	m.run(100)
	for _, p := range m.peers {
		absent, left := p.only(t, session.TimedOut), p.only(t, session.Left)
		if absent.Tick != 30 || left.Tick < 89 || left.Seat != 2 || p.world.Len() != 2 || len(p.events(session.Joined, session.Reassigned, session.Desynced)) > 0 {
			t.Errorf("%d pawns after %v", p.world.Len(), p.seen)
		}
	}
}

func TestClientsRunTheRestOfTheLogWhenTheHostCloses(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 6}, 1)
	m.run(40)
	host, guest := m.peers[0], m.peers[1]
	host.Close()
	m.run(20)
	if !errors.Is(host.err, session.ErrClosed) || !errors.Is(guest.err, session.ErrDisconnected) || guest.State() != session.Ended || guest.world.Tick() != host.line.Sealed() {
		t.Errorf("host: %v; client: %v at tick %d of %d", host.err, guest.err, guest.world.Tick(), host.line.Sealed())
	}
}

func TestASchemaWithoutInputKeepsInStep(t *testing.T) {
	hostEnd, guestEnd := transport.NewPair()
	a, b := syncdata.NewWorld(), syncdata.NewWorld()
	host, err1 := Host(syncdata.NewSchedule(a, seats.NewSystems()), hostEnd, Config{Config: session.Config{Players: 2}, EndTick: 50})
	guest, err2 := Join(syncdata.NewSchedule(b, seats.NewSystems()), guestEnd, Config{})
	for i := range 60 {
		now := time.Time{}.Add(time.Duration(i) * frameTime)
		if err := errors.Join(err1, err2, host.Update(now), guest.Update(now)); err != nil {
			t.Fatal(err)
		}
	}
	if b.Tick() != 50 || a.Checksum() != b.Checksum() || *b.Seats() != (syncdata.Seats{Taken: 3}) {
		t.Errorf("tick %d, seats %v", b.Tick(), *b.Seats())
	}
}

func TestABadConfigSaysWhatToChange(t *testing.T) {
	input := session.Sample(scripted)
	for want, c := range map[string]Config{
		"Config.Input is nil":    {},
		"cannot seat 65":         {Config: session.Config{Input: input, Players: 65}},
		"InputDelay is 256":      {Config: session.Config{Input: input}, InputDelay: 256},
		"InputDelay is -1":       {Config: session.Config{Input: input}, InputDelay: -1},
		"Rollback is 256":        {Config: session.Config{Input: input}, Rollback: 256},
		"MaxPlayers, which is 2": {Config: session.Config{Input: input, Players: 3, MaxPlayers: 2}},
		"StallLimit is -1s":      {Config: session.Config{Input: input}, StallLimit: -time.Second},
		"CatchUp is -1":          {Config: session.Config{Input: input, CatchUp: -1}},
		"at most 64 bytes":       {Config: session.Config{Input: input, GameVersion: strings.Repeat("v", 65)}},
	} {
		_, err := Host(arena.NewSchedule(arena.NewWorld(), arena.Rules{}), transport.NewSolo(), c)
		wantError(t, err, want)
	}
	_, err := Host(core.NewSchedule(core.NewWorld(), hierarchy.NewSystems()), transport.NewSolo(), Config{})
	wantError(t, err, "no input or commands")
}

func TestSteppingBehindTheSessionsBackEndsIt(t *testing.T) {
	m := newMatch(t, Config{}, 0)
	m.run(5)
	m.peers[0].peer.Schedule.Step()
	m.run(1)
	wantError(t, m.peers[0].err, "only Update may step")
}

func TestABadSampleIsNotSentAndTheMatchGoesOn(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 1, EndTick: 40}, 0)
	m.run(10)
	for _, p := range m.peers {
		p.sample = func(ecs.Seat, uint64) arena.Input { return arena.Input{Move: float32(math.NaN())} }
		m.run(1)
		wantError(t, p.err, "field Move")
		p.sample = scripted
		m.run(5)
	}
	m.finish(m.peers...)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for name, c := range map[string]Config{
		"lockstep": {InputDelay: 2},
		"adaptive": {},
		"rollback": {Rollback: 8, Predict: Predict(func(_ ecs.Seat, _ uint64, last arena.Input) arena.Input { return last })},
	} {
		hub := transport.NewHub()
		c.Players, c.Input, c.Replay = 3, session.Sample(scripted), io.Discard
		var all []*Session
		for i := range c.Players {
			install, link := Host, transport.Merge(hub) // which counts as a network
			if i > 0 {
				install, link = Join, hub.Dial()
			}
			s, err := install(arena.NewSchedule(arena.NewWorld(), arena.Rules{}), link, c)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, s)
		}
		var now time.Time
		run := func(updates int) {
			for range updates {
				now = now.Add(frameTime)
				for _, s := range all {
					if err := errors.Join(session.Send(s, arena.Say{}), s.Update(now)); err != nil {
						t.Fatal(err)
					}
					for range s.Events() {
					}
					for range session.Effects[syncdata.SeatChanged](s) {
					}
					s.Previous()
				}
			}
		}
		// The warm-up call is kept short, so that slow growth would show.
		updates := 100
		if n := alloctest.Steady(func() { run(updates); updates = 1500 }); n != 0 || all[2].peer.World.Tick() < 1500 {
			t.Errorf("%s: %v allocations in %d ticks", name, n, all[2].peer.World.Tick())
		}
		if n := all[2].Stats().Rollbacks; c.Rollback > 0 && n < 1500 {
			t.Errorf("only %d rollbacks", n)
		}
	}
}

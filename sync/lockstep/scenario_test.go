package lockstep

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	replays "github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var scenarios = flag.Int("scenarios", 10, "how many random scenarios to play")

// A scenario is a match with random rules, in which random things happen.
type scenario struct {
	*match
	random *rand.Rand
	config Config
	actors []*actor
	said   uint32
}

// An actor is a peer, and what was done to it.
type actor struct {
	*node
	replay        bytes.Buffer
	gone, planted bool
	thaw          int
	sent          []int
	told          map[uint64]session.EffectStatus
	throws        map[[2]uint64]bool
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newScenario(t *testing.T, seed uint64) *scenario {
	r := rand.New(rand.NewPCG(seed, 4))
	c := Config{
		Config: session.Config{
			Players:    2,
			MaxPlayers: 4,
			Spectators: 2,
			Dedicated:  r.IntN(3) == 0,
			Limits:     session.Limits{Reconnect: 5 * time.Second},
		},
		Recover:          true,
		EndTick:          900,
		InputDelay:       pick(r, 0, 2, 10),
		MaxInputDelay:    pick(r, 0, 30),
		Rollback:         pick(r, 0, 1, 8, 20),
		StallLimit:       pick(r, 0, 300*time.Millisecond, time.Second),
		ChecksumInterval: pick(r, 1, 1, 7),
	}
	latency := pick[time.Duration](r, 2, 30, 75) * time.Millisecond
	link := simnet.Link{Latency: latency, Jitter: latency / 4, Loss: pick(r, 0, 0.1, 0.2), Duplicate: 0.05, Reorder: 0.05}
	t.Logf("%+v over %+v", c, link)
	s := &scenario{match: &match{t: t, net: simnet.New(seed, link)}, random: r, config: c}
	for range 3 {
		s.enter(c)
	}
	return s
}

func (s *scenario) enter(c Config) {
	a := &actor{told: map[uint64]session.EffectStatus{}, throws: map[[2]uint64]bool{}}
	if c.Replay = &a.replay; len(s.actors) == 0 {
		a.node = s.add(Host, s.net.Host(), c)
	} else {
		a.node = s.join(c)
	}
	a.sample = func(_ ecs.Seat, tick uint64) arena.Input {
		return arena.Input{Move: float32(tick / 9 % 3), Stamp: uint32(tick), Stance: arena.Stance(s.random.IntN(12) / 11)}
	}
	a.updated = func() { s.watch(a) }
	s.actors = append(s.actors, a)
}

func (s *scenario) watch(a *actor) {
	for e := range session.Effects[arena.Threw](a.Session) {
		last, known := a.told[e.ID]
		if known == e.First || known && (last != session.Predicted || e.Status == session.Predicted) {
			s.t.Fatalf("the effect %+v follows %v", e, last)
		}
		a.told[e.ID] = e.Status
		if key := [2]uint64{e.Tick, uint64(e.Event.Seat)}; e.Status == session.Confirmed {
			if a.throws[key] {
				s.t.Fatalf("the effect %+v was confirmed twice", e)
			}
			a.throws[key] = true
		}
	}
}

func (s *scenario) act(update int) {
	r, host, a := s.random, s.actors[0], pick(s.random, s.actors...)
	if a.gone || a.frozen || a.State() == session.Ended {
		return
	}
	c := s.config
	switch n := r.IntN(400); {
	case n < 60:
		if s.said++; session.Send(a.Session, arena.Say{Number: s.said}) == nil {
			a.sent = append(a.sent, int(s.said))
		}
	case n < 63:
		_ = host.SetPaused(!host.peer.Pace.Paused && n == 60) // it fails before the start
	case n < 64:
		_ = host.SetSpeed(pick(r, 0.5, 1, 3))
	case n < 67:
		c.Spectate = n == 64
		s.enter(c)
	case n < 70:
		a.frozen, a.thaw = true, update+r.IntN(120)
	case a == host:
	case n < 72:
		a.gone = true
		if a.kill(); r.IntN(4) > 0 {
			c.Token = a.Token()
			s.enter(c)
		}
	case n < 73:
		a.gone = true
		_ = a.Close()
	case n < 74 && a.State() == session.Running:
		a.gone = host.Kick(a.peer.Seat, "") == nil
	case n < 77 && a.State() == session.Running && a.line.Next() == a.line.Confirmed() && a.line.Depth() == 0:
		a.planted = true
		a.world.Tally().Hash ^= 1 << r.IntN(64)
	case n < 77 && a.State() == session.Running && a.line.Depth() > 0:
		a.planted = true
		a.line.RollBack(a.line.Confirmed())
		a.world.Tally().Hash ^= 1
		arena.Bind(a.line.State(a.line.Confirmed())).Tally().Hash ^= 1 // or the next rollback would mend it
	}
}

// play acts until tick 600, and lets the match end. One host in four vanishes instead.
func (s *scenario) play() (vanished bool) {
	host, vanish := s.actors[0], s.random.IntN(4*1500)
	for update := 0; host.world.Tick() < 600 && !vanished && update < 20_000; update++ {
		s.act(update)
		for _, a := range s.actors {
			a.frozen = a.frozen && (a.gone || update < a.thaw)
		}
		s.run(1)
		vanished = update == vanish && vanish < 1500
	}
	for _, a := range s.actors {
		a.frozen = a.frozen && a.gone
	}
	_ = host.SetPaused(false)
	if host.frozen = vanished; vanished {
		for _, a := range s.actors[1:] {
			a.link.(*simnet.Client).Partition()
		}
	}
	s.until(func() bool {
		return !slices.ContainsFunc(s.actors, func(a *actor) bool { return !a.frozen && a.State() != session.Ended })
	})
	s.run(240)
	return vanished
}

func (s *scenario) check(i int, a *actor, vanished bool) error {
	host := s.actors[0]
	stayed := !a.gone && !vanished && !errors.Is(a.err, session.ErrRefused)
	if stayed && (a.err != nil || a.world.Checksum() != host.world.Checksum()) {
		return fmt.Errorf("it ended at tick %d with %w, unlike the host", a.world.Tick(), a.err)
	}
	if i > 0 && !a.planted && len(a.events(session.Desynced)) > 0 {
		return errors.New("it has a false desync")
	}
	var all []int
	for seat := range ecs.Seat(4) {
		numbers, _ := host.said(seat)
		all = append(all, numbers...)
	}
	ran := slices.DeleteFunc(all, func(n int) bool { return !slices.Contains(a.sent, n) })
	if len(ran) > len(a.sent) || !slices.Equal(ran, a.sent[:len(ran)]) || stayed && len(ran) < len(a.sent) {
		return fmt.Errorf("it sent the commands %v, and %v ran", a.sent, ran)
	}
	for tick, frame := range a.frames[:min(len(a.frames), len(host.frames))] {
		if frame == nil {
			continue
		}
		if !frame.Equal(host.frames[tick]) || !a.planted && a.sums[tick] != host.sums[tick] {
			return fmt.Errorf("tick %d differs from the host's", tick)
		}
		for seat := range ecs.Seat(4) {
			if key := [2]uint64{uint64(tick), uint64(seat)}; a.throws[key] != host.throws[key] {
				return fmt.Errorf("the effect at tick %d of %v differs from the host's", tick, seat)
			}
		}
	}
	for id, status := range a.told {
		if status == session.Predicted && !a.frozen {
			return fmt.Errorf("effect %d was never settled", id)
		}
	}
	if a.replay.Len() == 0 || a.planted {
		return nil
	}
	recorded, err := record.OpenReplay(bytes.NewReader(a.replay.Bytes()), int64(a.replay.Len()))
	if err != nil {
		return err
	}
	err = replays.Verify(recorded, arena.NewSchedule(arena.NewWorld(), arena.Rules{}), "")
	if errors.Is(err, replays.ErrUnverified) && (recorded.Start() == recorded.End() || a.State() != session.Ended) {
		return nil // it left before its first tick, or stopped as in a crash
	}
	return err
}

func TestRandomScenariosKeepStatesCommandsEffectsAndReplaysWhole(t *testing.T) {
	for seed := range uint64(*scenarios) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newScenario(t, seed)
			vanished := s.play()
			for i, a := range s.actors {
				if err := s.check(i, a, vanished); err != nil {
					t.Errorf("peer %d: %v", i, err)
				}
			}
		})
	}
}

package replicate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

// pauses returns the events about pauses that a peer has yet to report.
func pauses(s *Session) (kinds []session.EventKind) {
	for e := range s.Events() {
		if e.Kind == session.Paused || e.Kind == session.Unpaused {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func TestEveryClientShowsThePausedTick(t *testing.T) {
	for seed := range uint64(8) {
		m := newMatch(t, seed, awful, Config{})
		player, lost := m.join(Config{}), m.join(Config{})
		hero := m.hero(player, 0, 0)
		m.crowd(5, rand.New(rand.NewPCG(seed, 2)))
		bells, shown := 0, uint64(0)
		player.input.Move.X = 1
		player.onTick = func() {
			if bells += len(player.w.BellEvents()); player.w.Tick() < shown {
				t.Fatalf("the tick went from %d to %d", shown, player.w.Tick())
			}
			shown = player.w.Tick()
		}
		m.each = func() { m.stroll(func(*field.Body) {}) }
		m.run(60 + int(seed))
		player.link.Partition()
		m.w.EmitBell()
		m.run(1)
		m.must(m.host.SetPaused(true))
		tick := m.w.Tick()
		m.each = nil
		m.run(20)
		player.link.Heal()
		lost.link.Vanish()
		lost.frozen = true
		clients := []*node{player, m.join(Config{}), m.joinIn(lost.w, Config{Config: session.Config{Token: lost.Token()}})}
		m.place(hero, 3, 3) // the game may change a paused world
		m.run(180)
		m.agree(clients...)
		for i, p := range clients {
			if kinds := pauses(p.Session); m.w.Tick() != tick || p.w.Tick() != tick || bells != 1 || !slices.Equal(kinds, []session.EventKind{session.Paused}) {
				t.Fatalf("seed %d: paused at %d, client %d shows %d with %v, and the bell rang %d times", seed, tick, i, p.w.Tick(), kinds, bells)
			}
		}

		if seed%2 == 0 {
			m.must(m.host.End())
		} else {
			m.must(m.host.SetPaused(false))
		}
		m.run(180)
		for i, p := range clients {
			behind, ended := m.w.Tick()-p.w.Tick(), p.State() == session.Ended
			if kinds := pauses(p.Session); ended != (seed%2 == 0) || behind > 25 || ended && behind > 0 || !slices.Equal(kinds, []session.EventKind{session.Unpaused}) {
				t.Errorf("seed %d: client %d is %v and %d ticks behind, with %v", seed, i, p.State(), behind, kinds)
			}
		}
		if m.host.Stats().LostInputs > 30 || bells != 1 {
			t.Errorf("seed %d: the bell rang %d times, and the host has %+v", seed, bells, m.host.Stats())
		}
	}
}

func TestAPauseWithinAnOutageIsStillTold(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	p.link.Partition()
	for _, paused := range []bool{true, false} {
		m.must(m.host.SetPaused(paused))
		m.run(10)
	}
	p.link.Heal()
	later := m.join(Config{})
	m.run(120)
	if got, late := pauses(p.Session), pauses(later.Session); !slices.Equal(got, []session.EventKind{session.Paused, session.Unpaused}) || late != nil {
		t.Errorf("the client got %v, and one that joined later %v", got, late)
	}
}

func TestMotionIsSmoothAndUpdatesKeepTheirRateAtAnySpeed(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e := m.spawn(field.WalkerTemplate, 0, 0)
	m.host.config.OnTick = func(tick uint64, _ *ecs.Frame) { m.place(e, float32(tick)/4, 0) }
	for _, speed := range []float64{16, 0.1, 4, 0.5, 1} {
		m.must(m.host.SetSpeed(speed))
		m.run(300)
		local, updates := m.copyOf(p, e), 0
		p.tap.pass = func([]byte) bool { updates++; return true }
		for range 60 {
			before := position(p.w, local).X
			m.run(1)
			if ticks := float64(position(p.w, local).X-before) * 4; math.Abs(ticks/speed-1) > 0.2 {
				t.Fatalf("at speed %v a frame moved it by %.2f ticks", speed, ticks)
			}
		}
		if p.Speed() != speed || updates > 21 || updates < int(min(15, 60*speed))-1 || p.Stats().Late > 0 {
			t.Errorf("at speed %v a second has %d updates, and the client has %+v", speed, updates, p.Stats())
		}
	}
}

func TestAnUnreadyPlayerHoldsUpTheStart(t *testing.T) {
	m := newMatch(t, 1, awful, Config{})
	idle := session.Sample(func(ecs.Seat, uint64) field.Input { return field.Input{} })
	s, err := Join(field.NewSchedule(field.NewWorld(), field.Rules{}), m.net.Dial(), Config{Config: session.Config{Input: idle}, Unready: true})
	m.must(err)
	m.clients = append(m.clients, &node{Session: s})
	if m.run(120); s.State() != session.Waiting || m.host.State() != session.Waiting {
		t.Fatalf("the client is %v, and the host %v", s.State(), m.host.State())
	}
	s.SetReady(true)
	if m.run(120); s.State() != session.Running || s.FastForwarding() {
		t.Errorf("once ready, the client is %v", s.State())
	}
}

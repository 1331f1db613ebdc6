package shooter

import (
	"flag"
	"io"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var seeds = flag.Uint64("seeds", 1, "how many lossy matches each test plays")

const frameTime = time.Second/60 + 1

// distant has a round trip of 120 ms.
var distant = simnet.Link{Latency: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

// A match has a dedicated host.
type match struct {
	testing.TB
	net     *simnet.Network
	w       *game.World
	host    session.Session
	players []*player
	// onTick is the host's.
	onTick func(*ecs.Frame)
}

type player struct {
	session.Session
	w     *game.World
	input game.Input
}

type setup struct {
	model   Model
	players int
	seed    uint64
	link    simnet.Link
	replay  io.Writer
}

// newMatch returns once every player has a fighter and sees it.
func newMatch(t testing.TB, s setup) *match {
	m := &match{TB: t, net: simnet.New(s.seed, s.link), onTick: func(*ecs.Frame) {}}
	w, schedule := New(ecs.WithSeed(s.seed))
	host, err := s.model.Host(schedule, m.net.Host(), session.Config{
		Dedicated: true, Players: s.players, Replay: s.replay, OnTick: func(_ uint64, f *ecs.Frame) { m.onTick(f) },
	})
	m.must(err)
	m.w, m.host = w, host
	for range s.players {
		p := new(player)
		p.w, schedule = New()
		p.Session, err = s.model.Join(schedule, m.net.Dial(), session.Config{Input: session.Sample(func(ecs.Seat, uint64) game.Input { return p.input })})
		m.must(err)
		m.players = append(m.players, p)
	}
	for _, p := range m.players {
		for frames := 0; p.w.Fighters().Count() < s.players; frames++ {
			if m.run(1); frames > 600 {
				t.Fatal("the match does not start")
			}
		}
	}
	return m
}

func (m *match) must(err error) {
	if err != nil {
		m.Helper()
		m.Fatal(err)
	}
}

// run draws some frames. A press lasts for the first.
func (m *match) run(frames int) {
	for range frames {
		m.net.Advance(frameTime)
		m.must(m.host.Update(m.net.Now()))
		for _, p := range m.players {
			m.must(p.Update(m.net.Now()))
			p.input.Fire, p.input.Jump = false, false
		}
	}
}

func (p *player) seat() ecs.Seat { return value(p.Seat()) }

// fighterOf returns none while a seat's fighter is dead.
func fighterOf(w *game.World, seat ecs.Seat) (e ecs.Entity, at vec) {
	for r := range w.Fighters().Rows() {
		if ecs.Seat(r.OwnerSeat()) == seat {
			return r.Entity(), r.TransformPosition()
		}
	}
	return e, at
}

// lane returns where a seat stands outside the arena, 20 m from the other seat of its pair and far from the rest.
func lane(seat ecs.Seat) vec {
	return vec{X: 100 + 20*float32(seat%2), Y: 200 * float32(seat/2), Z: 0.905}
}

// place teleports a fighter, and gives it health that no test uses up.
func place(w *game.World, seat ecs.Seat, at vec) ecs.Entity {
	e, _ := fighterOf(w, seat)
	w.Core.SetTransformPosition(e, at)
	w.SetHealthCurrent(e, 1e6)
	return e
}

func value[T any](v T, _ bool) T { return v }

package gallery

import (
	"flag"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var seeds = flag.Uint64("seeds", 3, "how many lossy matches to play")

const frameTime = time.Second/60 + 1

var (
	steady  = simnet.Link{Latency: 60 * time.Millisecond}
	distant = simnet.Link{Latency: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
	ahead   = detmath.Vec3{X: 1}
)

type match struct {
	testing.TB
	net     *simnet.Network
	w       *World
	host    *replicate.Session
	players []*player
}

type player struct {
	*replicate.Session
	w     *World
	link  *simnet.Client
	input Input
	// body is the host's handle for its gunner.
	body ecs.Entity
}

func newWorld(options ...ecs.Option) *World {
	w := NewWorld(options...)
	w.Collision.Ground().Layers = 1
	return w
}

// newMatch returns once the clocks have settled. The players stand 20 m apart, 2 m above the ground.
func newMatch(t testing.TB, seed uint64, link simnet.Link, players int, c replicate.Config) *match {
	m := &match{TB: t, net: simnet.New(seed, link), w: newWorld(ecs.WithSeed(seed + 99))}
	m.w.Despawn(m.w.SpawnMark(Mark{})) // so that the two ends' handles differ
	c.Dedicated, c.MaxPlayers = true, players
	var err error
	m.host, err = replicate.Host(NewSchedule(m.w, Rules{}), m.net.Host(), c)
	m.must(err)
	for range players {
		p := &player{w: newWorld(), link: m.net.Dial(), input: Input{Aim: ahead}}
		c.Replay, c.Input = nil, session.Sample(func(ecs.Seat, uint64) Input { return p.input })
		p.Session, err = replicate.Join(NewSchedule(p.w, Rules{}), p.link, c)
		m.must(err)
		m.players = append(m.players, p)
	}
	m.run(90)
	for _, p := range m.players {
		gunner := DefaultGunner()
		gunner.Owner.Seat = uint8(value(p.Seat()))
		gunner.Transform.Position = detmath.Vec3{Y: 20 * float32(gunner.Owner.Seat), Z: 2}
		p.body = m.w.SpawnGunner(gunner)
	}
	m.run(90)
	return m
}

func (m *match) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *match) run(frames int) {
	for range frames {
		m.advance(frameTime)
	}
}

// advance runs one frame of some length. A press lasts for that frame.
func (m *match) advance(d time.Duration) {
	m.net.Advance(d)
	if err := m.host.Update(m.net.Now()); err != nil {
		m.Fatal(err)
	}
	for _, p := range m.players {
		if err := p.Update(m.net.Now()); err != nil {
			m.Fatal(err)
		}
		p.input.Fire = false
	}
}

// copyOf returns a client's handle for one of the host's.
func (m *match) copyOf(p *player, e ecs.Entity) ecs.Entity {
	return value(p.Entity(m.host.NetworkID(e)))
}

// shotsOf returns a player's in any world.
func shotsOf(w *World, p *player) (shots []ecs.Entity) {
	for r := range w.Shots().Rows() {
		if r.OwnerSeat() == uint8(value(p.Seat())) {
			shots = append(shots, r.Entity())
		}
	}
	return shots
}

func position(w *World, e ecs.Entity) detmath.Vec3 { return value(w.Core.TransformPosition(e)) }

func value[T any](v T, _ bool) T { return v }

// A tally checks that each effect is told once, and a predicted one once more.
type tally struct {
	predicted, confirmed, cancelled, unforeseen int
	open                                        map[uint64]bool
}

func note[T any](t testing.TB, n *tally, e session.Effect[T]) {
	t.Helper()
	open, known := n.open[e.ID]
	if e.First == known || known && (!open || e.Status == session.Predicted) {
		t.Fatalf("%+v is told out of turn", e)
	}
	if n.open == nil {
		n.open = map[uint64]bool{}
	}
	n.open[e.ID] = e.Status == session.Predicted
	switch {
	case e.Status == session.Predicted:
		n.predicted++
	case e.Status == session.Cancelled:
		n.cancelled++
	case e.First:
		n.unforeseen++
	default:
		n.confirmed++
	}
}

func (n *tally) counts() [4]int { return [4]int{n.predicted, n.confirmed, n.cancelled, n.unforeseen} }

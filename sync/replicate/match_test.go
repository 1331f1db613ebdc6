package replicate

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

const frameTime = time.Second/60 + 1

var (
	steady = simnet.Link{Latency: 50 * time.Millisecond}
	awful  = simnet.Link{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.1, Reorder: 0.2}
)

type match struct {
	testing.TB
	net     *simnet.Network
	w       *field.World
	host    *Session
	config  Config
	clients []*node
	// each runs before every frame.
	each func()
	// ahead is how far the host's clock is from the network's.
	ahead time.Duration
	views views
}

type node struct {
	*Session
	w      *field.World
	link   *simnet.Client
	tap    *tap
	input  field.Input
	frozen bool
	onTick func()
	ahead  time.Duration
}

// A tap lets a test hold back, change or add the messages that reach a client.
type tap struct {
	transport.Transport
	// pass returns false to swallow a datagram of state.
	pass  func(payload []byte) bool
	extra [][]byte
	// mute swallows the client's own datagrams of input.
	mute bool
}

func (t *tap) Poll() (transport.Event, bool) {
	if len(t.extra) > 0 {
		e := transport.Event{Kind: transport.Message, Delivery: transport.Unreliable, Payload: t.extra[0]}
		t.extra = t.extra[1:]
		return e, true
	}
	for {
		e, ok := t.Transport.Poll()
		if !ok || t.pass == nil || len(e.Payload) == 0 || e.Payload[0] != kindState || t.pass(e.Payload) {
			return e, ok
		}
	}
}

func (t *tap) Send(to transport.Peer, d transport.Delivery, payload []byte) error {
	if t.mute && payload[0] == kindInput {
		return nil
	}
	return t.Transport.Send(to, d, payload)
}

func newMatch(t testing.TB, seed uint64, link simnet.Link, c Config) *match {
	return newMatchOf(t, field.Rules{}, seed, link, c)
}

// newMatchOf gives the host other rules than its clients have.
func newMatchOf(t testing.TB, rules field.Systems, seed uint64, link simnet.Link, c Config) *match {
	c.Dedicated, c.MaxPlayers, c.Spectators = true, 4, 2
	if c.Visible != nil && c.VisiblePlace == nil {
		c.VisiblePlace = func(ecs.Seat, detmath.Vec3) bool { return true }
	}
	m := &match{TB: t, net: simnet.New(seed, link), w: field.NewWorld(), config: c}
	var err error
	if m.host, err = Host(field.NewSchedule(m.w, rules), m.net.Host(), c); err != nil {
		t.Fatal(err)
	}
	return m
}

// join returns a client once it shows the world.
func (m *match) join(c Config) *node {
	m.Helper()
	return m.joinIn(field.NewWorld(), c)
}

func (m *match) joinIn(w *field.World, c Config) *node {
	m.Helper()
	p := &node{w: w, link: m.net.Dial()}
	p.tap = &tap{Transport: p.link}
	c.Input = session.Sample(func(ecs.Seat, uint64) field.Input { return p.input })
	c.OnTick = func(uint64, *ecs.Frame) {
		if p.onTick != nil {
			p.onTick()
		}
	}
	var err error
	if p.Session, err = Join(field.NewSchedule(p.w, field.Rules{}), p.tap, c); err != nil {
		m.Fatal(err)
	}
	m.clients = append(m.clients, p)
	for frames := 0; p.State() != session.Running || p.FastForwarding(); frames++ {
		if m.run(1); frames > 600 {
			m.Fatalf("the client is still %v", p.State())
		}
	}
	return p
}

func (m *match) run(frames int) {
	for range frames {
		if m.net.Advance(frameTime); m.each != nil {
			m.each()
		}
		if err := m.host.Update(m.net.Now().Add(m.ahead)); err != nil {
			m.Fatal(err)
		}
		m.noteEyes()
		for _, p := range m.clients {
			if p.frozen {
				continue
			}
			if err := p.Update(m.net.Now().Add(p.ahead)); err != nil {
				m.Fatal(err)
			}
		}
	}
}

func (m *match) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *match) spawn(template ecs.TemplateID, x, y float32) ecs.Entity {
	e := m.w.Spawn(template)
	m.place(e, x, y)
	return e
}

func (m *match) hero(p *node, x, y float32) ecs.Entity {
	e := m.spawn(field.HeroTemplate, x, y)
	m.w.SetPilotSeat(e, uint8(p.peer.Seat))
	return e
}

func (m *match) place(e ecs.Entity, x, y float32) {
	m.w.Core.SetTransformPosition(e, detmath.Vec3{X: x, Y: y})
}

// copyOf returns a client's handle for one of the host's, or none.
func (m *match) copyOf(p *node, e ecs.Entity) ecs.Entity {
	local, _ := p.Entity(m.host.NetworkID(e))
	return local
}

func position(w *field.World, e ecs.Entity) detmath.Vec3 {
	at, _ := w.Core.TransformPosition(e)
	return at
}

func value[T any](v T, _ bool) T { return v }

package lockstep

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

const frameTime = time.Second / 60

// A match is peers on one hub or simnet, and one virtual clock. Peer 0 is the host.
type match struct {
	t   testing.TB
	now time.Time
	hub *transport.Hub
	lag int // updates that a message takes on the hub, each way
	net *simnet.Network
	// terse clients record nothing. Their sessions still compare each tick with the host.
	terse bool
	// step is the time between updates, if it is not frameTime.
	step  time.Duration
	dir   string
	peers []*node
}

// A peer records all that its session does.
type node struct {
	*Session
	world   *arena.World
	link    transport.Transport
	frozen  bool
	err     error
	samples int
	sample  func(ecs.Seat, uint64) arena.Input
	// frames and sums are by tick, and zero before a late join.
	frames []*ecs.Frame
	sums   []uint64
	// updated is called after each update.
	updated func()
	seen    []session.Event
}

func scripted(seat ecs.Seat, tick uint64) arena.Input {
	return arena.Input{Move: float32(seat) + 1, Stamp: uint32(tick)}
}

func newMatch(t testing.TB, c Config, lag int) *match {
	m := &match{t: t, hub: transport.NewHub(), lag: lag}
	return m.fill(m.hub, c)
}

func newNetMatch(t testing.TB, c Config, seed uint64, link simnet.Link) *match {
	m := &match{t: t, net: simnet.New(seed, link)}
	return m.fill(m.net.Host(), c)
}

func (m *match) fill(hostEnd transport.Transport, c Config) *match {
	m.add(Host, hostEnd, c)
	for len(m.peers) < c.Players || c.Dedicated && len(m.peers) == c.Players {
		m.join(c)
	}
	return m
}

func (m *match) join(c Config) *node {
	if m.net != nil {
		return m.add(Join, m.net.Dial(), c)
	}
	return m.add(Join, m.hub.Dial(), c)
}

// until runs up to the update that makes done true.
func (m *match) until(done func() bool) {
	m.t.Helper()
	for i := 0; !done(); i++ {
		if m.run(1); i == 100_000 {
			m.t.Fatalf("the match is stuck at tick %d, after %v", m.peers[0].world.Tick(), m.peers[0].seen)
		}
	}
}

func (m *match) runTo(tick uint64) {
	m.t.Helper()
	m.until(func() bool { return m.peers[0].world.Tick() >= tick })
}

// kill ends a peer's process: its connection says nothing.
func (p *node) kill() {
	p.frozen = true
	p.link.(*simnet.Client).Vanish()
}

type installer = func(*ecs.Schedule, transport.Transport, Config) (*Session, error)

func (m *match) add(install installer, link transport.Transport, c Config, options ...ecs.Option) *node {
	p := &node{world: arena.NewWorld(options...), link: link, sample: scripted}
	c.Input = session.Sample(func(seat ecs.Seat, tick uint64) arena.Input {
		p.samples++
		if m.terse {
			tick = (tick + 5*uint64(seat)) / 24 // a player holds an input for a while
		}
		return p.sample(seat, tick)
	})
	c.OnConfirm = func(tick uint64, frame *ecs.Frame, after *ecs.World) {
		if len(p.sums) == 0 {
			p.frames, p.sums = make([]*ecs.Frame, tick), make([]uint64, tick)
		}
		if tick != uint64(len(p.sums)) {
			m.t.Fatalf("tick %d was confirmed in place of %d", tick, len(p.sums))
		}
		if m.terse && !p.Authority() {
			p.frames, p.sums = append(p.frames, nil), append(p.sums, 0)
			return
		}
		kept := new(ecs.Frame)
		kept.CopyFrom(frame)
		p.frames, p.sums = append(p.frames, kept), append(p.sums, after.Checksum())
	}
	if c.DesyncDir == "" {
		if m.dir == "" {
			m.dir = m.t.TempDir()
		}
		c.DesyncDir = m.dir
	}
	if m.lag > 0 {
		link = &laggy{Transport: link, m: m}
	}
	var err error
	if p.Session, err = install(arena.NewSchedule(p.world, arena.Rules{}), link, c); err != nil {
		m.t.Fatal(err)
	}
	m.peers = append(m.peers, p)
	return p
}

func (m *match) run(updates int) {
	for range updates {
		step := cmp.Or(m.step, frameTime)
		if m.now = m.now.Add(step); m.net != nil {
			m.net.Advance(step)
		}
		for _, p := range m.peers {
			if p.frozen {
				continue
			}
			before := p.samples
			p.err = p.Update(m.now)
			if p.samples > before+1 {
				m.t.Fatalf("one update sampled %d times", p.samples-before)
			}
			if p.seen = slices.AppendSeq(p.seen, p.Events()); p.updated != nil {
				p.updated()
			}
		}
	}
}

// finish runs until the peers have reached EndTick, and checks them against a plain
// offline run of the host's frames.
func (m *match) finish(peers ...*node) {
	m.t.Helper()
	m.until(func() bool {
		return !slices.ContainsFunc(peers, func(p *node) bool { return p.State() != session.Ended })
	})
	if m.run(2*m.lag + 2); m.net != nil {
		m.run(120)
	}
	for i, p := range peers {
		if p.err != nil || p.world.Tick() != m.peers[0].config.EndTick || len(p.events(session.Desynced)) > 0 {
			m.t.Fatalf("peer %d ended at tick %d with %v and events %v", i, p.world.Tick(), p.err, p.seen)
		}
	}
	offline := arena.NewWorld()
	schedule := arena.NewSchedule(offline, arena.Rules{})
	for tick, frame := range m.peers[0].frames {
		if err := schedule.StepFrame(frame); err != nil {
			m.t.Fatal(err)
		}
		sum := offline.Checksum()
		for i, p := range peers {
			if p.frames[tick] != nil && !p.frames[tick].Equal(frame) || p.sums[tick] != 0 && p.sums[tick] != sum {
				m.t.Fatalf("peer %d differs from the offline run at tick %d", i, tick)
			}
		}
	}
	for i, p := range peers {
		if p.world.Checksum() != offline.Checksum() {
			m.t.Fatalf("peer %d ends unlike the offline run", i)
		}
	}
}

func (p *node) events(kinds ...session.EventKind) []session.Event {
	return slices.DeleteFunc(slices.Clone(p.seen), func(e session.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// only returns the one event of a kind.
func (p *node) only(t testing.TB, kind session.EventKind) session.Event {
	t.Helper()
	events := p.events(kind)
	if len(events) != 1 {
		t.Fatalf("want one event %q, got %v", kind, p.seen)
	}
	return events[0]
}

// stamps returns the Stamp of a seat's input by tick, or -1 where it has none.
func (p *node) stamps(seat ecs.Seat) (stamps []int) {
	for _, frame := range p.frames {
		var input arena.Input
		if wire, ok := frame.Input(seat); ok && input.UnmarshalBinary(wire) == nil {
			stamps = append(stamps, int(input.Stamp))
		} else {
			stamps = append(stamps, -1)
		}
	}
	return stamps
}

// said returns the Number and the tick of each Say from a sender.
func (p *node) said(sender ecs.Seat) (numbers, ticks []int) {
	for tick, frame := range p.frames {
		for c := range frame.Commands() {
			var say arena.Say
			if c.Sender == sender && c.ID == say.CommandID() && say.UnmarshalBinary(c.Wire) == nil {
				numbers, ticks = append(numbers, int(say.Number)), append(ticks, tick)
			}
		}
	}
	return numbers, ticks
}

// laggy holds back what a transport receives.
type laggy struct {
	transport.Transport
	m      *match
	held   []transport.Event
	arrive []time.Time
}

func (l *laggy) Poll() (transport.Event, bool) {
	for e, ok := l.Transport.Poll(); ok; e, ok = l.Transport.Poll() {
		e.Payload = slices.Clone(e.Payload)
		l.held, l.arrive = append(l.held, e), append(l.arrive, l.m.now.Add(time.Duration(l.m.lag)*frameTime))
	}
	if len(l.held) == 0 || l.arrive[0].After(l.m.now) {
		return transport.Event{}, false
	}
	e := l.held[0]
	l.held, l.arrive = l.held[1:], l.arrive[1:]
	return e, true
}

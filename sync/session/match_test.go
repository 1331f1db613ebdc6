package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A match is peers of one model on simnet. The first hosts.
type match struct {
	t     *testing.T
	model string
	net   *simnet.Network
	peers []*peer
}

type peer struct {
	session.Session
	world  *buttons.World
	events []session.Event
	// jump is pressed in the next sample, fire is held, and ahead is added to its clock.
	jump, fire bool
	ahead      time.Duration
	// err is that of its last update, which fails the test unless mayFail is set.
	err     error
	mayFail bool
}

func underEveryModel(t *testing.T, test func(*testing.T, *match)) {
	for _, model := range []string{"delay", "rollback", "state"} {
		t.Run(model, func(t *testing.T) { test(t, newMatch(t, model)) })
	}
}

func newMatch(t *testing.T, model string) *match {
	return &match{t: t, model: model, net: simnet.New(1, simnet.Link{Latency: 20 * time.Millisecond})}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// host starts from a save, or from a pad for each of three seats.
func (m *match) host(c session.Config, save []byte) *peer {
	w := buttons.NewWorld()
	for seat := range uint8(3) {
		w.SpawnPlayer(buttons.Player{Pad: buttons.Pad{Seat: seat}})
	}
	if save != nil {
		check(m.t, w.Load(save))
	}
	return m.add(w, c)
}

// join returns once the host has had time to answer.
func (m *match) join(c session.Config) *peer {
	p := m.add(buttons.NewWorld(), c)
	m.run(30)
	return p
}

// attempt is join for a client that may be refused.
func (m *match) attempt(c session.Config) *peer {
	p := m.add(buttons.NewWorld(), c)
	p.mayFail = true
	m.run(30)
	return p
}

func (m *match) add(w *buttons.World, c session.Config) *peer {
	p, schedule := &peer{world: w}, buttons.NewSchedule(w, buttons.Rules{})
	c.Input = session.Sample(func(ecs.Seat, uint64) (input buttons.Input) {
		input.Jump, input.Fire, p.jump = p.jump, p.fire, false
		return input
	})
	locked := lockstep.Config{Config: c, InputDelay: 6}
	if m.model == "rollback" {
		locked.InputDelay, locked.Rollback = 0, 8
	}
	var err error
	switch hosts := len(m.peers) == 0; {
	case m.model == "state" && hosts:
		p.Session, err = replicate.Host(schedule, m.net.Host(), replicate.Config{Config: c})
	case m.model == "state":
		p.Session, err = replicate.Join(schedule, m.net.Dial(), replicate.Config{Config: c})
	case hosts:
		p.Session, err = lockstep.Host(schedule, m.net.Host(), locked)
	default:
		p.Session, err = lockstep.Join(schedule, m.net.Dial(), locked)
	}
	check(m.t, err)
	m.peers = append(m.peers, p)
	return p
}

func (m *match) run(frames int) {
	m.t.Helper()
	for range frames {
		m.net.Advance(time.Second/60 + 1)
		for _, p := range m.peers {
			if p.err = p.Update(m.net.Now().Add(p.ahead)); !p.mayFail {
				check(m.t, p.err)
			}
			p.events = slices.AppendSeq(p.events, p.Events())
		}
	}
}

// end returns the save of the match's last state.
func (m *match) end() []byte {
	check(m.t, m.peers[0].End())
	m.run(60)
	return m.peers[0].world.AppendSnapshot(nil)
}

func (p *peer) seat() ecs.Seat {
	if seat, ok := p.Seat(); ok {
		return seat
	}
	return session.NoSeat
}

func (p *peer) pad(seat ecs.Seat) buttons.Pad {
	for r := range p.world.Pads().Rows() {
		if ecs.Seat(r.PadSeat()) == seat {
			return r.Pad()
		}
	}
	return buttons.Pad{}
}

// told returns its events of some kinds.
func (p *peer) told(kinds ...session.EventKind) []session.Event {
	return slices.DeleteFunc(slices.Clone(p.events), func(e session.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

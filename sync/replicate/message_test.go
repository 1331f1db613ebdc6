package replicate

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// recordBusyMatch returns a match whose connections are closed, and the datagrams that its client got.
func recordBusyMatch(f *testing.F) (m *match, p *node, datagrams [][]byte) {
	m, r := newMatch(f, 1, simnet.Link{}, Config{}), rand.New(rand.NewPCG(1, 2))
	p = m.join(Config{})
	m.host.host.remotes[0].ghosts[0].turn(false, m.w.Tick()+1) // so that the singletons need no earlier datagram
	parent, hero := m.spawn(field.WalkerTemplate, 3, 4), m.hero(p, 1, 2)
	p.tap.pass = func(b []byte) bool { datagrams = append(datagrams, slices.Clone(b)); return true }
	m.each = func() {
		var route field.Route
		route.Name.Set("巡逻")
		route.Stops.Append(field.Stop{Host: hero})
		m.place(hero, float32(m.w.Tick()), 0)
		m.w.AddRack(parent, field.Rack{Heat: r.Float64()})
		if e := m.spawn(field.UnitTemplate, r.Float32(), 0); m.w.Tick()%3 == 0 {
			m.w.AddRoute(e, route)
			m.w.Core.AddParent(e, core.Parent{Entity: parent})
		} else {
			m.w.Despawn(m.w.Score().Leader)
			m.w.Score().Leader = e
		}
	}
	m.run(15)
	if err := errors.Join(m.host.host.core.Net.Close(), p.client.core.Net.Close()); err != nil {
		f.Fatal(err)
	}
	return m, p, datagrams
}

// The fuzzers seal their datagrams, or none would get past the seal.
func received(kind byte, body []byte) gate.Event {
	e := gate.Event{Kind: gate.Message, Payload: append([]byte{max(kind, gate.FirstKind)}, body...)}
	if kind == kindState || kind == kindInput {
		e.Delivery, e.Payload = transport.Unreliable, seal(e.Payload)
	}
	return e
}

// Each run of a fuzzer resets one peer, since a match of its own would take a hundred times as long.

func FuzzClientMessages(f *testing.F) {
	m, p, datagrams := recordBusyMatch(f)
	for _, b := range datagrams {
		f.Add(b[0], unseal(b))
	}
	k := m.host.codec
	k.stream.Write()
	died := &k.pieces[slices.IndexFunc(k.pieces, func(p piece) bool { return p.Record.Name == "field.Died" })]
	k.write(nil, nil, state{died.header, 1, 2})
	f.Add(byte(kindEvents), append([]byte{1, 0, 1}, k.stream.Bytes()...))
	for kind := range byte(8) {
		f.Add(kindState+kind, []byte{1, 1, 1, 1, 1})
	}
	c, empty := p.client, field.NewWorld()
	old := *c
	samples := func() (n int) {
		for r := range c.mirror.replicas.all {
			n += len(r.samples)
		}
		return n
	}
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		p.w.CopyFrom(empty)
		*c = *newClient(old.session)
		c.core, c.normalInterval, c.interval, c.inputs = old.core, old.interval, old.interval, old.inputs
		c.peer.State = session.Running
		*c.stats, c.prediction.history, c.prediction.systems = session.Stats{}, old.prediction.history, old.prediction.systems
		for _, b := range datagrams[:3] {
			c.takeState(unseal(b))
		}
		before, arrived := samples(), c.arrived
		if c.stats.Damaged+c.stats.Late > 0 || before == 0 {
			t.Fatal("the baselines were not taken")
		}
		_ = c.Handle(received(kind, body))
		if c.stats.Damaged+c.stats.Late > 0 && (samples() != before || c.arrived != arrived) {
			t.Fatal("a dropped datagram left a trace")
		}
		for range 4 {
			c.advance(4.5)
			c.present()
		}
		if err := p.w.Dynamic().Verify(); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzHostMessages(f *testing.F) {
	input := field.Input{Fire: true}.AppendBlit(nil)
	f.Add(byte(kindInput), slices.Concat([]byte{2, 0, 0, 0, 1, 20, 3, 128, byte(len(input))}, input, []byte{2, 4}))
	f.Add(byte(kindState), []byte{1, 1, 0, 0})
	m, _, _ := recordBusyMatch(f)
	h, saved, r := m.host.host, field.NewWorld(), m.host.host.remotes[0]
	saved.CopyFrom(m.w)
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		m.w.CopyFrom(saved)
		*r = *newRemote(r.Guest, h.config.BytesPerSecond)
		r.heardStamp = h.stamp
		for i := range 4 {
			if i == 2 {
				_ = h.Handle(r.Guest, received(kind, body))
			}
			h.step()
			h.broadcast()
		}
		if h.peer.Err != nil || m.w.Tick() != saved.Tick()+4 {
			t.Fatal("the host stopped:", h.peer.Err)
		}
	})
}

package replicate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// busyMatch is the same each time, so that its next datagrams fit a fresh copy.
func busyMatch(t testing.TB) (*match, *peer) {
	m, r := newMatch(t, 1, simnet.Link{}, Config{}), rand.New(rand.NewPCG(1, 2))
	p := m.join(Config{})
	m.each = func() {
		for range 12 {
			m.meddle(r)
		}
		m.w.EmitDied(field.Died{})
	}
	m.run(12)
	return m, p
}

// The fuzzers seal their datagrams, or none would get past the seal.
func received(kind byte, body []byte) session.Event {
	e := session.Event{Kind: session.Message, Payload: append([]byte{max(kind, session.FirstKind)}, body...)}
	if kind == kindState || kind == kindInput {
		e.Delivery, e.Payload = transport.Unreliable, seal(e.Payload)
	}
	return e
}

func FuzzClientMessages(f *testing.F) {
	m, p := busyMatch(f)
	p.tap.pass = func(b []byte) bool { f.Add(b[0], slices.Clone(unseal(b))); return false }
	m.run(9)
	c := m.host.codec
	c.stream.Write()
	died := &c.pieces[slices.IndexFunc(c.pieces, func(p piece) bool { return p.Record.Name == "field.Died" })]
	c.write(nil, nil, state{died.header, 1, 2})
	f.Add(byte(kindEvents), append([]byte{1, 1}, c.stream.Bytes()...))
	for kind := range byte(8) {
		f.Add(kindState+kind, []byte{1, 1, 1, 1, 1})
	}
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		m, p := busyMatch(t)
		replicas, arrived := len(p.client.replicas), p.client.arrived
		p.client.handle(received(kind, body))
		if p.stats.Damaged+p.stats.Late > 0 && (len(p.client.replicas) != replicas || p.client.arrived != arrived) {
			t.Fatal("a dropped datagram left a trace")
		}
		for range 20 {
			m.net.Advance(frameTime)
			_ = p.Update(m.net.Now()) // a malformed message ends the session
		}
		if err := p.w.Dynamic().Verify(); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzHostMessages(f *testing.F) {
	input := field.Input{Fire: true}.AppendBlit(nil)
	f.Add(byte(kindInput), slices.Concat([]byte{4, 0, 20, byte(len(input))}, input, []byte{0, 0}))
	var order field.Order
	order.Stops.Append(field.Stop{})
	f.Add(byte(kindCommand), order.AppendBlit(message(nil, 0, uint64(order.CommandID()))[1:]))
	f.Add(byte(kindState), []byte{1, 1, 0, 0})
	f.Fuzz(func(t *testing.T, kind byte, body []byte) {
		m, p := busyMatch(t)
		e := received(kind, body)
		e.Peer, p.frozen = p.link.Peer(), true
		m.host.host.handle(e)
		tick := m.w.Tick()
		if m.run(9); m.w.Tick() != tick+9 {
			t.Fatal("the host stopped")
		}
	})
}

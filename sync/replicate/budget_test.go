package replicate

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// newCrowdedMatch has more to send than the budget of 64 KiB a second allows.
func newCrowdedMatch(t *testing.T, link simnet.Link) (*match, *node) {
	m, r := newMatch(t, 1, link, Config{BytesPerSecond: 64 << 10}), rand.New(rand.NewPCG(1, 2))
	var changes [250]func()
	for i := range changes {
		e := m.spawn(field.WalkerTemplate, 0, 0)
		changes[i] = func() { m.w.AddRack(e, field.Rack{Heat: r.Float64()}); m.place(e, r.Float32()*4000, r.Float32()*4000) }
	}
	m.each = func() {
		for i := m.w.Tick() % 3; i < uint64(len(changes)); i += 3 {
			changes[i]()
		}
	}
	return m, m.join(Config{})
}

// measure returns the bytes of state that arrive in a second, those that are sent, and the greatest age of the newest update.
func (m *match) measure(p *node, seconds int) (arrived, sent int, age time.Duration) {
	p.tap.pass = func(b []byte) bool { arrived += len(b); return true }
	before := m.host.Stats().BytesSent
	for range 60 * seconds {
		m.run(1)
		age = max(age, time.Duration(m.host.host.stamp-p.client.newestStamp)*frameTime)
	}
	return arrived / seconds, int(m.host.Stats().BytesSent-before) / seconds, age
}

func TestAThinLinkShowsLessAndNotThePast(t *testing.T) {
	for name, link := range map[string]simnet.Link{
		"datagrams":          {Bandwidth: 32_000},
		"a shallow buffer":   {Bandwidth: 32_000, Queue: 20 * time.Millisecond},
		"a deep buffer":      {Bandwidth: 32_000, Queue: 10 * time.Second},
		"lossy datagrams":    {Bandwidth: 32_000, Loss: 0.05, Jitter: 10 * time.Millisecond},
		"a stream":           {Bandwidth: 32_000, Stream: true},
		"a very thin stream": {Bandwidth: 8000, Stream: true},
	} {
		link.Latency = steady.Latency
		m, p := newCrowdedMatch(t, link)
		m.run(240)
		arrived, sent, age := m.measure(p, 8)
		t.Logf("%s: %d of %d bytes a second arrive, at most %v old", name, arrived, sent, age)
		if arrived < link.Bandwidth/2 || sent > link.Bandwidth*5/4 || age > time.Second/2 {
			t.Errorf("%s: the budget does not fit", name)
		}
		m.net.SetLink(simnet.Link{Latency: link.Latency, Stream: link.Stream})
		if m.run(240); m.host.Stats().Budget != 64<<10 {
			t.Errorf("%s: 4 seconds after the link recovered the budget is %d", name, m.host.Stats().Budget)
		}
	}
}

func TestLossJitterAndALongerPathLeaveTheBudgetWhole(t *testing.T) {
	for name, link := range map[string]simnet.Link{
		"awful": awful, "40% loss": {Latency: steady.Latency, Loss: 0.4}, "a longer path": {Latency: 250 * time.Millisecond},
	} {
		m, p := newCrowdedMatch(t, steady)
		m.run(60)
		m.net.SetLink(link)
		m.run(420)
		_, sent, _ := m.measure(p, 6)
		if t.Logf("%s: %d bytes a second", name, sent); sent < 56<<10 {
			t.Errorf("%s: the budget has collapsed", name)
		}
	}
}

func TestEventsCountAgainstAThinLink(t *testing.T) {
	m, p := newCrowdedMatch(t, simnet.Link{Latency: steady.Latency, Bandwidth: 32_000, Stream: true})
	move := m.each
	m.each = func() {
		move()
		m.booms(25)
	}
	m.run(240)
	arrived, sent, age := m.measure(p, 8)
	if t.Log(arrived, sent, age); arrived < 4000 || sent-arrived < 16_000 || age > time.Second/2 {
		t.Errorf("%d of %d bytes a second are state, which is up to %v old", arrived, sent, age)
	}
}

func (m *match) booms(n int) {
	for i := range n {
		var boom field.Boom
		boom.At.X, boom.At.Y, boom.At.Z = float32(i)+0.1, float32(m.w.Tick())+0.1, 0.1
		m.w.EmitBoom(boom)
	}
}

func TestAnOutageFullOfEventsKeepsTheSeat(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	p.link.Partition()
	p.frozen = true
	for frame := 0; len(m.host.host.remotes) > 0; frame++ {
		m.booms(2000)
		if m.run(1); frame > 500 {
			t.Fatal("the host still queues events")
		}
	}
	p.link.Heal()
	var err error
	for frame := 0; err == nil && frame < 3600; frame++ {
		m.run(1)
		err = p.Update(m.net.Now())
	}
	if !errors.Is(err, session.ErrLost) {
		t.Fatalf("the client has %v", err)
	}
	back := m.joinIn(p.w, Config{Config: session.Config{Token: p.Token()}})
	if m.run(30); back.peer.Seat != p.peer.Seat || m.w.Sync.Seats().Absent != 0 {
		t.Errorf("it came back to %v, and the seats are %v", back.peer.Seat, *m.w.Sync.Seats())
	}
}

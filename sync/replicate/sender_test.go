package replicate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

// stroll moves every walker for a tick. steer sets its speed and its turning, in radians a second.
func (m *match) stroll(steer func(*field.Body)) {
	for r := range m.w.Walkers().Rows() {
		b, at := r.Body(), r.TransformPosition()
		steer(&b)
		b.Yaw += b.Turn / 60
		r.SetBody(b)
		r.SetTransformPosition(at.Add(detmath.Vec3{X: detmath.Cos(b.Yaw), Y: detmath.Sin(b.Yaw)}.Scale(b.Speed / 60)))
	}
}

func (m *match) crowd(n int, r *rand.Rand) {
	for range n {
		e := m.spawn(field.WalkerTemplate, r.Float32()*1000-500, r.Float32()*1000-500)
		m.w.SetBody(e, field.Body{Yaw: r.Float32() * 7, Speed: 10, Turn: (r.Float32()*2 - 1) * math.Pi})
	}
}

// bytesPerUpdate counts all that the host sends, and 60 bytes a packet for IP, UDP and QUIC.
func (m *match) bytesPerUpdate(p *node) float64 {
	m.run(90)
	_, before := p.link.Traffic()
	m.run(180)
	_, after := p.link.Traffic()
	return float64(after.Bytes-before.Bytes+60*(after.Packets-before.Packets)) / 60
}

func TestAMovingEntityCostsAtMostFiveBytesAndAnIdleOneNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	m := newMatch(t, 1, steady, Config{BytesPerSecond: 1 << 20})
	p := m.join(Config{})
	empty := m.bytesPerUpdate(p)
	m.crowd(1000, r)
	for _, c := range []struct {
		name  string
		steer func(*field.Body)
	}{
		{"all at 10 m/s, turning steadily at up to 180°/s", func(*field.Body) {}},
		{"up to 10 m/s and 180°/s, chosen anew about once a second", func(b *field.Body) {
			if r.IntN(60) == 0 {
				b.Speed, b.Turn = 10*r.Float32(), (r.Float32()*2-1)*math.Pi
			}
		}},
		{"all at 10 m/s, with a new turn of up to 720°/s on every tick", func(b *field.Body) { b.Speed, b.Turn = 10, (r.Float32()*2-1)*4*math.Pi }},
	} {
		m.each = func() { m.stroll(c.steer) }
		cost := m.bytesPerUpdate(p) / 1000
		if t.Logf("%s: %.2f bytes", c.name, cost); cost > 5 {
			t.Errorf("%s: an entity costs %.2f bytes an update", c.name, cost)
		}
	}
	if m.each = nil; m.host.Stats().Deferred > 0 {
		t.Error("the budget held entities back")
	}
	// The counters in a header are each a byte longer by now.
	if idle := m.bytesPerUpdate(p); idle > empty+3 {
		t.Errorf("an update takes %.1f bytes with 1,000 idle entities, and %.1f with none", idle, empty)
	} else {
		t.Logf("an update takes %.1f bytes with 1,000 idle entities, and %.1f with none", idle, empty)
	}
	m.agree(p)
}

func TestASpawnSendsOnlyWhatDiffersFromItsTemplate(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	size := 0
	p.tap.pass = func(b []byte) bool { size = max(size, len(b)); return true }
	m.w.SpawnBatch(field.VeteranTemplate, 100)
	m.run(30)
	if m.agree(p); size > 250 {
		t.Errorf("100 spawns take %d bytes", size)
	}
}

func TestTheBudgetHoldsAndNothingStarves(t *testing.T) {
	const budget = 4000
	var favorite ecs.Entity
	m := newMatch(t, 1, steady, Config{BytesPerSecond: budget, Priority: func(_ ecs.Seat, e ecs.Entity) float32 {
		if e == favorite {
			return 50
		}
		return 1
	}})
	p := m.join(Config{})
	m.crowd(300, rand.New(rand.NewPCG(1, 2)))
	all := slices.Collect(m.w.Entities(nil))
	favorite, m.each = all[150], func() { m.stroll(func(*field.Body) {}) }
	m.run(240)
	sent := 0
	p.tap.pass = func(b []byte) bool { sent += len(b); return true }
	for range 300 {
		m.run(1)
		for _, e := range all {
			if wait := m.w.Tick() - p.client.replica(m.host.NetworkID(e)).newest().stamp; wait > 90 || e == favorite && wait > 9 {
				t.Fatalf("entity %v has had no update for %d ticks", e, wait)
			}
		}
	}
	if sent > 5*budget*102/100 || sent < 5*budget*3/4 || m.host.Stats().Deferred == 0 {
		t.Errorf("5 seconds took %d bytes of a budget of %d a second", sent, budget)
	}
}

func TestSteadyTicksDoNotAllocate(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 40})
	p := m.join(Config{})
	hero := m.hero(p, 0, 0)
	var shots [16]ecs.Entity
	m.each = func() {
		tick := m.w.Tick()
		p.input.Move.X = float32(tick/30%2)*2 - 1
		for i, e := range shots {
			m.place(e, float32((tick+uint64(4*i))%64), 0)
		}
		if tick%4 == 0 {
			m.w.EmitDied(field.Died{Who: shots[tick/4%16], By: hero})
			m.w.Despawn(shots[tick/4%16])
			shots[tick/4%16] = m.spawn(field.WalkerTemplate, 0, 0)
			if err := session.Send(p.Session, field.Order{}); err != nil {
				t.Fatal(err)
			}
		}
	}
	m.run(6000)
	if n := alloctest.Steady(func() { m.run(1000) }); n != 0 {
		t.Errorf("1,000 ticks make %v allocations", n)
	}
}

func TestValuesOutsideTheirRangeAreClampedAndCounted(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e := m.spawn(field.HeroTemplate, 1e9, float32(math.NaN()))
	m.w.SetHealth(e, field.Health{Current: -99, Mood: 200})
	m.w.SetBodyYaw(e, float32(math.Inf(1)))
	m.w.SetPurseDebt(e, math.NaN())
	m.w.SetPilotSeat(e, 0)
	m.w.Core.SetTransformRotation(e, detmath.Quat{})
	if m.run(3); m.host.Stats().Clamped != 6 {
		t.Errorf("one update counted %d values, want 6", m.host.Stats().Clamped)
	}
	m.run(30)
	local := m.copyOf(p, e)
	if position(p.w, local) != (detmath.Vec3{X: 4096}) || value(p.w.Health(local)) != (field.Health{Current: -10}) || value(p.w.PurseDebt(local)) != 0 ||
		value(p.w.BodyYaw(local)) != 0 || value(p.w.Core.TransformRotation(local)) != detmath.QuatIdentity() {
		t.Error(m.describe(p.w, local, nil))
	}
}

func TestNetcode5ALongLagAndALongIdleWrapNoCounter(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e := m.spawn(field.UnitTemplate, 1, 1)
	for _, lag := range []int{130, 260, 600} {
		m.each, p.frozen = func() { m.place(e, float32(m.w.Tick())/8, 0) }, true
		m.run(lag)
		m.each, p.frozen = nil, false
		m.run(90)
		m.agree(p)
	}
	m.run(70_000)
	m.w.SetHealthCurrent(e, 5)
	m.run(15)
	m.agree(p)
}

func TestNetcode6ASilentSpectatorCostsBoundedMemoryAndPlayersGoOn(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	player, spectator := m.join(Config{}), m.join(Config{Config: session.Config{Spectate: true}})
	m.crowd(20, rand.New(rand.NewPCG(1, 2)))
	m.each = func() { m.stroll(func(*field.Body) {}) }
	m.run(30)
	spectator.tap.mute = true
	m.run(3000)
	if r := m.host.host.remotes[1]; r.flights.Len() > 20*horizonSeconds+2 || r.words.Len() > 0 || r.words.Cap() > 50_000 {
		t.Errorf("the host keeps %d datagrams and room for %d words", r.flights.Len(), r.words.Cap())
	}
	m.each = nil
	m.run(30)
	m.agree(player)
	spectator.tap.mute = false
	m.run(60)
	m.agree(spectator)
}

func TestNetcode6AFloodOfCommandsThrottlesOnlyItsSender(t *testing.T) {
	ran := map[ecs.Seat]int{}
	m := newMatch(t, 1, steady, Config{Config: session.Config{OnTick: func(_ uint64, f *ecs.Frame) {
		if f.CommandCount() > 2048/32+1 {
			t.Errorf("a frame has %d commands", f.CommandCount())
		}
		for c := range f.Commands() {
			ran[c.Sender]++
		}
	}}})
	flooder, quiet := m.join(Config{}), m.join(Config{})
	accepted := 0
	for range 60 {
		for session.Send(flooder.Session, field.Order{}) == nil {
			accepted++
		}
		if err := session.Send(quiet.Session, field.Order{}); err != nil {
			t.Fatal(err)
		}
		m.run(1)
	}
	if m.run(5); ran[quiet.peer.Seat] != 60 {
		t.Errorf("%d of the other player's 60 commands have run", ran[quiet.peer.Seat])
	}
	if m.run(60); ran[flooder.peer.Seat] != accepted {
		t.Errorf("%d of %d accepted commands have run", ran[flooder.peer.Seat], accepted)
	}
}

func TestNetcode10DeltasUseOnlyBaselinesThatTheClientKept(t *testing.T) {
	for name, order := range map[string][]int{"7 skipped": {3}, "7 then 10": {0, 3}, "10 then 7": {3, 0}, "twice": {3, 0, 3, 0, 1}} {
		m := newMatch(t, 1, steady, Config{})
		p := m.join(Config{})
		m.crowd(5, rand.New(rand.NewPCG(1, 2)))
		m.each = func() { m.stroll(func(*field.Body) {}) }
		m.run(18)
		var held [][]byte
		p.tap.pass = func(b []byte) bool { held = append(held, slices.Clone(b)); return false }
		for len(held) < 4 {
			m.run(1)
		}
		p.tap.pass = nil
		for _, i := range order {
			p.tap.extra = append(p.tap.extra, held[i])
		}
		m.run(30)
		m.each = nil
		m.run(30)
		if m.agree(p); p.Stats().Late != 0 {
			t.Errorf("%s: %d datagrams lacked their baseline", name, p.Stats().Late)
		}
	}
}

func TestMarksReachIntoArraysAndStructs(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	owner, other := m.join(Config{}), m.join(Config{})
	e := m.hero(owner, 0, 0)
	m.w.AddRack(e, field.Rack{})
	m.run(30)
	pose := field.Stop{At: detmath.Vec2{X: 1.3, Y: 1.3}, Host: e}
	m.w.SetRack(e, field.Rack{Ammo: [2]int16{-9, 4}, Spare: [2]field.Stop{pose}, Pose: pose, Heat: 0.1, Lit: true})
	m.run(60)
	for p, y := range map[*node]float32{owner: 1.3, other: 0} {
		want := field.Rack{Ammo: [2]int16{-5, 4}, Pose: field.Stop{At: detmath.Vec2{X: 1.5, Y: y}}, Heat: 0.1, Lit: true}
		if got := value(p.w.Rack(m.copyOf(p, e))); got != want {
			t.Errorf("%v has %v, want %v", p.peer.Seat, got, want)
		}
	}
}

func TestTheLastUpdateHasTheSingletonsHoweverShortTheBudget(t *testing.T) {
	for wait := range 6 {
		m := newMatch(t, 1, steady, Config{BytesPerSecond: 2000})
		p := m.join(Config{})
		for range 3000 {
			m.w.SpawnWalker(field.DefaultWalker())
		}
		m.run(30 + wait)
		m.w.Score().Points = 7
		if err := m.host.End(); err != nil {
			t.Fatal(err)
		}
		if m.run(30); p.State() != session.Ended || p.w.Score().Points != 7 || p.w.Len() == m.w.Len() {
			t.Errorf("the client is %v with %d points and %d entities", p.State(), p.w.Score().Points, p.w.Len())
		}
	}
}

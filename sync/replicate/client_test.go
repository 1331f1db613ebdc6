package replicate

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestMotionIsInterpolatedBetweenUpdates(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e, up := m.spawn(field.WalkerTemplate, 0, 0), detmath.Vec3{Z: 1}
	m.run(120)
	local, ticks := m.copyOf(p, e), float32(0)
	m.each = func() {
		ticks++
		m.place(e, ticks/8, 0)
		m.w.SetBodyYaw(e, ticks/8)
		q := detmath.QuatAxisAngle(up, ticks/8)
		if q.W < 0 { // the same rotation, which must not be reached the long way
			q = detmath.Quat{Z: -q.Z, W: -q.W}
		}
		m.w.Core.SetTransformRotation(e, q)
	}
	m.run(20)
	for range 200 {
		before := position(p.w, local).X
		m.run(1)
		x := position(p.w, local).X
		yaw := math.Remainder(float64(value(p.w.BodyYaw(local))-x), 2*math.Pi)
		facing := value(p.w.Core.TransformRotation(local)).Dot(detmath.QuatAxisAngle(up, x))
		if math.Abs(float64(x-before)-0.125) > 0.015 || math.Abs(yaw) > 0.015 || math.Abs(float64(facing)) < 0.9999 {
			t.Fatalf("x went from %v to %v, yaw is off by %v, and the rotations' dot is %v", before, x, yaw, facing)
		}
	}
	m.each = nil
	for range 60 {
		if m.run(1); position(p.w, local).X > ticks/8 {
			t.Fatalf("it stopped at %v, and was shown at %v", ticks/8, position(p.w, local).X)
		}
	}
}

func TestExtrapolationIsBoundedAndTeleportsJump(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e := m.spawn(field.WalkerTemplate, 0, 0)
	m.run(30)
	local := m.copyOf(p, e)
	m.place(e, 100, 0)
	for range 30 {
		if m.run(1); position(p.w, local).X != 0 && position(p.w, local).X != 100 {
			t.Fatalf("a teleport was shown at %v", position(p.w, local).X)
		}
	}
	m.each = func() { m.place(e, position(m.w, e).X+0.125, 0) }
	m.run(60)
	p.tap.pass = func([]byte) bool { return false }
	last := float32(p.client.replica(m.host.NetworkID(e)).newest().state[1])/512 - 4096
	if m.run(60); position(p.w, local).X != last+6*0.125 {
		t.Errorf("last sent at %v, it is shown at %v; want 100 ms further", last, position(p.w, local).X)
	}
}

func TestOwnEntitiesArePredictedAndCorrected(t *testing.T) {
	m := newMatch(t, 1, simnet.Link{Latency: 100 * time.Millisecond}, Config{})
	p, other := m.join(Config{}), m.join(Config{})
	hero := m.hero(p, 0, 0)
	m.hero(other, 5, 5)
	m.run(60)
	local := m.copyOf(p, hero)
	p.input.Move.X = 1
	for i := range 60 {
		if m.run(1); math.Abs(float64(position(p.w, local).X)-(float64(i)+0.5)/8) > 0.01 {
			t.Fatalf("after %d inputs it is at %v", i+1, position(p.w, local).X)
		}
	}
	if n := p.Stats().Predicted; n < 12 || n > 18 || position(m.w, hero).X > 7 {
		t.Errorf("%d ticks are predicted, and the host is at %v", n, position(m.w, hero))
	}
	m.place(hero, position(m.w, hero).X, 3) // a push that the client could not foresee
	m.run(12)
	if at := position(p.w, local); at.Y <= 0 || at.Y >= 3 || math.Abs(float64(at.X)-71.5/8) > 0.01 {
		t.Errorf("after the correction it is at %v", at)
	}
	p.input = field.Input{}
	m.run(60)
	m.agree(p, other)
}

func TestPredictionLeavesNoSideEffect(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	m.hero(p, 0, 0)
	m.run(30)
	bells := 0
	p.onTick, p.input.Fire = func() { bells += len(p.w.BellEvents()) }, true
	if m.run(3); p.w.Len() != 1 || bells != 0 {
		t.Errorf("prediction left %d entities and %d events", p.w.Len(), bells)
	}
	p.input.Fire = false
	if m.run(60); bells != 3 || p.w.Heard().Shots != 0 || m.w.Heard().Shots != 3 {
		t.Errorf("3 shots gave %d events, %v and %v", bells, p.w.Heard(), m.w.Heard())
	}
	m.agree(p)
}

func TestReferencesFollowTheirTargetIntoViewAndOut(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10})
	p := m.join(Config{})
	m.hero(p, 0, 0)
	parent, child := m.spawn(field.UnitTemplate, 50, 0), m.spawn(field.UnitTemplate, 1, 0)
	m.w.Core.AddParent(child, core.Parent{Entity: parent})
	m.run(30)
	local := m.copyOf(p, child)
	for _, x := range []float32{50, 2, 50, 2} {
		m.place(parent, x, 0)
		m.run(30)
		onWire := p.client.replica(m.host.NetworkID(child)).newest().state[9] != 0
		if m.agree(p); m.copyOf(p, child) != local || onWire != (x < 10) {
			t.Fatalf("with its parent at %v, the child is %v, and the ID was sent: %t", x, m.copyOf(p, child), onWire)
		}
	}
}

func TestEventsReachOnlyTheirAudienceOnce(t *testing.T) {
	m := newMatch(t, 1, awful, Config{ViewRadius: 10})
	a, b, far := m.join(Config{}), m.join(Config{}), m.join(Config{})
	hero, sniper, victim := m.hero(a, 0, 0), m.hero(far, 100, 0), m.spawn(field.UnitTemplate, 2, 0)
	m.hero(b, 1, 0)
	m.run(120)
	got, want := map[*node]string{}, map[*node]string{}
	for _, p := range m.clients {
		p.onTick = func() {
			if events := fmt.Sprint(p.w.DiedEvents(), p.w.PaidEvents(), p.w.BoomEvents()); events != "[] [] []" {
				got[p] += events
			}
		}
	}
	want[a] = fmt.Sprintf("[{%v none}] [{%v 7}] []", m.copyOf(a, victim), m.copyOf(a, hero))
	want[b], want[far] = fmt.Sprintf("[{%v none}] [] []", m.copyOf(b, victim)), "[] [] [{{95 0 0}}]"
	m.w.EmitDied(field.Died{Who: victim, By: sniper})
	m.w.EmitPaid(field.Paid{Who: hero, Coins: 7})
	m.w.EmitBoom(field.Boom{At: detmath.Vec3{X: 95}})
	m.w.Despawn(victim)
	m.spawn(field.UnitTemplate, 2, 0) // in the victim's slot
	m.run(180)
	for _, p := range m.clients {
		if got[p] != want[p] {
			t.Errorf("%v got %s, want %s", p.peer.Seat, got[p], want[p])
		}
	}
}

func TestInputsAndCommandsNameOnlyWhatTheirSenderSees(t *testing.T) {
	m := newMatch(t, 1, steady, Config{Config: session.Config{Approve: func(c ecs.FrameCommand) error {
		if len(c.Wire) == 2 {
			return errors.New("no stops")
		}
		return nil
	}}, ViewRadius: 10})
	p := m.join(Config{})
	m.spawn(field.UnitTemplate, 60, 0) // so that the two ends' handles differ
	hidden, target := m.spawn(field.UnitTemplate, 50, 0), m.spawn(field.UnitTemplate, 1, 0)
	m.hero(p, 0, 0)
	m.run(30)
	var order field.Order
	order.Stops.Append(field.Stop{})
	order.Stops.Append(field.Stop{Host: m.copyOf(p, target)})
	p.input.Point = m.copyOf(p, target)
	if err := errors.Join(session.Send(p.Session, order), p.SendCommand(field.Order{})); err != nil {
		t.Fatal(err)
	}
	if m.run(20); *m.w.Heard() != (field.Heard{Pointed: target, Ordered: target, Orders: 1}) || p.input.Point == target {
		t.Errorf("for %v, which the client calls %v, the host heard %v", target, p.input.Point, *m.w.Heard())
	}
	if events := slices.Collect(p.Events()); !strings.HasSuffix(events[len(events)-1].String(), "a command was rejected: field.Order: no stops") {
		t.Error(events)
	}
	order.Stops.Set(1, field.Stop{Host: ecs.EntityFromBits(uint64(m.host.NetworkID(hidden)))})
	p.client.core.Tell(peer.Encode(new([]byte), peer.KindCommand, messages.Command{Command: uint32(order.CommandID())}, order.AppendBlit(nil)))
	if m.run(20); m.w.Heard().Orders != 2 || !m.w.Heard().Ordered.IsZero() {
		t.Errorf("for a guessed ID the host heard %v", *m.w.Heard())
	}
}

func TestAPlayerReconnectsIntoItsOldWorld(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p, witness := m.join(Config{}), m.join(Config{})
	hero, doomed := m.hero(p, 0, 0), m.spawn(field.UnitTemplate, 1, 0)
	m.run(30)
	p.link.Vanish()
	p.frozen = true
	m.w.Despawn(doomed)
	m.w.SetPurseCoins(hero, 9)
	if m.run(700); witness.w.Sync.Seats().Absent != 1 {
		t.Errorf("the seats are %v", *witness.w.Sync.Seats())
	}
	back := m.joinIn(p.w, Config{Config: session.Config{Token: p.Token()}})
	m.run(30)
	m.agree(back, witness)
	back.frozen = true
	if err := m.host.Kick(0, "bye"); err != nil {
		t.Fatal(err)
	}
	m.run(30)
	var kinds []session.EventKind
	for e := range witness.Events() {
		kinds = append(kinds, e.Kind)
	}
	if err := back.Update(m.net.Now()); !errors.Is(err, session.ErrDisconnected) || *witness.w.Sync.Seats() != *m.w.Sync.Seats() ||
		!slices.Equal(kinds, []session.EventKind{session.Started, session.Joined, session.TimedOut, session.Returned, session.Left}) {
		t.Error(err, kinds, witness.w.Sync.Seats())
	}
}

func TestClientsFollowAHostThatRestoresItsWorld(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	m.spawn(field.UnitTemplate, 1, 0)
	m.spawn(field.VeteranTemplate, 2, 0)
	snapshot := m.w.AppendSnapshot(nil)
	m.spawn(field.WalkerTemplate, 3, 0)
	m.run(60)
	if err := m.w.Restore(snapshot); err != nil {
		t.Fatal(err)
	}
	m.run(30)
	m.agree(p)
}

func TestAHostPlaysAlone(t *testing.T) {
	w := field.NewWorld()
	hero := w.Spawn(field.HeroTemplate)
	s, err := Host(field.NewSchedule(w, field.Rules{}), transport.NewSolo(), Config{
		Config: session.Config{
			Input: session.Sample(func(ecs.Seat, uint64) field.Input { return field.Input{Move: detmath.Vec2{X: 1}} }),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	previous := field.Bind(s.Previous())
	for i := range 8 {
		err = errors.Join(err, session.Send(s, field.Order{}), s.Update(time.Unix(0, 0).Add(time.Duration(i)*frameTime)))
	}
	if e, _ := s.Entity(s.NetworkID(hero)); err != nil || e != hero || position(w, hero).X != 1 || position(previous, hero).X != 0.875 || w.Heard().Orders != 8 {
		t.Error(err, e, position(w, hero), w.Heard())
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	for want, c := range map[string]Config{
		"Config.Input is nil": {}, "negative": {Config: session.Config{Dedicated: true}, ViewRadius: -1}, "1 to MaxPlayers": {Config: session.Config{Dedicated: true, Players: 3, MaxPlayers: 2}},
		"64 for each update":            {Config: session.Config{Dedicated: true}, BytesPerSecond: 100},
		"field.Boom happens at a place": {Config: session.Config{Dedicated: true}, Visible: func(ecs.Seat, ecs.Entity) bool { return true }},
	} {
		if _, err := Host(field.NewSchedule(field.NewWorld(), field.Rules{}), transport.NewSolo(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestADamagedDatagramIsDroppedWhole(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	r, damaged := rand.New(rand.NewPCG(1, 2)), uint64(0)
	m.crowd(20, r)
	p.tap.pass = func(b []byte) bool {
		if damaged++; damaged%2 == 0 {
			b[1+r.IntN(len(b)-1)] ^= 1 << r.IntN(8)
			return true
		}
		p.tap.extra = append(p.tap.extra, seal(slices.Clone(b[:len(b)-5]))) // cut short, under a good seal
		return false
	}
	m.run(59)
	p.tap.pass = nil
	if m.run(1); p.w.Len() != 0 || p.Stats().Damaged != damaged {
		t.Errorf("%d damaged datagrams left %d entities, and a count of %d", damaged, p.w.Len(), p.Stats().Damaged)
	}
	p.stats.Damaged = 0
	m.run(60)
	m.agree(p)
}

func TestAReusedWorldKeepsNoSingletonOfItsLastSession(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	*m.w.Turn() = field.Turn{Seat: 0, Card: 7}
	m.run(30)
	p.link.Vanish()
	p.frozen = true
	*m.w.Turn() = field.Turn{Seat: 1, Card: 8}
	back := m.joinIn(p.w, Config{Config: session.Config{Token: p.Token()}})
	m.run(30)
	m.agree(back)
}

func TestARestoredEntityArrivesAsTheTemplateThatItNames(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	crate, chest := m.spawn(field.CrateTemplate, 0, 0), m.spawn(field.ChestTemplate, 0, 0)
	m.w.SetSkinColor(crate, 9) // so that each is as like the other's template as its own
	m.w.SetSkinColor(chest, 0)
	if err := m.w.Restore(m.w.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	p := m.join(Config{})
	m.run(30)
	for e, want := range map[ecs.Entity]ecs.TemplateID{crate: field.CrateTemplate, chest: field.ChestTemplate} {
		if got := value(p.w.KindTemplate(m.copyOf(p, e))); got != want {
			t.Errorf("%v arrived as %v, want %v", e, got, want)
		}
	}
}

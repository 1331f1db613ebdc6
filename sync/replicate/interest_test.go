package replicate

import (
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestPositionsThatAreNotFiniteHideNothingElse(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10})
	p := m.join(Config{})
	m.hero(p, 0, 0)
	for _, x := range []float64{1, math.NaN(), math.Inf(1), -1e38, 2} {
		m.spawn(field.UnitTemplate, float32(x), 0)
	}
	if m.run(120); p.w.Len() != 3 {
		t.Errorf("the client has %d entities, want 3", p.w.Len())
	}
}

func TestHooksMayAskForNetworkIDs(t *testing.T) {
	var m *match
	var hero ecs.Entity
	m = newMatch(t, 1, steady, Config{Visible: func(_ ecs.Seat, e ecs.Entity) bool {
		return m.host.NetworkID(e) != m.host.NetworkID(hero)
	}})
	p := m.join(Config{})
	hero = m.hero(p, 1, 2)
	for i := range 5 {
		m.w.SetPilotSeat(m.spawn(field.HeroTemplate, 10, float32(i)), 3)
	}
	m.run(60)
	m.agree(p)
}

func TestAnEntityWithOnlyOwnersFragmentsIsHiddenFromOthers(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	e, bystander := m.spawn(field.WalkerTemplate, 0, 0), m.spawn(field.UnitTemplate, 1, 0)
	m.w.AddPurse(e, field.Purse{Coins: 5})
	m.run(30)
	m.w.RemoveBody(e)
	m.w.Core.RemoveTransform(e)
	m.place(bystander, 2, 0)
	m.run(60)
	if at := position(p.w, m.copyOf(p, bystander)); p.w.Len() != 1 || at.X != 2 || p.Stats().Damaged > 0 {
		t.Errorf("the client has %d entities, the other one at %v, and %d damaged datagrams", p.w.Len(), at, p.Stats().Damaged)
	}
}

func TestAnEntityThatIsNoLongerReplicatedGivesNoView(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10})
	p := m.join(Config{})
	scout := m.spawn(field.WalkerTemplate, 0, 0)
	m.w.AddPilot(scout, field.Pilot{Seat: uint8(p.peer.Seat)})
	m.spawn(field.UnitTemplate, 1, 0)
	m.hero(p, 100, 0)
	m.run(30)
	m.w.RemovePilot(scout)
	m.w.RemoveBody(scout)
	m.w.Core.RemoveTransform(scout)
	if m.run(30); p.w.Len() != 1 {
		t.Errorf("a client with a lone hero sees %d entities", p.w.Len())
	}
}

func TestACrowdThatStopsBeingReplicatedAtOnceLeavesTheClients(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p := m.join(Config{})
	m.w.SpawnBatch(field.WalkerTemplate, 300) // enough for their table to move in one piece
	m.run(60)
	before := p.w.Len()
	for range m.w.Walkers().Chunks() {
		m.w.RemoveBodyBatch(m.w.Walkers())
		m.w.Core.RemoveTransformBatch(m.w.Walkers())
	}
	if m.run(60); before != 300 || p.w.Len() != 0 {
		t.Errorf("the client had %d entities, and still has %d", before, p.w.Len())
	}
}

func TestAnEventAtAPlaceFollowsTheGamesRule(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10, VisiblePlace: func(seat ecs.Seat, at detmath.Vec3) bool {
		return at.X > 0 || seat == 1
	}})
	got := map[ecs.Seat][]float32{}
	for range 2 {
		p := m.join(Config{})
		m.hero(p, 0, 0)
		p.onTick = func() {
			for _, boom := range p.w.BoomEvents() {
				got[p.peer.Seat] = append(got[p.peer.Seat], boom.At.X)
			}
		}
	}
	for _, x := range []float32{-5, 5, 50} {
		m.w.EmitBoom(field.Boom{At: detmath.Vec3{X: x}})
	}
	if m.run(60); !slices.Equal(got[0], []float32{5}) || !slices.Equal(got[1], []float32{-5, 5}) {
		t.Errorf("the seats saw events at %v", got)
	}
}

// shows fails unless a client has copies of just these entities.
func (m *match) shows(p *node, want ...ecs.Entity) {
	m.Helper()
	for e := range m.w.Entities(nil) {
		if has := !m.copyOf(p, e).IsZero(); has != slices.Contains(want, e) {
			m.Errorf("%v has entity %v at %v: %t", p.peer.Seat, e, position(m.w, e), has)
		}
	}
}

func TestAnEntityIsInViewWhileAnyOfItsExtentIsInRange(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10})
	p := m.join(Config{})
	hero := m.hero(p, 0, 0)
	bulky := func(x, y float32, b field.Bulk) ecs.Entity {
		e := m.spawn(field.WalkerTemplate, x, y)
		m.w.AddBulk(e, b)
		return e
	}
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	floor, sky := bulky(505, 0, field.Bulk{Half: detmath.Vec3{X: 500, Y: 500}}), bulky(4000, 0, field.Bulk{Radius: inf})
	ball, wall := bulky(0, 30, field.Bulk{Radius: 19}), bulky(0, 100, field.Bulk{Half: detmath.Vec3{X: -90}, Radius: 1})
	odd := bulky(9, 0, field.Bulk{Radius: nan, Half: detmath.Vec3{Y: nan}})
	m.run(120) // until they are at rest
	m.shows(p, hero, floor, sky, odd)

	m.w.SetBulkRadius(ball, 21)
	m.w.Core.SetTransformRotation(wall, detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, math.Pi/2))
	m.place(floor, 511, 0)
	m.run(30)
	m.shows(p, hero, sky, odd, ball, wall)

	m.w.RemoveBulk(ball)
	m.run(120)
	m.shows(p, hero, sky, odd, wall)
}

func TestAnAlwaysMarkReachesEveryoneWhomTheGameLets(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10, Visible: func(seat ecs.Seat, _ ecs.Entity) bool { return seat == 0 }})
	p, barred := m.join(Config{}), m.join(Config{})
	flag := m.spawn(field.WalkerTemplate, 900, 0)
	m.spawn(field.WalkerTemplate, 901, 0)
	m.w.AddBeacon(flag)
	m.run(30)
	m.shows(p, flag)
	m.shows(barred)
	m.w.SetBeaconOn(flag, false)
	m.run(30)
	m.shows(p)
}

func TestAPlayerWhoOwnsNothingKeepsItsLastViewpointAndPassesItToNobody(t *testing.T) {
	m := newMatch(t, 1, steady, Config{ViewRadius: 10})
	here, there := m.spawn(field.UnitTemplate, 1, 0), m.spawn(field.UnitTemplate, 101, 0)
	p := m.join(Config{})
	m.run(30)
	m.shows(p)
	hero := m.hero(p, 0, 0)
	m.run(30)
	m.w.Despawn(hero)
	m.run(30)
	m.shows(p, here)

	p.link.Vanish()
	p.frozen = true
	m.run(700)
	hero = m.hero(p, 100, 0)
	m.run(30)
	m.w.Despawn(hero)
	back := m.join(Config{Config: session.Config{Token: p.Token()}})
	m.run(30)
	m.shows(back, there)

	back.frozen = true
	if err := m.host.Kick(0, "bye"); err != nil {
		t.Fatal(err)
	}
	m.run(30)
	next := m.join(Config{})
	m.run(30)
	if next.peer.Seat != 0 || next.w.Len() != 0 {
		t.Errorf("the next player has %v and sees %d entities", next.peer.Seat, next.w.Len())
	}
}

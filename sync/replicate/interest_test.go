package replicate

import (
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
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
	m.run(30)
	m.w.RemovePilot(scout)
	m.w.RemoveBody(scout)
	m.w.Core.RemoveTransform(scout)
	if m.run(30); p.w.Len() != 0 {
		t.Errorf("a client that owns nothing sees %d entities", p.w.Len())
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

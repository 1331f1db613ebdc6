package replicate

import (
	"math"
	"testing"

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

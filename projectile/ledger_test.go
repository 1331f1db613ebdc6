package projectile_test

import (
	"slices"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestAPiercingShotHitsEachVictimOnceAlsoAfterARestore(t *testing.T) {
	g := newGame()
	var units []ecs.Entity
	for i := range 4 {
		units = append(units, g.unit(v3{X: 1 + 0.2*float32(i)}, v3{}))
	}
	e := g.SpawnShell(bullet(v3{}, v3{X: 1}))
	g.Projectile.AddPierce(e, pd.Pierce{Budget: 2})
	early, restored := g.watch(e, 45), newGame()
	if err := restored.Restore(g.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	late := restored.watch(e, 999)
	if !slices.Equal(early.victims(), units[:2]) || !slices.Equal(late.victims(), units[2:3]) || late.end.Reason != pd.ReasonSpent {
		t.Errorf("hit %v, then %v, and %+v", early.victims(), late.victims(), late.end)
	}
}

// field returns a static projectile that no hit removes.
func (g game) field(radius float32, pierce pd.Pierce) ecs.Entity {
	shell := aimed(pd.ModeStatic, v3{})
	shell.Flight.Radius, shell.Shot.Ends = radius, pd.EndsLifespan
	e := g.SpawnShell(shell)
	g.Projectile.AddPierce(e, pierce)
	return e
}

func TestRepeatedHitsFollowTheirRule(t *testing.T) {
	for repeat, want := range map[pd.Repeat][]int{
		pd.RepeatNever: {0}, pd.RepeatPerOverlap: {0, 15}, pd.RepeatCooldown: {0, 6, 15, 21, 27},
	} {
		g := newGame()
		unit, e := g.unit(v3{}, v3{}), g.field(1, pd.Pierce{Repeat: repeat, Cooldown: 0.1})
		var got []int
		for tick := range 30 {
			if tick == 10 || tick == 15 { // out, and in again
				g.Core.SetTransformPosition(unit, v3{X: float32(15 - tick)})
			}
			if g.watch(e, 1).hits != nil {
				got = append(got, tick)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: hits on ticks %v, want %v", repeat, got, want)
		}
	}
}

func TestAFieldRemembersACrowdAndLeavesNothingBehind(t *testing.T) {
	g := newGame()
	for i := range 100 {
		g.unit(v3{X: float32(i) / 10}, v3{})
	}
	e := g.field(20, pd.Pierce{})
	s := g.watch(e, 5)
	if ledgers := g.Ledgers().Count(); len(s.hits) != 100 || s.hitTicks[99] != 0 || ledgers != 12 {
		t.Fatalf("%d hits, and %d ledgers", len(s.hits), ledgers)
	}
	for _, dead := range s.victims()[:50] {
		g.Despawn(dead)
		g.unit(v3{}, v3{})
	}
	if s = g.watch(e, 5); len(s.hits) != 50 || g.Ledgers().Count() != 12 {
		t.Errorf("%d hits on 50 newcomers, and %d ledgers", len(s.hits), g.Ledgers().Count())
	}
	g.Despawn(e)
	if g.Step(); g.Len() != 100 {
		t.Errorf("%d entities are left", g.Len())
	}
}

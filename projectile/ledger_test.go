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

func TestAShotThatLearnsToPierceInFlightHitsEachVictimOnce(t *testing.T) {
	for name, change := range map[string]func(game, ecs.Entity){
		"a Pierce":   func(g game, e ecs.Entity) { g.Projectile.AddPierce(e, pd.Pierce{Budget: 5}) },
		"fewer Ends": func(g game, e ecs.Entity) { g.Projectile.SetShotEnds(e, pd.EndsObstacle) },
	} {
		for _, speed := range []float32{12, 600} { // several ticks in each victim, and all in one tick
			for _, crowd := range []int{0, 17_000} {
				g := newGame()
				want := []ecs.Entity{g.unit(v3{X: 12}, v3{}), g.unit(v3{X: 14}, v3{}), g.wall(v3{X: 16}, v3{Y: 1, Z: 1})}
				e := g.SpawnShell(bullet(v3{}, v3{X: speed}))
				g.SpawnShellBatch(bullet(v3{Z: 99}, v3{}), crowd)
				g.Step()
				change(g, e)
				if s := g.watch(e, 99); !slices.Equal(s.victims(), want) || s.end.Reason != pd.ReasonObstacle {
					t.Errorf("%s at %v m/s among %d: hit %v, want %v, and ended by %v", name, speed, crowd, s.victims(), want, s.end.Reason)
				}
			}
		}
	}
}

func TestAnEndThatIsTakenAwayInFlightDoesNotCome(t *testing.T) {
	for ends, want := range map[pd.Ends]pd.Reason{pd.EndsArrival: pd.ReasonArrival, pd.EndsLifespan: pd.ReasonLifespan, 0: 0} {
		g, shell := newGame(), aimed(pd.ModeBallistic, v3{X: 10})
		shell.Launch.Lifespan = 1
		e := g.SpawnShell(shell)
		g.Step()
		g.Projectile.SetShotEnds(e, ends|pd.EndsSpent)
		if s := g.watch(e, 99); s.end.Reason != want || g.Alive(e) != (ends == 0) {
			t.Errorf("with %v it ends by %v after %d ticks", ends, s.end.Reason, s.ticks)
		}
	}
}

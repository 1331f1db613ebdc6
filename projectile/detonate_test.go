package projectile_test

import (
	"slices"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// mine returns a static projectile that touches nothing and dies on its second tick.
func (g game) mine(direction v3) ecs.Entity {
	shell := aimed(pd.ModeStatic, v3{})
	shell.Launch.Lifespan, shell.Launch.Params.Direction, shell.Shot.Team = 2.0/60, direction, 1
	return g.SpawnShell(shell)
}

func TestABlastFallsOffAndSparesFriends(t *testing.T) {
	g := newGame()
	far, nearby, middle := g.unit(v3{Z: -10.5}, v3{}), g.unit(v3{X: 2}, v3{}), g.unit(v3{Y: 6.5}, v3{})
	g.unit(v3{X: -10.6}, v3{})
	g.Collision.SetColliderTeam(g.unit(v3{X: -3}, v3{}), 1)
	e := g.mine(v3{})
	g.Projectile.AddBlast(e, pd.Blast{On: pd.TriggerDeath, Damage: 100, Radius: 10, Inner: 2, Falloff: 0.75})
	s := g.watch(e, 9)
	if !slices.Equal(s.victims(), []ecs.Entity{nearby, middle, far}) || s.hitTicks[0] != 1 {
		t.Fatalf("got %+v", s.hits)
	}
	if h := s.hits; h[0].Damage != 100 || h[1].Damage != 62.5 || h[2].Damage != 25 || h[1].Point != (v3{Y: 6}) || h[1].Normal != (v3{Y: -1}) || h[1].Reason != pd.ReasonBlast {
		t.Errorf("got %+v", h)
	}
}

func TestAnExplosionAtZeroDistanceDamagesWithoutPushOrNaN(t *testing.T) {
	for _, radius := range []float32{0, 5} {
		g := newGame()
		unit, e := g.unit(v3{}, v3{}), g.mine(v3{})
		g.Projectile.AddBlast(e, pd.Blast{On: pd.TriggerHit, Damage: 30, Radius: radius, Falloff: 1})
		s := g.watch(e, 9)
		if len(s.hits) != 2 || s.hits[1] != (pd.Hit{Projectile: e, Victim: unit, Template: s.end.Template, Damage: 30, Reason: pd.ReasonBlast}) {
			t.Errorf("radius %v: %+v", radius, s.hits)
		}
	}
}

func TestABeamHitsAllAlongItUpToAnObstacle(t *testing.T) {
	g := newGame()
	want := []ecs.Entity{g.unit(v3{Y: 3}, v3{}), g.unit(v3{X: 0.7, Y: 6}, v3{}), g.wall(v3{Y: 8}, v3{X: 2, Z: 2})}
	g.unit(v3{X: 0.8, Y: 4}, v3{})
	g.unit(v3{Y: 10}, v3{})
	e := g.mine(v3{Y: 5})
	g.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerSpawn, Damage: 4, Length: 20, Radius: 0.25})
	s := g.watch(e, 9)
	if !slices.Equal(s.victims(), want) || s.hitTicks[2] != 0 || s.hits[0].Damage != 4 || s.hits[0].Reason != pd.ReasonBeam {
		t.Errorf("got %+v", s.hits)
	}
}

func TestABeamFollowsTheFlightAndEndsAtItsLengthOrTheGround(t *testing.T) {
	for _, c := range []struct {
		length float32
		ground uint32
		hits   int
	}{{20, 0, 2}, {5, 0, 1}, {20, 1, 1}} {
		g, shell := newGame(), bullet(v3{Z: 5}, v3{Z: -1})
		g.Collision.Ground().Layers, shell.Launch.Lifespan = c.ground, 0.1
		g.unit(v3{Z: 2}, v3{})
		g.unit(v3{Z: -2}, v3{})
		e := g.SpawnShell(shell)
		g.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerDeath, Length: c.length})
		if s := g.watch(e, 9); len(s.hits) != c.hits {
			t.Errorf("%+v: got %+v", c, s.hits)
		}
	}
}

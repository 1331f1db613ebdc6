package projectile_test

import (
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestAFastShotStopsAtAThinWallAndHitsNothingBehindIt(t *testing.T) {
	g := newGame()
	g.unit(v3{X: 60}, v3{})
	wall, before := g.wall(v3{X: 50}, v3{Y: 5, Z: 5}), g.unit(v3{X: 40}, v3{})
	e := g.SpawnShell(bullet(v3{}, v3{X: 60_000}))
	g.Projectile.AddPierce(e, pd.Pierce{Budget: 9})
	s := g.watch(e, 1)
	if !slices.Equal(s.victims(), []ecs.Entity{before, wall}) || s.end.Reason != pd.ReasonObstacle || s.end.Point != (v3{X: 50}) || s.end.Normal != (v3{X: -1}) {
		t.Errorf("hit %v, and %+v", s.victims(), s.end)
	}
}

func TestAShotHitsOnTheLastTickOfItsLife(t *testing.T) {
	g, shell := newGame(), bullet(v3{}, v3{X: 60})
	unit := g.unit(v3{X: 6.25}, v3{})
	shell.Launch.Lifespan = 0.1
	if s := g.fly(shell); s.ticks != 6 || s.end.Victim != unit {
		t.Errorf("after %d ticks: %+v", s.ticks, s.end)
	}
}

func TestAShotThatArrivesHitsNothingBeyondItsTarget(t *testing.T) {
	for mode := pd.ModeInterped; mode <= pd.ModeTracking; mode++ {
		g, shell := newGame(), aimed(mode, v3{X: 3})
		g.unit(v3{X: 5}, v3{})
		shell.Launch.Interped.Speed, shell.Launch.Ballistic.Speed, shell.Launch.Tracking.Speed = 600, 600, 600
		if s := g.fly(shell); s.hits != nil || s.end.Reason != pd.ReasonArrival {
			t.Errorf("%v: %+v", mode, s.end)
		}
	}
}

func TestAShotSparesItsShooterItsTeamItsIgnoredAndOtherLayers(t *testing.T) {
	g, shell := newGame(), bullet(v3{}, v3{X: 600})
	var units [6]ecs.Entity
	for i, c := range []cd.Collider{{Team: 1, Layers: 1}, {Team: 1, Layers: 1}, {Layers: 1}, {Layers: 2}, {Team: 2, Layers: 3}, {Layers: 1}} {
		units[i], c.Radius = g.unit(v3{X: float32(i)}, v3{}), 0.4
		g.Collision.SetCollider(units[i], c)
	}
	shell.Shot.Mask, shell.Shot.Ends, shell.Launch.Params.Instigator = 1, pd.EndsLifespan, units[0]
	shell.Launch.Params.Ignore.Append(units[2])
	for _, c := range []struct {
		sides pd.Sides
		team  uint8
		want  []ecs.Entity
	}{
		{pd.SidesFoes, 0, units[4:]},
		{pd.SidesFriends, 0, units[1:2]},
		{pd.SidesFoes | pd.SidesFriends, 0, []ecs.Entity{units[1], units[4], units[5]}},
		{pd.SidesFoes, 2, []ecs.Entity{units[1], units[5]}},
	} {
		shell.Shot.Sides, shell.Launch.Params.Team = c.sides, c.team
		if got := g.fly(shell).victims(); !slices.Equal(got, c.want) {
			t.Errorf("%v, team %d: hit %v, want %v", c.sides, c.team, got, c.want)
		}
	}
}

// OpenStax College Physics: 45° at 30 m/s reaches 91.8 m.
func TestAShotFromTheGroundLandsOnItAtThePublishedRange(t *testing.T) {
	for _, up := range []v3{{Z: 1}, {Y: 1}} {
		g, shell := newGame(), bullet(up.Scale(7), up.Add(v3{X: 1}).Normalize().Scale(30))
		g.Collision.Gravity().Acceleration, shell.Flight.GravityScale = up.Scale(-9.8), 1
		*g.Collision.Ground() = cd.Ground{Layers: 2, Normal: up, Height: 7}
		g.unit(up.Scale(6.4).Add(v3{X: 92.2}), v3{})
		s := g.fly(shell)
		if len(s.hits) != 1 || s.end.Reason != pd.ReasonObstacle || !s.end.Victim.IsZero() || s.end.Normal != up || !near(s.end.Point.X, 91.8, 0.05) {
			t.Errorf("up %v: %+v", up, s.hits)
		}
		if shell.Shot.Mask = 4; g.fly(shell).end.Reason != pd.ReasonLifespan {
			t.Errorf("up %v: it hit a ground on another layer", up)
		}
	}
}

func TestAnElasticBounceLosesNoHeightAndASoftOneComesToRest(t *testing.T) {
	g, shell := newGame(), bullet(v3{Z: 5}, v3{X: 1})
	g.Collision.Ground().Layers, shell.Flight.GravityScale, shell.Flight.Radius, shell.Launch.Lifespan = 1, 1, 0.1, 0
	e := g.SpawnShell(shell)
	g.Projectile.AddBounce(e, pd.Bounce{Count: 5, Restitution: 1})
	s := g.watch(e, 999)
	top := slices.MaxFunc(s.path[s.hitTicks[4]:], func(a, b v3) int { return int(1e6 * (a.Z - b.Z)) })
	if len(s.hits) != 6 || s.end.Reason != pd.ReasonObstacle || !near(top.Z, 5, 0.02) || !near(s.end.Point.X, 11, 0.02) {
		t.Errorf("%d contacts, the last apex at %v, and %+v", len(s.hits), top, s.end)
	}

	shell.Shot.Ends = 0
	e = g.SpawnShell(shell)
	g.Projectile.AddBounce(e, pd.Bounce{Count: 2, Restitution: 0.5, Friction: 0.5})
	s = g.watch(e, 400)
	// It falls for 1 s, and bounces for 1 s and 0.5 s, at 1, 0.5 and 0.25 m/s.
	if len(s.hits) != 3 || s.path[399].Distance(v3{X: 1.625, Z: 0.1}) > 0.01 || !g.Projectile.HasHeld(e) {
		t.Errorf("%d contacts, and at %v", len(s.hits), s.path[399])
	}
}

func TestAShotBouncesSeveralTimesInATickAndNeverThroughAThinWall(t *testing.T) {
	for _, speed := range []float32{330, 60_000} {
		g := newGame()
		g.wall(v3{X: 1001}, v3{Y: 9, Z: 9})
		g.wall(v3{X: 999}, v3{Y: 9, Z: 9})
		e := g.SpawnShell(bullet(v3{X: 1000}, v3{X: speed}))
		g.Projectile.AddBounce(e, pd.Bounce{Count: 1e6, Restitution: 1})
		s := g.watch(e, 100)
		if speed == 330 && (s.hitTicks[2] != 0 || s.hitTicks[3] != 1 || !near(s.path[0].X, 1000.5, 0.01)) {
			t.Errorf("hits on ticks %v, and at %v after one", s.hitTicks[:4], s.path[0])
		}
		if len(s.path) != 100 || slices.ContainsFunc(s.path, func(at v3) bool { return !near(at.X, 1000, 1) }) {
			t.Errorf("at %v m/s it got out: %v", speed, s.path)
		}
	}
}

func TestAShotIntoTheCornerOfThinWallsStaysInsideAndSoDoItsChildren(t *testing.T) {
	for _, bounces := range []uint32{0, 1000} {
		for _, velocity := range []v3{{X: 50, Y: 50}, {X: -50, Y: 50}, {X: 50, Y: -50}, {X: -50, Y: -50}, {X: 700, Y: 700, Z: 700}} {
			g := gameWith(t, "projectiles: {Shard: {ballistic: {Solver: Direct}, gravity: 0}}")
			for _, side := range []float32{-5, 5} {
				g.wall(v3{X: side}, v3{Y: 9, Z: 9})
				g.wall(v3{Y: side}, v3{X: 9, Z: 9})
				g.wall(v3{Z: side}, v3{X: 9, Y: 9})
			}
			e := g.SpawnShell(bullet(v3{}, velocity))
			var offspring pd.Offspring
			offspring.Children.Append(pd.Child{Template: ecs.TemplateNamed("arena.Shard"), On: pd.TriggerDeath, Count: 20, Spread: v3{X: 2, Y: 2, Z: 2}})
			g.Projectile.AddOffspring(e, offspring)
			g.Projectile.AddBounce(e, pd.Bounce{Count: bounces, Restitution: 1})
			for range 60 {
				g.Step()
				for shot := range g.Entities(nil) {
					if at, _ := g.Core.TransformPosition(shot); max(at.X, -at.X, at.Y, -at.Y, at.Z, -at.Z) > 5 {
						t.Fatalf("with %d bounces at %v, one got out to %v", bounces, velocity, at)
					}
				}
			}
		}
	}
}

package projectile_test

import (
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A site is a level that is built around an origin of its own, and turned as a whole.
type site struct {
	game
	origin v3
	turn   detmath.Quat
}

func (s site) at(p v3) v3 { return s.origin.Add(s.turn.Rotate(p)) }

func (s site) box(center, half v3) ecs.Entity {
	e := s.wall(s.at(center), half)
	s.Core.SetTransformRotation(e, s.turn)
	return e
}

func (s site) shoot(from, velocity v3, radius float32, ticks int) story {
	shell := bullet(s.at(from), s.turn.Rotate(velocity))
	shell.Flight.Radius = radius
	e := s.SpawnShell(shell)
	defer s.Despawn(e)
	s.Projectile.AddBounce(e, pd.Bounce{Count: 99, Restitution: 1})
	return s.watch(e, ticks)
}

func eachSite(visit func(s site, level bool)) {
	r := detmath.NewRand(3)
	visit(site{newGame(), v3{}, detmath.QuatIdentity()}, true)
	visit(site{newGame(), v3{X: 100.1, Y: -7.3}, detmath.QuatIdentity()}, true)
	for range 4 {
		visit(site{newGame(), scatter(&r, 30, 0), detmath.QuatAxisAngle(v3{Z: 1}, r.Range(-3, 3))}, true)
		visit(site{newGame(), scatter(&r, 30, 30), detmath.QuatAxisAngle(scatter(&r, 1, 1), r.Range(-3, 3))}, false)
	}
}

// Each floor has its top at 0, and a seam at X = 0.
var floors = map[string]func(s site){
	"flush": func(s site) {
		s.box(v3{X: 4.1, Z: -1}, v3{X: 4.1, Y: 4, Z: 1})
		s.box(v3{X: -3.3, Z: -0.3}, v3{X: 3.3, Y: 5, Z: 0.3})
	},
	"overlapping": func(s site) {
		s.box(v3{X: 4, Z: -1}, v3{X: 4, Y: 4, Z: 1})
		s.box(v3{X: -3, Z: -1}, v3{X: 4, Y: 4, Z: 1})
	},
	"four tiles": func(s site) {
		for _, c := range []v3{{X: 3, Y: 3}, {X: 3, Y: -3}, {X: -3, Y: 3}, {X: -3, Y: -3}} {
			s.box(c.Add(v3{Z: -0.5}), v3{X: 3, Y: 3, Z: 0.5})
		}
	},
	"thin": func(s site) {
		s.box(v3{X: 4}, v3{X: 4, Y: 4})
		s.box(v3{X: -4}, v3{X: 4, Y: 4})
	},
	"sunk in the ground": func(s site) {
		s.box(v3{X: 4, Z: -1}, v3{X: 4, Y: 4, Z: 1})
		up := s.turn.Rotate(v3{Z: 1})
		*s.Collision.Ground() = cd.Ground{Layers: 1, Normal: up, Height: s.origin.Dot(up)}
	},
}

func TestAShotThatLandsOnASeamBouncesAsFromOneFloor(t *testing.T) {
	for name, build := range floors {
		eachSite(func(s site, _ bool) {
			build(s)
			for _, radius := range []float32{0, 0.25} {
				for _, v := range []v3{{X: 30, Z: -30}, {X: -30, Z: -6}, {X: 12, Y: 12, Z: -48}, {Y: 30, Z: -30}, {Z: -30}} {
					got := s.shoot(v3{Z: radius}.Sub(v.Scale(2.5/60)), v, radius, 5)
					want := s.turn.Rotate(v3{X: v.X, Y: v.Y, Z: -v.Z})
					if len(got.hits) != 1 || got.velocities[4].Distance(want) > 0.02 {
						t.Errorf("%s at %v, radius %v, velocity %v: leaves at %v, want %v, after %+v", name, s.origin, radius, v, got.velocities[4], want, got.hits)
					}
				}
			}
		})
	}
}

func TestAShotSlidesOverASeamAndStopsAtAWallOrAKerb(t *testing.T) {
	for name, build := range floors {
		for _, wallHeight := range []float32{-0.29, 0, 0.3} {
			eachSite(func(s site, level bool) {
				build(s)
				wall, up := s.box(v3{X: 3.5, Z: wallHeight}, v3{X: 0.5, Y: 3, Z: 0.3}), s.turn.Rotate(v3{Z: 1})
				for _, c := range []struct{ radius, height float32 }{{0, 0}, {0.25, 0.25}, {0.25, 0.2}} {
					if name == "thin" && !level { // rounding may start it on either side
						continue
					}
					for _, from := range []float32{-1.75, 0} {
						got := s.shoot(v3{X: from, Z: c.height}, v3{X: 30}, c.radius, 12)
						// On a tilted floor, rounding may take it into the surface, as it would into one box.
						for !level && len(got.hits) > 0 && got.hits[0].Normal.Distance(up) < 1e-3 {
							got.hits = got.hits[1:]
						}
						if len(got.hits) == 0 || got.hits[0].Victim != wall || got.hits[0].Normal.Dot(s.turn.Rotate(v3{X: 1})) > -0.1 {
							t.Errorf("%s at %v, wall at %v, %+v from %v: %+v", name, s.origin, wallHeight, c, from, got.hits)
						}
					}
				}
			})
		}
	}
}

func TestABeamAndAShotAtHitboxesReportNoHiddenFace(t *testing.T) {
	g := newGame()
	right, left := g.wall(v3{X: 1, Z: -1}, v3{X: 1, Y: 1, Z: 1}), g.wall(v3{X: -1, Z: -1}, v3{X: 1, Y: 1, Z: 1})
	for _, obstacle := range []bool{true, false} {
		g.Collision.SetColliderObstacle(right, obstacle)
		g.Collision.SetColliderObstacle(left, obstacle)
		e := g.SpawnShell(bullet(v3{X: -1, Z: 1}, v3{X: 30, Z: -30}))
		g.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerSpawn, Length: 9})
		s := g.watch(e, 9)
		for _, hit := range s.hits {
			if hit.Normal != (v3{Z: 1}) {
				t.Errorf("obstacles %v: %+v", obstacle, hit)
			}
		}
		if len(s.hits) < 2 {
			t.Errorf("obstacles %v: %+v", obstacle, s.hits)
		}
	}
}

func TestAShotAlongAFloorStopsAtAThinWallWhereTheFloorEnds(t *testing.T) {
	g := newGame()
	g.wall(v3{Z: -1}, v3{X: 5, Y: 5, Z: 1})
	wall := g.wall(v3{X: 5}, v3{Y: 5, Z: 5})
	if end := g.fly(bullet(v3{}, v3{X: 70})).end; end.Victim != wall || end.Normal != (v3{X: -1}) {
		t.Errorf("got %+v", end)
	}
}

func TestABoxThatAShotPassesHidesNoFace(t *testing.T) {
	g := newGame()
	ignored, wall := g.wall(v3{X: 4}, v3{X: 1, Y: 1, Z: 1}), g.wall(v3{X: 6}, v3{X: 1, Y: 1, Z: 1})
	shell := bullet(v3{Z: 0.9}, v3{X: 60})
	shell.Launch.Params.Ignore.Append(ignored)
	if end := g.fly(shell).end; end.Victim != wall || end.Normal != (v3{X: -1}) {
		t.Errorf("got %+v", end)
	}
}

func TestAnObstacleThatSidesExcludeStopsAShotAndTakesNoDamage(t *testing.T) {
	for _, c := range []struct {
		sides  pd.Sides
		team   uint8
		damage float32
	}{{pd.SidesFoes, 1, 0}, {pd.SidesFoes, 2, 7}, {pd.SidesFoes, 0, 7}, {pd.SidesFriends, 1, 7}, {pd.SidesFriends, 2, 0}, {pd.SidesFriends, 0, 0}} {
		g, shell := newGame(), bullet(v3{}, v3{X: 60})
		wall := g.wall(v3{X: 5}, v3{X: 1, Y: 1, Z: 1})
		g.Collision.SetColliderTeam(wall, c.team)
		g.unit(v3{X: 9}, v3{})
		shell.Shot.Team, shell.Shot.Sides = 1, c.sides
		e := g.SpawnShell(shell)
		g.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerSpawn, Damage: 2, Length: 20})
		g.Projectile.AddBlast(e, pd.Blast{On: pd.TriggerDeath, Damage: 4, Radius: 1})
		s, damage := g.watch(e, 20), float32(0)
		for _, hit := range s.hits {
			damage += hit.Damage
		}
		if damage != c.damage || s.end.Victim != wall || s.end.Reason != pd.ReasonObstacle {
			t.Errorf("%+v: %+v", c, s.hits)
		}
	}
}

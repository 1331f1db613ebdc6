package projectile_test

import (
	"math"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestAColliderIsHitWhereItPassesBetweenTicks(t *testing.T) {
	g := newGame()
	runner := g.unit(v3{X: -15}, v3{X: 600}) // at -5 and then at 5
	g.SpawnShell(bullet(v3{}, v3{}))
	g.run(2)
	if hits := g.Projectile.HitEvents(); len(hits) != 1 || hits[0].Victim != runner || hits[0].Normal.Distance(v3{X: 1}) > 1e-5 {
		t.Errorf("got %+v", hits)
	}
}

func TestANewOrTeleportedColliderIsNotHitAlongTheWay(t *testing.T) {
	g := newGame()
	mine := g.SpawnShell(bullet(v3{X: 5}, v3{}))
	unit := g.unit(v3{X: 10}, v3{})
	g.Step()
	g.Core.SetTransformPosition(unit, v3{})
	g.Collision.SetColliderTracked(unit, false)
	if g.Step(); !g.Alive(mine) {
		t.Errorf("got %+v", g.Projectile.HitEvents())
	}
}

func TestAnUnusableColliderIsLeftOutUntilItIsMended(t *testing.T) {
	g := newGame()
	unit := g.unit(v3{X: 10}, v3{})
	g.Step()
	mine := g.SpawnShell(bullet(v3{}, v3{}))
	g.Core.SetTransformPosition(unit, v3{X: nan})
	g.Step()
	if previous, _ := g.Collision.ColliderPrevious(unit); !g.Alive(mine) || !previous.IsFinite() {
		t.Fatalf("the mine is alive: %v; the collider was at %v", g.Alive(mine), previous)
	}
	g.Core.SetTransformPosition(unit, v3{})
	if g.Step(); g.Alive(mine) {
		t.Error("the mended collider was not hit")
	}
}

func TestCapsulesAndBoxesTurnWithTheirEntities(t *testing.T) {
	for name, shape := range map[string]func(game, ecs.Entity){
		"capsule": func(g game, e ecs.Entity) { g.Collision.AddCapsule(e, cd.Capsule{HalfAxis: v3{Z: 3}}) },
		"box":     func(g game, e ecs.Entity) { g.Collision.AddBox(e, cd.Box{HalfSize: v3{X: 0.5, Y: 0.5, Z: 3}}) },
	} {
		g := newGame()
		unit := g.unit(v3{X: 10}, v3{})
		shape(g, unit)
		high, wide := bullet(v3{Z: 2.5}, v3{X: 99}), bullet(v3{Y: 2.5}, v3{X: 99})
		for _, turned := range []bool{false, true} {
			if turned {
				g.Core.SetTransformRotation(unit, detmath.QuatAxisAngle(v3{X: 1}, math.Pi/2))
				high, wide = wide, high
			}
			hit, miss := g.fly(high), g.fly(wide)
			if !slices.Equal(hit.victims(), []ecs.Entity{unit}) || !near(hit.end.Point.X, 9.5, 1e-4) || miss.hits != nil {
				t.Errorf("%s, turned %v: got %+v and %+v", name, turned, hit.hits, miss.hits)
			}
		}
	}
}

func TestAMovingCapsuleIsSwept(t *testing.T) {
	g := newGame()
	runner := g.unit(v3{X: -15}, v3{X: 600})
	g.Collision.AddCapsule(runner, cd.Capsule{HalfAxis: v3{Z: 3}})
	if s := g.fly(bullet(v3{Z: 3}, v3{})); s.end.Victim != runner {
		t.Errorf("got %+v", s.end)
	}
}

func TestWorkersIndexEveryUsableColliderOfACrowd(t *testing.T) {
	const crowd = 5000
	for _, spoiled := range [][]int{nil, {0}, {1023, 1024, 4999}, {2500, 2501, 3100}} {
		g, units := newGame(ecs.WithWorkers(4)), make([]ecs.Entity, crowd)
		for i := range units {
			units[i] = g.unit(v3{X: float32(3 * i)}, v3{})
		}
		g.Step()
		for i := range units {
			g.SpawnShell(bullet(v3{X: float32(3 * i)}, v3{}))
		}
		for _, i := range slices.Backward(spoiled) {
			g.Core.SetTransformPosition(units[i], v3{X: nan})
			units = slices.Delete(units, i, i+1)
		}
		g.Step()
		var victims []ecs.Entity
		for _, hit := range g.Projectile.HitEvents() {
			victims = append(victims, hit.Victim)
		}
		if !slices.Equal(victims, units) {
			t.Errorf("without %v: %d were hit, want the %d others in order", spoiled, len(victims), len(units))
		}
	}
}

package projectile_test

import "testing"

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
	g.Projectile.SetColliderTracked(unit, false)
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
	if previous, _ := g.Projectile.ColliderPrevious(unit); !g.Alive(mine) || !previous.IsFinite() {
		t.Fatalf("the mine is alive: %v; the collider was at %v", g.Alive(mine), previous)
	}
	g.Core.SetTransformPosition(unit, v3{})
	if g.Step(); g.Alive(mine) {
		t.Error("the mended collider was not hit")
	}
}

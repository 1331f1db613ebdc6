package projectile_test

import (
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (g game) body(at v3) ecs.Entity {
	e := g.Spawn(core.SpatialTemplate)
	g.Core.SetTransformPosition(e, at)
	return e
}

func (g game) attach(e, parent ecs.Entity, offset v3) ecs.Entity {
	local := core.DefaultLocalTransform()
	local.Position = offset
	g.Core.AddLocalTransform(e, local)
	g.Core.AddParent(e, core.Parent{Entity: parent})
	return e
}

func (g game) hitbox(parent ecs.Entity, offset v3) ecs.Entity {
	e := g.body(v3{})
	g.Collision.AddCollider(e, cd.DefaultCollider())
	return g.attach(e, parent, offset)
}

// trips reports whether a mine at a place is hit in the next tick.
func (g game) trips(at v3) bool {
	mine := g.SpawnShell(bullet(at, v3{}))
	g.Step()
	return !g.Despawn(mine)
}

func TestACollidersJumpIsHitOnlyWhereItEnds(t *testing.T) {
	// Each case prepares a collider at the origin, and returns what takes it to another place.
	cases := map[string]func(g game) func(to v3){
		"respawn": func(g game) func(v3) {
			e := g.unit(v3{}, v3{})
			return func(to v3) { g.Core.SetTransformPosition(e, to) }
		},
		"capsule": func(g game) func(v3) {
			e := g.unit(v3{}, v3{})
			g.Collision.AddCapsule(e, cd.DefaultCapsule())
			return func(to v3) { g.Core.SetTransformPosition(e, to) }
		},
		"new child": func(g game) func(v3) { return func(to v3) { g.hitbox(g.body(to), v3{}) } },
		"grandchild of a teleported parent": func(g game) func(v3) {
			root := g.body(v3{})
			g.hitbox(g.attach(g.body(v3{}), root, v3{Z: 1}), v3{Z: -1})
			return func(to v3) { g.Core.SetTransformPosition(root, to) }
		},
		"new parent": func(g game) func(v3) {
			e := g.hitbox(g.body(v3{}), v3{})
			return func(to v3) { g.Core.SetParentEntity(e, g.body(to)) }
		},
		"detached": func(g game) func(v3) {
			e := g.hitbox(g.body(v3{}), v3{})
			return func(to v3) {
				g.Core.RemoveParent(e)
				g.Core.SetTransformPosition(e, to)
			}
		},
		"copied collider": func(g game) func(v3) {
			e := g.unit(v3{}, v3{})
			return func(to v3) {
				c, _ := g.Collision.Collider(e)
				g.Collision.AddCollider(g.body(to), c)
			}
		},
		"switched on": func(g game) func(v3) {
			e := g.unit(v3{}, v3{})
			g.Collision.SetColliderLayers(e, 0)
			return func(to v3) {
				g.Core.SetTransformPosition(e, to)
				g.Collision.SetColliderLayers(e, 1)
			}
		},
	}
	for name, prepare := range cases {
		for _, rate := range []int{10, 60, 240} {
			for _, to := range []v3{{X: 3}, {Y: 1000}} {
				for age := 1; age <= 2; age++ {
					g := newGame(ecs.WithTickRate(rate))
					move := prepare(g)
					g.run(age)
					between := g.SpawnShell(bullet(to.Scale(0.5), v3{}))
					move(to)
					there := g.trips(to)
					if g.run(2); !there || !g.Alive(between) {
						t.Errorf("%s to %v after %d ticks at %d Hz: hit there %v, and on the way %v", name, to, age, rate, there, !g.Alive(between))
					}
				}
			}
		}
	}
}

func TestWhichMovesAreSwept(t *testing.T) {
	for name, c := range map[string]struct {
		rate  int
		setUp func(game, ecs.Entity)
		moves []float32
		swept []bool
	}{
		"a sudden start":       {60, nil, []float32{10, 10, 10}, []bool{false, true, true}},
		"gaining speed":        {60, nil, []float32{1.9, 2.8, 4, 5.5, 8}, []bool{true, true, true, true, true}},
		"turning and braking":  {60, nil, []float32{10, 10, -10, 4}, []bool{false, true, true, true}},
		"a teleport in flight": {60, nil, []float32{10, 10, 500, 10}, []bool{false, true, false, true}},
		"teleports in a row":   {60, nil, []float32{500, -500, 100, 30}, []bool{false, false, false, false}},
		"a portal, twice":      {60, nil, []float32{50, 1.2, 50}, []bool{false, true, false}},
		"long ticks":           {2, nil, []float32{9, 40}, []bool{true, false}},
		"a top speed":          {60, func(g game, e ecs.Entity) { g.Collision.SetColliderTopSpeed(e, 600) }, []float32{10, 50}, []bool{true, false}},
		"a wider limit":        {60, func(g game, _ ecs.Entity) { g.Collision.Teleport().Distance = 20 }, []float32{19, 50}, []bool{true, false}},
	} {
		for row := range 6 { // in each lane of a vector, and after the last
			g, units := newGame(ecs.WithTickRate(c.rate)), make([]ecs.Entity, 6)
			for i := range units {
				units[i] = g.unit(v3{Y: float32(9 * i)}, v3{})
			}
			if c.setUp != nil {
				c.setUp(g, units[row])
			}
			g.run(2)
			at, axis, swept := v3{Y: float32(9 * row)}, []v3{{X: 1}, {Z: 1}}[row%2], []bool(nil)
			for _, move := range c.moves {
				at = at.Add(axis.Scale(move))
				g.Core.SetTransformPosition(units[row], at)
				swept = append(swept, g.trips(at.Sub(axis.Scale(move/2))))
			}
			if !slices.Equal(swept, c.swept) {
				t.Errorf("%s, row %d: swept %v, want %v", name, row, swept, c.swept)
			}
		}
	}
}

func TestARocketAndItsHitboxAreSweptFromTheirFirstFastTick(t *testing.T) {
	// In a crowd, the movers would otherwise wait for the sweep.
	for _, crowd := range []int{0, 17_000} {
		g, shell := newGame(), bullet(v3{}, v3{})
		rocket := arena.DefaultRocket()
		rocket.Launch, rocket.Flight = shell.Launch, shell.Flight
		carrier := g.SpawnShell(shell)
		g.hitbox(carrier, v3{Y: 5})
		g.SpawnShellBatch(bullet(v3{Z: 99}, v3{}), crowd)
		rocket.Transform.Position.Y = -5
		e := g.SpawnRocket(rocket)
		g.run(2)
		g.Projectile.SetFlightVelocity(carrier, v3{X: 600})
		g.Projectile.SetFlightVelocity(e, v3{X: 600})
		mine := g.SpawnShell(bullet(v3{X: 5, Y: -5}, v3{}))
		if child := g.trips(v3{X: 5, Y: 5}); !child || g.Alive(mine) {
			t.Errorf("among %d: the child is hit %v, and the rocket %v", crowd, child, !g.Alive(mine))
		}
	}
}

func TestQueriesBlastsAndFollowersSeeAChildWhereItIsThisTick(t *testing.T) {
	g := newGame()
	parent := g.unit(v3{X: 8}, v3{X: -60})
	g.Collision.RemoveCollider(parent)
	child := g.hitbox(parent, v3{X: -1})
	shell := aimed(pd.ModeTracking, v3{})
	shell.Transform.Position.Y, shell.Launch.Params.TargetEntity = 500, child
	missile := g.SpawnShell(shell)
	g.Step()
	bomb := g.SpawnShell(bullet(v3{}, v3{}))
	g.Projectile.AddBlast(bomb, pd.Blast{On: pd.TriggerSpawn, Radius: 5})
	s := g.watch(bomb, 1)
	if place, _ := g.Projectile.HomingPlace(missile); g.Rules().Near != 1 || len(s.hits) != 1 || place != (v3{X: 5}) {
		t.Errorf("%d near, followed to %v, and the blast hit %+v", g.Rules().Near, place, s.hits)
	}
	if n := alloctest.Steady(func() { g.run(20) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestATeleportLeavesATargetsMeasuredVelocityAsItWas(t *testing.T) {
	for _, speed := range []float32{6, 600} {
		for _, collides := range []bool{true, false} {
			g, shell := newGame(), aimed(pd.ModeTracking, v3{})
			target, velocity := g.unit(v3{X: 300}, v3{Y: speed}), v3{Y: speed}
			if !collides {
				g.Collision.RemoveCollider(target)
			}
			shell.Launch.Params.TargetEntity, shell.Launch.Params.TargetVelocity = target, velocity
			e := g.SpawnShell(shell)
			for tick := range 10 {
				switch tick {
				case 3:
					g.Core.SetTransformPosition(target, v3{X: 330})
				case 6:
					g.Projectile.SetHomingTarget(e, g.unit(v3{X: -300}, velocity))
				}
				g.Step()
				if drift, _ := g.Projectile.HomingDrift(e); drift.Distance(velocity) > 0.01 {
					t.Errorf("at %v m/s, tick %d measures %v", speed, tick, drift)
				}
			}
		}
	}
}

func TestAHeldShotIsSweptAlongItsParentsMovesButNotItsTeleports(t *testing.T) {
	for to, want := range map[float32]bool{1.8: true, 100: false} {
		g := newGame()
		owner := g.body(v3{X: 50})
		g.unit(v3{X: 25}, v3{})
		g.unit(v3{X: 50, Y: to / 2}, v3{})
		blade := g.attach(g.SpawnShell(aimed(pd.ModeStatic, v3{})), owner, v3{})
		g.Projectile.AddHeld(blade, pd.Held{})
		g.run(3)
		early := !g.Alive(blade)
		g.Core.SetTransformPosition(owner, v3{X: 50, Y: to})
		if g.run(2); early || g.Alive(blade) == want {
			t.Errorf("carried %v m: hit before that %v, and by then %v", to, early, !g.Alive(blade))
		}
	}
}

func TestAShotSparesWhatIsAttachedToItselfItsShooterAndThoseItIgnores(t *testing.T) {
	g, shell := newGame(), bullet(v3{}, v3{X: 60})
	shooter, ignored := g.body(v3{}), g.body(v3{X: 3})
	g.hitbox(g.hitbox(shooter, v3{}), v3{X: 1})
	g.hitbox(ignored, v3{})
	victim := g.hitbox(g.body(v3{X: 6}), v3{})
	shell.Launch.Params.Instigator = shooter
	shell.Launch.Params.Ignore.Append(ignored)
	e := g.SpawnShell(shell)
	g.hitbox(e, v3{})
	g.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerSpawn, Length: 9})
	g.Projectile.AddBlast(e, pd.Blast{On: pd.TriggerDeath, Radius: 9})
	if got := g.watch(e, 20).victims(); !slices.Equal(got, []ecs.Entity{victim, victim, victim}) {
		t.Errorf("hit %v, want %v by beam, contact and blast", got, victim)
	}
}

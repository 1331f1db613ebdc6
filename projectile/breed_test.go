package projectile_test

import (
	"testing"
	"testing/fstest"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/config"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func gameWith(t *testing.T, data string) game {
	t.Helper()
	assets, err := config.Load(arena.Schema(), fstest.MapFS{"shots.yaml": {Data: []byte(data)}})
	if err != nil {
		t.Fatal(err)
	}
	return newGame(ecs.WithAssets(assets))
}

// births runs for a second, and returns the launches by template.
func (g game) births() (spawned map[ecs.TemplateID][]pd.Spawned, refused int) {
	spawned = map[ecs.TemplateID][]pd.Spawned{}
	for range 60 {
		g.Step()
		for _, e := range g.Projectile.SpawnedEvents() {
			spawned[e.Template] = append(spawned[e.Template], e)
		}
		for _, e := range g.Projectile.DiedEvents() {
			if e.Reason == pd.ReasonInvalid {
				refused++
			}
		}
	}
	return spawned, refused
}

func TestChildrenComeOnSpawnHitAndDeath(t *testing.T) {
	g := gameWith(t, `
projectiles:
  Parent:
    ballistic: {Solver: Direct}
    gravity: 0
    pierce: {Budget: 5}
    children:
      - {Template: Flash, On: Spawn}
      - {Template: Spark, On: Hit, Count: 2}
      - {Template: Shard, Count: 3, Spread: [0, 0.5, 0]}
  Flash: {mode: Static, lifespan: 0.1}
  Spark: {ballistic: {Solver: Direct}, gravity: 0, lifespan: 0.05}
  Shard: {mode: Interped}
`)
	shooter := g.unit(v3{}, v3{})
	unit := g.unit(v3{X: 5}, v3{})
	g.wall(v3{X: 20}, v3{Y: 9, Z: 9})
	e, params := g.Spawn(ecs.TemplateNamed("arena.Parent")), pd.DefaultParams()
	params.Direction, params.Instigator = v3{X: 1}, shooter
	g.Projectile.SetLaunchParams(e, params)
	g.Projectile.AddBlast(e, pd.Blast{On: pd.TriggerSpawn, Radius: 9}) // its damage is no contact
	spawned, refused := g.births()
	flashes, sparks, shards := spawned[ecs.TemplateNamed("arena.Flash")], spawned[ecs.TemplateNamed("arena.Spark")], spawned[ecs.TemplateNamed("arena.Shard")]
	if len(flashes) != 1 || len(sparks) != 4 || len(shards) != 3 || refused != 0 || g.Len() != 3 || !g.Alive(unit) {
		t.Fatalf("%d refused, %d alive, and %+v", refused, g.Len(), spawned)
	}
	if !near(sparks[0].Point.X, 4.5, 0.01) || sparks[0].Normal != (v3{X: 1}) || sparks[3].Normal != (v3{X: -1}) {
		t.Errorf("the sparks are %+v", sparks)
	}
	for i, s := range shards {
		if s.Instigator != shooter || !near(s.Point.X, 19.995, 0.005) || s.Normal.X > -0.89 || s.Normal.Z != 0 || s.Normal == shards[(i+1)%3].Normal {
			t.Errorf("shard %d is %+v", i, s)
		}
	}
}

func TestAChildDoesNotHitTheVictimThatItComesFrom(t *testing.T) {
	g := gameWith(t, `
projectiles:
  Parent: {ballistic: {Solver: Direct}, gravity: 0, children: [{Template: Child}]}
  Child: {ballistic: {Solver: Direct}, gravity: 0}
`)
	g.unit(v3{X: 5}, v3{})
	behind, params := g.unit(v3{X: 9}, v3{}), pd.DefaultParams()
	params.Direction = v3{X: 1}
	e := g.Spawn(ecs.TemplateNamed("arena.Parent"))
	g.Projectile.SetLaunchParams(e, params)
	g.watch(e, 99)
	g.Step()
	if s := g.watch(g.Projectile.SpawnedEvents()[0].Projectile, 99); s.end.Victim != behind {
		t.Errorf("got %+v", s.end)
	}
}

func TestACycleThatNoConfigCheckSawIsCutAtLaunch(t *testing.T) {
	g := gameWith(t, `
templates:
  Hen: {from: projectile.Static, fragments: [projectile.Offspring], defaults: {projectile.Offspring: {Children: [{Template: Egg, On: Spawn, Count: 3}]}}}
  Egg: {from: Hen, defaults: {projectile.Offspring: {Children: [{Template: Hen, On: Spawn}]}}}
`)
	g.Spawn(ecs.TemplateNamed("arena.Hen"))
	if _, refused := g.births(); g.Len() != 4 || refused != 3 {
		t.Errorf("%d are alive, and %d were refused", g.Len(), refused)
	}
}

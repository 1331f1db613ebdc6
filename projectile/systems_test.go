package projectile_test

import (
	"bytes"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

type v3 = detmath.Vec3

type logic struct{}

// Fire scatters projectiles of every mode over a field of 60 m by 60 m. One in 32 is a Cluster, spawned by ID.
func (logic) Fire(s arena.FireSystem) {
	s.Rules().Sighted += int32(s.Colliders().Len())
	var units []ecs.Entity
	for c := range s.Units().Chunks() {
		units = c.Entities()
	}
	shell, random := arena.DefaultShell(), s.Random()
	shell.Launch.Ballistic.Speed, shell.Launch.Interped.Spread, shell.Poison.Dose = 25, v3{Y: 3, Z: 3}, 1
	for i := range s.Rules().Volley {
		p := &shell.Launch.Params
		shell.Transform.Position, shell.Launch.Lifespan = scatter(random, 30, 1), random.Range(0.1, 1)
		p.Mode, p.Direction, p.TargetEntity = pd.Mode(random.IntN(5)), scatter(random, 1, 0.1), units[random.IntN(len(units))]
		p.TargetVelocity = scatter(random, 1, 0)
		p.Ignore.Assign(units[:i%2]...)
		if i%32 != 0 {
			s.SpawnShell(shell)
			continue
		}
		e := s.Spawn(arena.ClusterTemplate)
		s.SetTransformPosition(e, shell.Transform.Position)
		s.SetLaunchParams(e, *p)
	}
}

func (logic) Envenom(s arena.EnvenomSystem) {
	found := s.Found()
	found.Neighbors = s.Colliders().Within(found.Neighbors[:0], v3{}, 5, spatial.AllLayers)
	s.Rules().Near = int32(len(found.Neighbors))
	for _, hit := range s.HitEvents() {
		dose, _ := s.PoisonDose(hit.Projectile)
		poisoned, _ := s.WalkerPoisoned(hit.Victim)
		s.SetWalkerPoisoned(hit.Victim, poisoned+dose)
	}
}

func scatter(r *detmath.Rand, wide, high float32) v3 {
	return v3{X: r.Range(-wide, wide), Y: r.Range(-wide, wide), Z: r.Range(-high, high)}
}

type game struct {
	*arena.World
	Step func()
}

func newGame(options ...ecs.Option) game {
	w := arena.NewWorld(options...)
	return game{w, arena.NewSchedule(w, logic{}).Step}
}

func (g game) run(ticks int) {
	for range ticks {
		g.Step()
	}
}

func (g game) unit(at, velocity v3) ecs.Entity {
	unit := arena.DefaultUnit()
	unit.Transform.Position, unit.Walker.Velocity = at, velocity
	return g.SpawnUnit(unit)
}

// bullet returns a shell that flies straight.
func bullet(at, velocity v3) arena.Shell {
	shell := arena.DefaultShell()
	shell.Transform.Position, shell.Flight.Velocity, shell.Flight.GravityScale = at, velocity, 0
	shell.Launch.Ballistic = pd.BallisticMotion{Solver: pd.SolverDirect}
	return shell
}

// aimed returns a shell that goes from the origin to a place.
func aimed(mode pd.Mode, target v3) arena.Shell {
	shell := arena.DefaultShell()
	shell.Launch.Params.Mode, shell.Launch.Params.Target, shell.Launch.Lifespan = mode, target, 60
	return shell
}

func (g game) wall(at, halfSize v3) ecs.Entity {
	wall := cd.DefaultWall()
	wall.Transform.Position, wall.Box.HalfSize = at, halfSize
	return g.Collision.SpawnWall(wall)
}

// A story is what happened to one projectile.
type story struct {
	path       []v3 // after each tick that it survived
	velocities []v3
	hits       []pd.Hit
	hitTicks   []int
	end        pd.Died // zero if it is still alive
	ticks      int
}

// watch steps until e dies, for at most that many ticks.
func (g game) watch(e ecs.Entity, ticks int) (s story) {
	for ; g.Alive(e) && s.ticks < ticks; s.ticks++ {
		g.Step()
		if at, ok := g.Core.TransformPosition(e); ok {
			velocity, _ := g.Projectile.FlightVelocity(e)
			s.path, s.velocities = append(s.path, at), append(s.velocities, velocity)
		}
		for _, hit := range g.Projectile.HitEvents() {
			if hit.Projectile == e {
				s.hits, s.hitTicks = append(s.hits, hit), append(s.hitTicks, s.ticks)
			}
		}
		for _, died := range g.Projectile.DiedEvents() {
			if died.Projectile == e {
				s.end = died
			}
		}
	}
	return s
}

func (g game) fly(shell arena.Shell) story { return g.watch(g.SpawnShell(shell), 4000) }

func (s story) victims() (victims []ecs.Entity) {
	for _, hit := range s.hits {
		victims = append(victims, hit.Victim)
	}
	return victims
}

func near(a, b, tolerance float32) bool { return a-b <= tolerance && b-a <= tolerance }

// newBattle settles at about 20 projectiles in flight for each of a volley.
func newBattle(volley int32, options ...ecs.Option) game {
	g, random := newGame(options...), detmath.NewRand(7)
	for range 100 {
		g.unit(scatter(&random, 30, 1), scatter(&random, 0.5, 0))
	}
	g.wall(v3{X: 10}, v3{Y: 20, Z: 2})
	*g.Collision.Ground() = cd.Ground{Layers: 1, Normal: v3{Z: 1}, Height: -1.5}
	g.Rules().Volley = volley
	return g
}

func TestARestoreInMidFlightChangesNothing(t *testing.T) {
	g, restored, copied := newBattle(50), newGame(), newBattle(80)
	g.run(30)
	g.SpawnShell(bullet(v3{}, v3{X: 9})) // not launched yet
	copied.run(45)
	copied.CopyFrom(g.World)
	if err := restored.Restore(g.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	hits := 0
	for tick := range 60 {
		g.Step()
		hits += len(g.Projectile.HitEvents())
		for name, other := range map[string]game{"restored": restored, "copied": copied} {
			if other.Step(); !bytes.Equal(other.AppendSnapshot(nil), g.AppendSnapshot(nil)) {
				t.Fatalf("the %s world differs after %d ticks", name, tick+1)
			}
		}
	}
	if hits < 100 || g.Rules().Sighted != 90*101 {
		t.Errorf("%d hits, and %d colliders seen in phase Update", hits, g.Rules().Sighted)
	}
}

func TestWorkersChangeNeitherStateNorEvents(t *testing.T) {
	games := []game{newBattle(1600), newBattle(1600, ecs.WithWorkers(2)), newBattle(1600, ecs.WithWorkers(8))}
	for tick := range 40 {
		for i, g := range games {
			g.Step()
			if g.Checksum() != games[0].Checksum() || !slices.Equal(g.Projectile.HitEvents(), games[0].Projectile.HitEvents()) ||
				!slices.Equal(g.Projectile.DiedEvents(), games[0].Projectile.DiedEvents()) {
				t.Fatalf("game %d differs at tick %d", i, tick)
			}
		}
	}
	if n := games[0].Shots().Count(); n < 30_000 || len(games[0].Projectile.HitEvents()) == 0 {
		t.Errorf("%d shells are too few to split the kernels, or none hit", n)
	}
}

func TestASteadyBattleDoesNotAllocate(t *testing.T) {
	for _, workers := range []int{1, 2} {
		g := newBattle(160, ecs.WithWorkers(workers))
		g.run(100)
		g.Rules().Volley = 32
		g.run(100)
		if n := alloctest.Steady(func() { g.run(1000) }); n != 0 {
			t.Errorf("%d workers: %v allocations in 1,000 ticks", workers, n)
		}
	}
}

func TestAGameSystemQueriesTheColliders(t *testing.T) {
	g := newGame()
	g.unit(v3{X: 5.4}, v3{})
	g.unit(v3{X: 5.6}, v3{})
	g.wall(v3{Y: 9}, v3{Y: 4.5})
	if g.Step(); g.Rules().Near != 2 {
		t.Errorf("%d colliders are within 5 m, want 2", g.Rules().Near)
	}
}

package projectile_test

import (
	"bytes"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type v3 = detmath.Vec3

type logic struct{}

// Fire scatters shells over a field of 60 m by 60 m.
func (logic) Fire(s arena.FireSystem) {
	s.Rules().Sighted += int32(s.Colliders().Len())
	shell, random := arena.DefaultShell(), s.Random()
	for range s.Rules().Volley {
		shell.Transform.Position, shell.Flight.Velocity = scatter(random, 30, 1), scatter(random, 40, 4)
		shell.Shot.Lifespan, shell.Poison.Dose = random.Range(0.1, 1), 1
		s.SpawnShell(shell)
	}
}

func (logic) Envenom(s arena.EnvenomSystem) {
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
	shell.Transform.Position, shell.Flight.Velocity, shell.Arc.GravityScale = at, velocity, 0
	return shell
}

// newBattle settles at about 25 shells in flight for each of a volley.
func newBattle(volley int32, options ...ecs.Option) game {
	g, random := newGame(options...), detmath.NewRand(7)
	for range 100 {
		g.unit(scatter(&random, 30, 1), scatter(&random, 0.5, 0))
	}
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
	if hits < 100 || g.Rules().Sighted != 0 {
		t.Errorf("%d hits, and %d colliders seen before the index was built", hits, g.Rules().Sighted)
	}
}

func TestWorkersChangeNeitherStateNorEvents(t *testing.T) {
	games := []game{newBattle(800), newBattle(800, ecs.WithWorkers(2)), newBattle(800, ecs.WithWorkers(8))}
	for tick := range 50 {
		for i, g := range games {
			g.Step()
			if g.Checksum() != games[0].Checksum() || !slices.Equal(g.Projectile.DiedEvents(), games[0].Projectile.DiedEvents()) {
				t.Fatalf("game %d differs at tick %d", i, tick)
			}
		}
	}
	if n := games[0].Shots().Count(); n < 17_000 || len(games[0].Projectile.HitEvents()) == 0 {
		t.Errorf("%d shells are too few to split the kernels, or none hit", n)
	}
}

func TestASteadyBattleDoesNotAllocate(t *testing.T) {
	for _, workers := range []int{1, 2} {
		g := newBattle(120, ecs.WithWorkers(workers))
		g.run(100)
		g.Rules().Volley = 60
		g.run(100)
		debug.FreeOSMemory()
		if n := testing.AllocsPerRun(1, func() { g.run(1000) }); n != 0 {
			t.Errorf("%d workers: %v allocations in 1,000 ticks", workers, n)
		}
	}
}

package projectile_test

import (
	"math"
	"slices"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func TestALaunchIsReportedOnceWithItsOwnTemplate(t *testing.T) {
	g, shell := newGame(), bullet(v3{X: 1}, v3{Y: 30})
	shell.Shot.Instigator, shell.Shot.Damage = g.unit(v3{Z: 50}, v3{}), 7
	want := []pd.Spawned{
		{
			Projectile: g.SpawnShell(shell), Instigator: shell.Shot.Instigator, Template: arena.ShellTemplate,
			Damage: 7, Point: v3{X: 1}, Normal: v3{Y: 1}, Reason: pd.ReasonLaunch,
		},
		{Projectile: g.Spawn(arena.DudTemplate), Template: arena.DudTemplate},
	}
	for range 2 {
		if g.Step(); !slices.Equal(g.Projectile.SpawnedEvents(), want) {
			t.Errorf("got %+v, want %+v", g.Projectile.SpawnedEvents(), want)
		}
		want = nil
	}
}

func TestALifespanIsAWholeNumberOfTicks(t *testing.T) {
	for seconds, ticks := range map[float32]uint64{1e-9: 1, 0.1: 6, 0.11: 7, 1: 60, 100: 6000, 0: 7000, 1e9: 7000} {
		g, shell := newGame(), bullet(v3{}, v3{})
		shell.Launch.Lifespan = seconds
		e := g.SpawnShell(shell)
		for g.Alive(e) && g.Tick() < 7000 {
			g.Step()
		}
		var want []pd.Died
		if ticks < 7000 {
			want = append(want, pd.Died{Projectile: e, Template: arena.ShellTemplate, Reason: pd.ReasonLifespan})
		}
		if g.Tick() != ticks || !slices.Equal(g.Projectile.DiedEvents(), want) {
			t.Errorf("%v s: flew %d ticks, want %d; events %+v", seconds, g.Tick(), ticks, g.Projectile.DiedEvents())
		}
	}
}

func TestUnusableLaunchValuesLeaveNoTraceInTheWorld(t *testing.T) {
	var shell arena.Shell
	at, flight, params := &shell.Transform, &shell.Flight, &shell.Launch.Params
	for i, field := range []*float32{
		&flight.Radius, &shell.Launch.Lifespan, // these two can't be negative either
		&at.Position.X, &at.Position.Z, &at.Rotation.Y, &at.Rotation.W, &at.Scale.Y,
		&flight.Velocity.Y, &shell.Flight.GravityScale, &shell.Shot.Damage,
		&params.Target.X, &params.TargetVelocity.Y, &params.Direction.Z, &params.Multipliers.Ballistic.Speed, &shell.Launch.Ballistic.Pitch,
	} {
		values := []float32{nan, -nan, inf, -inf, math.MaxFloat32}
		if i < 2 {
			values = append(values, -1)
		}
		sums := map[uint64]bool{}
		for _, bad := range values {
			shell = arena.DefaultShell()
			*field = bad
			g := newGame()
			g.unit(v3{}, v3{})
			e := g.SpawnShell(shell)
			g.Step()
			want := []pd.Died{{Projectile: e, Template: arena.ShellTemplate, Reason: pd.ReasonInvalid}}
			if p := g.Projectile; g.Alive(e) || !slices.Equal(p.DiedEvents(), want) || len(p.SpawnedEvents())+len(p.HitEvents()) > 0 {
				t.Errorf("field %d = %v: alive %v, died %+v", i, bad, g.Alive(e), p.DiedEvents())
			}
			sums[g.Checksum()] = true
		}
		if len(sums) != 1 {
			t.Errorf("field %d: the bad value reached the checksum", i)
		}
	}
}

func TestAFlightThatLeavesTheRangeEndsAtItsLastGoodPlace(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(game, ecs.Entity)
		want  v3
	}{
		"velocity": {func(g game, e ecs.Entity) { g.Projectile.SetFlightVelocity(e, v3{Y: inf}) }, v3{X: 3}},
		"gravity":  {func(g game, _ ecs.Entity) { g.Collision.Gravity().Acceleration.Z = nan }, v3{X: 3}},
		"position": {func(g game, e ecs.Entity) { g.Core.SetTransformPosition(e, v3{X: nan}) }, v3{}},
	} {
		g := newGame()
		g.unit(v3{Z: 9}, v3{})
		shells := slices.Clone(g.SpawnShellBatch(bullet(v3{X: 3}, v3{}), 11)) // a vector of rows, and a tail
		g.Step()
		var want []pd.Died
		for _, e := range shells {
			c.spoil(g, e)
			want = append(want, pd.Died{Projectile: e, Template: arena.ShellTemplate, Point: c.want, Reason: pd.ReasonInvalid})
		}
		g.Step()
		got := slices.SortedFunc(slices.Values(g.Projectile.DiedEvents()), func(a, b pd.Died) int { return a.Projectile.Compare(b.Projectile) })
		if g.Len() != 1 || !slices.Equal(got, want) {
			t.Errorf("%s: %d entities, and %+v", name, g.Len(), got)
		}
	}
}

func TestAnUnusableShellSpoilsNoOtherOfItsVolley(t *testing.T) {
	for _, spoiled := range []int{-1, 0, 4, 9} {
		g := newGame()
		var want []ecs.Entity
		for i := range 10 {
			shell := bullet(v3{X: float32(i)}, v3{})
			if shell.Poison.Dose = int32(i); i == spoiled {
				shell.Flight.Radius = nan
				g.SpawnShell(shell)
			} else {
				want = append(want, g.SpawnShell(shell))
			}
		}
		g.Step()
		var got []ecs.Entity
		for r := range g.Shots().Rows() {
			got = append(got, r.Entity())
			if dose, _ := g.PoisonDose(r.Entity()); r.TransformPosition().X != float32(dose) || g.Projectile.HasLaunch(r.Entity()) {
				t.Errorf("spoiled %d: shell %d is at %v, or still launching", spoiled, dose, r.TransformPosition())
			}
		}
		slices.SortFunc(got, ecs.Entity.Compare)
		if err := g.Dynamic().Verify(); err != nil || !slices.Equal(got, want) {
			t.Errorf("spoiled %d: got %v, want %v (%v)", spoiled, got, want, err)
		}
	}
}

func TestWorkersLaunchASalvoAsItsShotsWouldBeLaunchedAlone(t *testing.T) {
	shellOf := func(i int) arena.Shell {
		shell := aimed(pd.Mode(1+i%4), v3{X: float32(10 + i%300), Y: 5}) // the farthest are out of an arc's reach
		shell.Launch.Params.Seed, shell.Launch.Interped.Spread = uint32(1+i), v3{Y: 3}
		if i%7 == 0 {
			shell.Flight.Radius = nan
		}
		shell.Launch.Params.Ignore.Assign(ecs.EntityFromBits(1<<40 + uint64(i)))
		return shell
	}
	salvo, shots := newGame(ecs.WithWorkers(4)), make([]ecs.Entity, 17_000) // more than are launched at a time
	for i := range shots {
		shots[i] = salvo.SpawnShell(shellOf(i))
	}
	salvo.Step()
	alone := newGame()
	var spawned []pd.Spawned
	var died []pd.Died
	for i, e := range shots {
		single := alone.SpawnShell(shellOf(i))
		alone.Step()
		for _, event := range alone.Projectile.SpawnedEvents() {
			event.Projectile = e
			spawned = append(spawned, event)
		}
		for _, event := range alone.Projectile.DiedEvents() {
			event.Projectile = e
			died = append(died, event)
		}
		got, _ := salvo.Core.TransformPosition(e)
		if want, _ := alone.Core.TransformPosition(single); got != want {
			t.Fatalf("shot %d is at %v, want %v", i, got, want)
		}
		ignored, _ := salvo.Projectile.Ignoring(e)
		if want, _ := alone.Projectile.Ignoring(single); ignored != want {
			t.Fatalf("shot %d ignores %v, want %v", i, ignored, want)
		}
		alone.Despawn(single)
	}
	if len(died) < len(shots)/7 || !slices.Equal(salvo.Projectile.SpawnedEvents(), spawned) || !slices.Equal(salvo.Projectile.DiedEvents(), died) {
		t.Errorf("the events differ from the %d and %d of single shots", len(spawned), len(died))
	}
}

func TestUnseededShotsOfASalvoSpreadApartAndAlikeOnAnyWorkers(t *testing.T) {
	var sums []uint64
	for _, workers := range []int{1, 4} {
		g, shell := newGame(ecs.WithWorkers(workers)), aimed(pd.ModeInterped, v3{X: 100})
		shell.Launch.Interped.Spread = v3{Y: 3, Z: 3}
		shots := slices.Clone(g.SpawnShellBatch(shell, 1000))
		g.Step()
		bulges := map[v3]bool{}
		for _, e := range shots {
			bulge, _ := g.Projectile.GlideBulge(e)
			bulges[bulge] = true
		}
		if sums = append(sums, g.Checksum()); len(bulges) != len(shots) || sums[0] != g.Checksum() {
			t.Errorf("%d workers: %d different curves, and the checksums %x", workers, len(bulges), sums)
		}
	}
}

package game

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/runtime/collision/config"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// The match has 12 ticks of 1/8 s. A hero walks, 11 movers drift, and a shell kills a tank. Far from
// them a runner crosses a yard, an agent walks round a hut, and two ovens warm each other.
// Handles are given out in the order of setUp.
const middle, end = 6, 12

var (
	hero, limb, tank    = handle(11), handle(12), handle(13)
	runner, agent, oven = handle(16), handle(18), handle(19)
)

func handle(index uint64) ecs.Entity { return ecs.EntityFromBits(1<<32 | index) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, text string, got ...any) {
	t.Helper()
	if got := fmt.Sprintln(got...); got != text+"\n" {
		t.Errorf("got  %swant %s", got, text)
	}
}

func value[T any](v T, _ bool) T { return v }

func empty(t *testing.T) (*World, *ecs.Schedule) {
	assets, err := config.Load(Schema(), os.DirFS("data"))
	must(t, err)
	ground := navigation.Map{Width: 6, Height: 5, Origin: detmath.Vec2{X: -40, Y: -40}, Memory: 2}
	w := NewWorld(ecs.WithAssets(assets), navigation.WithMap(ground), ecs.WithSeed(7), ecs.WithTickRate(8), ecs.WithWorkers(2))
	return w, NewSchedule(w, rules{})
}

func setUp(t *testing.T) (*World, *ecs.Schedule) {
	w, schedule := empty(t)
	// A vector holds 4 of these, so the kernel has whole vectors and a rest.
	for i, e := range slices.Clone(w.SpawnMoverBatch(Mover{Velocity: Velocity{X: 1, Y: -2}}, 11)) {
		w.SetPositionX(e, float64(i))
	}
	w.SpawnHero(DefaultHero())
	arm := DefaultLimb()
	arm.Parent.Entity, arm.LocalTransform.Position.Z = hero, 1
	w.SpawnLimb(arm)
	w.SetPilotTarget(hero, w.Spawn(ecs.TemplateNamed("game.Tank")))
	route, _ := w.RouteStops(hero)
	route.Append(Waypoint{At: detmath.Vec2{X: 3, Y: 4}})

	from, params := core.DefaultTransform(), projectiledata.DefaultParams()
	from.Position.Y, params.Target = 20, detmath.Vec3{X: 10, Y: 20}
	_, err := projectile.Spawn(w.Projectile, w.Template(ShellTemplate), from, params)
	must(t, err)
	populate(w)
	w.Despawn(handle(0))
	return w, schedule
}

func populate(w *World) {
	w.Spawn(ecs.TemplateNamed("game.Yard"))
	run := DefaultRunner()
	run.Transform.Position, run.Intent.Move.X = detmath.Vec3{X: 32, Y: -42, Z: 1}, 1
	w.SpawnRunner(run)

	hut, walker := nd.DefaultBuilding(), nd.DefaultWalker()
	hut.Transform.Position = detmath.Vec3{X: -37.5, Y: -38.5}
	walker.Transform.Position, walker.Goal = detmath.Vec3{X: -39.5, Y: -38.5}, nd.MoveTo(detmath.Vec3{X: -34.5, Y: -38.5})
	w.Navigation.SpawnBuilding(hut)
	w.Navigation.SpawnWalker(walker)

	for i := range 2 {
		e := w.Spawn(ecs.TemplateNamed("game.Oven"))
		w.SetStoveAt(e, detmath.Vec2{X: float32(i)})
		w.SetStoveTends(e, hero)
	}
}

func input(_ ecs.Seat, tick uint64) Input {
	in := Input{Move: detmath.Vec2{X: 0.5}, Kick: tick == 3}
	if tick%4 == 0 {
		in.Held = ButtonsJump | ButtonsFire
	}
	return in
}

func frameOf(tick uint64) *ecs.Frame {
	frame := new(ecs.Frame)
	ecs.SetInput(frame, 0, input(0, tick))
	switch tick {
	case 0:
		ecs.AddCommand(frame, ecs.Host, syncdata.ChangeSeat{Seat: 0, Change: syncdata.ChangeJoined})
	case 2:
		ecs.AddCommand(frame, 0, Build{Tile: 1})
	case 5:
		ecs.AddCommand(frame, 0, Build{Tile: 3})
	}
	return frame
}

func play(t *testing.T, schedule *ecs.Schedule, until uint64) {
	for w := schedule.World(); w.Tick() < until; {
		must(t, schedule.StepFrame(frameOf(w.Tick())))
	}
}

// wantMiddle and wantEnd hold only what follows from this game's rules and from what the
// built-in modules promise, and so no checksum and not the tick of the hit.
func wantMiddle(t *testing.T, w *World) {
	t.Helper()
	want(t, "6 7 8 22", w.Tick(), w.Seed(), w.TickRate(), w.Len())
	want(t, "{1.75 -1.5} {10.75 -1.5}", value(w.Position(handle(1))), value(w.Position(handle(10))))
	want(t, "{3 0 0} {3 0 1}", value(w.Core.TransformPosition(hero)), value(w.Core.TransformPosition(limb)))
	want(t, "2 {7 0} true", value(w.PilotJumps(hero)), value(w.Shield(hero)), slices.Equal(slices.Collect(w.Hunters(tank)), []ecs.Entity{hero}))
	health, _ := w.Health(tank)
	want(t, "7 Blue true {10 0} false", health.Current, health.Side, health.Kind == ecs.TemplateNamed("game.Tank"), value(w.Shield(tank)), w.ShieldOn(tank))
	want(t, "5 11 1 [0 5 0 9]", w.Tally().Pings, w.Tally().Newcomers, len(w.PingEvents()), w.Tiles())
	stove, _ := w.Stove(oven)
	want(t, "{2 -2} Coal 14 3 48", stove.Tile, stove.Burns, stove.Stock[FuelCoal], stove.Warmth, w.Hearth().Heat)
}

func wantEnd(t *testing.T, w *World) {
	t.Helper()
	want(t, "12 20 false", w.Tick(), w.Len(), w.Alive(tank))
	for i := range uint64(9) {
		want(t, fmt.Sprint(Position{X: float64(i) + 2.5, Y: -3}), value(w.Position(handle(i+1))))
	}
	want(t, "{11 -2} true 11", value(w.Position(handle(10))), w.HasFrozen(handle(10)), w.Movers().Count())
	want(t, "{0 1} true", value(w.Position(ecs.EntityFromBits(2<<32))), w.HasVelocity(handle(21)))
	want(t, "{6 0 0} {6 0 1}", value(w.Core.TransformPosition(hero)), value(w.Core.TransformPosition(limb)))
	want(t, "3 true {4 2}", value(w.PilotJumps(hero)), value(w.PilotTarget(hero)).IsZero(), value(w.Shield(hero)))
	route, _ := w.Route(hero)
	want(t, "[{2 {0 0}} {0 {3 4}}] [5 6] été", route.Stops.Slice(), route.Ammo, route.Label)
	// The long number pins the first draw of a system's random stream.
	want(t, "{1 9 12 -2 7047986641012707993} [0 5 0 9] 1", *w.Tally(), w.Tiles(), w.Sync.Seats().Taken)
	// Lucky pins a kernel's random numbers.
	want(t, "{96 14 1 3} 6", *w.Hearth(), value(w.StoveWarmth(oven)))
	ran, walked := value(w.Core.TransformPosition(runner)), value(w.Core.TransformPosition(agent))
	want(t, "true true true", ran.X > 36, value(w.Character.MotionGrounded(runner)), walked.X > -37)
	must(t, w.Dynamic().Verify())
}

func TestTheMatchGoesAsWrittenOut(t *testing.T) {
	w, schedule := setUp(t)
	play(t, schedule, middle)
	past := Bind(w.Clone())
	play(t, schedule, end)
	wantEnd(t, w)
	want(t, "1", w.Scratch().Hits)

	sum := w.Checksum()
	w.CopyFrom(past)
	wantMiddle(t, w)
	play(t, schedule, end)
	want(t, "true", w.Checksum() == sum)
}

func TestAccessorsAndValues(t *testing.T) {
	w, _ := setUp(t)
	for c := range w.Movers().Chunks() {
		copy(c.Position().Y(), c.Velocity().X())
	}
	sum := 0.0
	for r := range w.Movers().Rows() {
		sum += r.PositionX() + r.PositionY()
	}
	want(t, "65", sum)

	shielded := 0
	for r := range w.Living().Rows() {
		if _, ok := r.Shield(); ok {
			shielded++
		}
	}
	want(t, "1 true true", shielded, w.SetShieldOn(tank, true), w.ShieldOn(tank))
	want(t, "2 true false", w.AddFrozenBatch(w.Living()), w.RemoveFrozen(hero), w.RemoveFrozen(hero))
	want(t, "10 0", w.RemoveVelocityBatch(w.Movers()), w.Movers().Count())
	want(t, "true true false", w.AddVelocity(hero, Velocity{X: 2}), w.Despawn(hero), w.Alive(limb))

	unit := w.Template(UnitTemplate)
	HealthKey.Set(unit, Health{Current: 3})
	want(t, "3 true", value(w.HealthCurrent(w.SpawnFrom(unit))), ShieldKey.Remove(unit))

	wire, err := DefaultRoute().AppendBinary(nil)
	must(t, err)
	want(t, "0100020000000000000000050006000500c3a974c3a9", fmt.Sprintf("%x", wire))
	var route Route
	must(t, route.UnmarshalBinary(wire))
	want(t, "true false", route == DefaultRoute(), route.Label.Set("too long"))
	want(t, "true 2", route.Stops.Insert(0, Waypoint{}), route.Stops.Len())
	route.Stops.Delete(0)
	want(t, "2 Jump|Fire 3", route.Stops.At(0).Wait, ButtonsJump|ButtonsFire, MaxStops)

	other := NewWorld(WithTilesLength(2), WithCosts([]uint8{1}))
	want(t, "[0 0] [1]", other.Tiles(), other.Costs())
}

package collision_test

import (
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/spatial"
	"github.com/ecsgen/ecsgen/runtime/support"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

type v3 = detmath.Vec3

var everything = spatial.Filter{Mask: spatial.AllLayers}

// A game has one system, Look, which may use the index in phase Update.
type game struct {
	*cd.World
	schedule *ecs.Schedule
	look     func()
	cache    *scenery.Cache
}

func moduleOf(t testing.TB, text string) *support.Module {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(text)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	return support.NewModule("game", string(desc.EncodeModule(model.Module)), cd.EcsgenModule)
}

// A spy notes where the private resource is.
type spy struct {
	views.Systems
	g *game
}

func (s spy) IndexColliders(system views.IndexCollidersSystem) {
	s.g.cache = system.Scenery()
	s.Systems.IndexColliders(system)
}

func newGame(t testing.TB, options ...ecs.Option) *game {
	g := &game{World: cd.Bind(moduleOf(t, "imports: [collision]\nsystems: {Look: {read: [collision.Colliders]}}").NewWorld(options)), look: func() {}}
	g.schedule = support.NewSchedule(g.World.World,
		core.EcsgenRunners(g.Core, hierarchy.NewSystems()), cd.EcsgenRunners(g.World, views.Implement(spy{collision.NewViews(), g})),
		[]support.Runner{support.Go("game.Look", func(*ecs.System) { g.look() }, nil)})
	return g
}

func (g *game) run(ticks int) {
	for range ticks {
		g.schedule.Step()
	}
}

func (g *game) body(at v3) ecs.Entity {
	e := g.Spawn(core.SpatialTemplate)
	g.Core.SetTransformPosition(e, at)
	return e
}

func (g *game) unit(at v3) ecs.Entity {
	e := g.body(at)
	g.AddCollider(e, cd.DefaultCollider())
	return e
}

func (g *game) wall(at v3) ecs.Entity {
	wall := cd.DefaultWall()
	wall.Transform.Position = at
	return g.SpawnWall(wall)
}

func (g *game) attach(e, parent ecs.Entity, offset v3) ecs.Entity {
	local := core.DefaultLocalTransform()
	local.Position = offset
	g.Core.AddLocalTransform(e, local)
	g.Core.AddParent(e, core.Parent{Entity: parent})
	return e
}

// at returns what the index has at a point, or none.
func (g *game) at(point v3) ecs.Entity {
	var room [4]spatial.Contact
	if found := g.Colliders().Overlap(room[:0], spatial.Probe{Center: point}, everything); len(found) > 0 {
		return found[0].Entity()
	}
	return ecs.Entity{}
}

func TestTheIndexHasEachColliderWhereItBeginsTheTickAndThenWhereItEndsIt(t *testing.T) {
	g := newGame(t)
	unit, wall := g.unit(v3{X: 10}), g.wall(v3{X: 20})
	*g.Ground() = cd.Ground{Layers: 1, Normal: v3{Z: 1}, Height: -5}
	g.look = func() {
		g.Core.SetTransformPosition(unit, v3{X: 30})
		g.Core.SetTransformPosition(wall, v3{X: 40})
		hit, _ := g.Colliders().Cast(spatial.Probe{Radius: 1}, v3{Z: -8}, everything)
		if g.at(v3{X: 10}) != unit || g.at(v3{X: 20}) != wall || hit.Time != 0.5 {
			t.Error("phase Update does not see how the tick began")
		}
	}
	if g.run(1); g.at(v3{X: 30}) != unit || g.at(v3{X: 40}) != wall || g.Colliders().Len() != 2 {
		t.Error("the end of the tick does not see the moves")
	}
}

func TestAMoverInPhysicsSeesWhereUpdateLeftEachCollider(t *testing.T) {
	g := &game{World: cd.Bind(moduleOf(t, `
imports: [collision]
systems: {Shift: {}, Look: {phase: Physics, before: collision.PlaceColliders, read: [collision.Colliders]}}`).NewWorld(nil))}
	unit, wall, seen := g.unit(v3{X: 10}), g.wall(v3{X: 20}), false
	shift := func(*ecs.System) {
		g.Core.SetTransformPosition(unit, v3{X: 30})
		g.Core.SetTransformPosition(wall, v3{X: 40})
	}
	look := func(*ecs.System) { seen = g.at(v3{X: 30}) == unit && g.at(v3{X: 40}) == wall }
	support.NewSchedule(g.World.World, core.EcsgenRunners(g.Core, hierarchy.NewSystems()), cd.EcsgenRunners(g.World, collision.NewSystems()),
		[]support.Runner{support.Go("game.Shift", shift, nil), support.Go("game.Look", look, nil)}).Step()
	if !seen {
		t.Error("it sees them where they began the tick")
	}
}

func TestANewChildIsNotFoundAtTheOrigin(t *testing.T) {
	for _, static := range []bool{false, true} {
		g := newGame(t)
		parent, spawn := g.body(v3{X: 9}), g.unit
		if static {
			spawn = g.wall
		}
		away, home := g.attach(spawn(v3{}), parent, v3{Y: 5}), g.attach(spawn(v3{}), parent, v3{X: -9})
		want := 1
		g.look = func() {
			if g.at(v3{}) != home || g.Colliders().Len() != want {
				t.Errorf("static %v, tick %d: %d colliders, and %v at the origin", static, g.Tick(), g.Colliders().Len(), g.at(v3{}))
			}
			want = 2
		}
		for range 3 {
			if g.run(1); g.at(v3{X: 9, Y: 5}) != away {
				t.Errorf("static %v: the child is not where its parent puts it", static)
			}
		}
	}
}

func TestAPredictedSystemBringsTheEarlyIndexAlong(t *testing.T) {
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(`
imports: [sync, collision]
fragments: {Pilot: {fields: {Seat: uint8}}}
systems: {Walk: {phase: Physics, read: [collision.Colliders], write: [Pilot]}}
replicate: {owner: Pilot.Seat, predict: [Walk], fragments: {Pilot: }}`)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	if got := model.Schema.Replication.Predict; len(got) != 3 || got[1] != "collision.IndexEarly" || got[2] != "collision.IndexUpdated" {
		t.Errorf("a client predicts %v", got)
	}
}

func TestStaticsAreIndexedOnceThroughRollbacksAndRestores(t *testing.T) {
	g := newGame(t)
	for i := range 200 {
		g.wall(v3{X: float32(i)})
	}
	unit, history := g.unit(v3{Y: 5}), ecs.NewHistory(g.World.World)
	for tick := range 30 {
		g.Core.SetTransformPosition(unit, v3{X: float32(tick), Y: 5})
		g.run(1)
		if history.Save(); tick%5 == 4 {
			history.Restore(g.Tick() - 3)
		}
	}
	g.World.World.CopyFrom(g.Clone())
	if err := g.Restore(g.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	if g.run(2); g.cache.Builds != 1 || g.Colliders().Len() != 201 {
		t.Errorf("%d builds, and %d colliders", g.cache.Builds, g.Colliders().Len())
	}
	g.cache.Gathered = nil
	if g.run(3); g.cache.Gathered != nil {
		t.Error("the statics were read again though none was written")
	}
}

// The model is the world itself: each static is looked for where its fragments say that it is.
func TestAStaticThatChangesAnywayIsRight(t *testing.T) {
	g, random := newGame(t), detmath.NewRand(3)
	history := ecs.NewHistory(g.World.World)
	check := func() {
		n := 0
		for e := range g.Entities(nil) {
			at, _ := g.Core.TransformPosition(e)
			half, isBox := g.BoxHalfSize(e)
			if layers, ok := g.ColliderLayers(e); ok {
				n++
				if g.at(at) != e && layers != 0 || layers == 0 && g.at(at) == e || isBox && layers != 0 && (g.at(at.Add(v3{Z: 1})) == e) != (half.Z > 1) {
					t.Fatalf("tick %d: %v is not indexed as it is", g.Tick(), e)
				}
			}
		}
		if g.Colliders().Len() != n {
			t.Fatalf("tick %d: %d colliders are indexed, of %d", g.Tick(), g.Colliders().Len(), n)
		}
	}
	place := 0
	edit := func() {
		var victim ecs.Entity
		for e := range g.Entities(nil) {
			if victim.IsZero() || random.IntN(4) == 0 {
				victim = e
			}
		}
		place += 3
		switch at := (v3{X: float32(place)}); random.IntN(14) {
		case 0, 1:
			g.wall(at)
		case 2:
			g.Despawn(victim)
		case 3:
			g.Despawn(victim)
			g.wall(at)
		case 4:
			g.Core.SetTransformPosition(victim, at)
		case 5:
			g.SetBoxHalfSize(victim, v3{X: 0.5, Y: 0.5, Z: random.Range(0.5, 1.5)})
		case 6:
			g.SetColliderLayers(victim, uint32(random.IntN(2)))
		case 7:
			g.RemoveBox(victim)
		case 8:
			if !g.RemoveStatic(victim) {
				g.AddStatic(victim)
			}
		}
	}
	g.look = func() { check(); edit() }
	past := cd.Bind(g.Clone())
	for round := range 400 {
		switch round % 40 {
		case 10, 30:
			past.CopyFrom(g.World)
		case 15:
			g.CopyFrom(past)
			history = ecs.NewHistory(g.World.World)
		case 35:
			if err := g.Restore(past.AppendSnapshot(nil)); err != nil {
				t.Fatal(err)
			}
			history = ecs.NewHistory(g.World.World)
		}
		edit()
		g.run(1)
		check()
		if history.Save(); round%5 == 4 {
			history.Restore(g.Tick() - uint64(random.IntN(4)))
		}
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	g, grid := newCellar(t)
	zone, unit := g.SpawnZone(cd.DefaultZone()), g.unit(v3{})
	g.attach(g.unit(v3{}), unit, v3{Y: 1})
	g.AddBox(g.SpawnZone(cd.DefaultZone()), cd.DefaultBox())
	wall, entered := g.wall(v3{Y: 9}), 0
	step := func() {
		tick := g.Tick()
		g.Core.SetTransformPosition(unit, v3{X: float32(tick%4) / 2})
		g.Core.SetTransformPosition(wall, v3{Y: 9 + float32(tick%2)})
		g.EmitSetTiles(cd.SetTiles{Grid: grid, At: detmath.IVec2{X: int32(tick % 20)}, Size: detmath.IVec2{X: 1, Y: 9}, Solid: tick%3 == 0})
		g.run(1)
		for _, e := range g.EnteredEvents() {
			if e.Trigger == zone {
				entered++
			}
		}
	}
	for range 60 {
		step()
	}
	if n := alloctest.Steady(func() {
		for range 200 {
			step()
		}
	}); n != 0 || entered < 50 {
		t.Errorf("%v allocations, and %d entered", n, entered)
	}
}

func TestUpIsAgainstGravity(t *testing.T) {
	for pull, want := range map[v3]v3{{Z: -9.8}: {Z: 1}, {Y: -20}: {Y: 1}, {}: {Z: 1}} {
		if got := collision.Up(cd.Gravity{Acceleration: pull}); got != want {
			t.Errorf("against %v: got %v", pull, got)
		}
	}
}

// BenchmarkWalls is a tick of 100,000 walls that stand still, with and without the tag Static.
func BenchmarkWalls(b *testing.B) {
	for _, name := range []string{"static", "untagged"} {
		g := newGame(b)
		for i := range 100_000 {
			if e := g.wall(v3{X: float32(i % 300 * 3), Y: float32(i / 300 * 3)}); name != "static" {
				g.RemoveStatic(e)
			}
		}
		g.run(3)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				g.run(1)
			}
		})
	}
}

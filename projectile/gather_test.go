package projectile_test

import (
	"math"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/support"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Targets are gathered only while there are as many followers as colliders.
func TestAShotFliesTheSameWhetherOrNotTargetsAreGathered(t *testing.T) {
	fates := map[string]func(g game, target ecs.Entity){
		"lives": func(game, ecs.Entity) {},
		"dies":  func(g game, target ecs.Entity) { g.Despawn(target) },
		"is replaced": func(g game, target ecs.Entity) {
			g.Despawn(target)
			g.unit(v3{X: -30}, v3{})
		},
		"loses its collider": func(g game, target ecs.Entity) { g.Collision.RemoveCollider(target) },
		"is lost":            func(g game, target ecs.Entity) { g.Core.SetTransformPosition(target, v3{X: float32(math.NaN())}) },
	}
	for name, fate := range fates {
		for _, mode := range []pd.Mode{pd.ModeInterped, pd.ModeTracking} {
			var ends [2]v3
			for bystanders := range ends {
				g, shell := newGame(), aimed(mode, v3{})
				target := g.unit(v3{X: 60}, v3{Y: 12})
				for range bystanders {
					g.unit(v3{Z: 500}, v3{})
				}
				shell.Launch.Params.TargetEntity = target
				e := g.SpawnShell(shell)
				g.run(20)
				fate(g, target)
				g.run(20)
				ends[bystanders], _ = g.Core.TransformPosition(e)
			}
			if ends[0] != ends[1] || ends[0].X < 20 {
				t.Errorf("%v, with a target that %s: at %v if gathered, else %v", mode, name, ends[0], ends[1])
			}
		}
	}
}

func TestAFollowerSeesWhatAGameDidJustBeforeIt(t *testing.T) {
	for _, next := range []string{"GatherTargets", "Launch", "FollowGlide", "FollowHoming"} {
		text := "imports: [projectile]\nsystems: {Drag: {phase: Physics, before: [projectile." + next + "], write: [core.Transform]}}"
		model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(text)}}, schema.Options{Package: "game"})
		if err := errs.Err(); err != nil {
			t.Fatal(err)
		}
		w := pd.Bind(support.NewModule("game", string(desc.EncodeModule(model.Module)), pd.EcsgenModule).NewWorld(nil))
		target, shell := w.SpawnBallistic(pd.DefaultBallistic()), pd.DefaultBallistic()
		w.RemoveLaunch(target)
		w.RemoveProgress(target)
		w.AddCollider(target, cd.DefaultCollider())
		w.Core.SetTransformPosition(target, v3{X: 100})
		shell.Launch.Params.Mode, shell.Launch.Params.TargetEntity = pd.ModeTracking, target
		e, at := w.SpawnBallistic(shell), v3{X: 100}
		drag := support.Go("game.Drag", func(*ecs.System) {
			at.Y++
			w.Core.SetTransformPosition(target, at)
		}, nil)
		schedule := support.NewSchedule(w.World,
			core.EcsgenRunners(w.Core, hierarchy.NewSystems()), cd.EcsgenRunners(w.Collision, collision.NewSystems()),
			pd.EcsgenRunners(w, projectile.NewSystems()), []support.Runner{drag})
		for range 3 {
			schedule.Step()
		}
		if place, _ := w.HomingPlace(e); place != at {
			t.Errorf("a target was moved to %v before %s, and is followed to %v", at, next, place)
		}
	}
}

func TestATargetThatFailsToLaunchIsGoneAtOnce(t *testing.T) {
	g, rocket := newGame(), arena.DefaultRocket()
	rocket.Transform.Position, rocket.Launch.Lifespan = v3{X: 100}, float32(math.NaN())
	shell := aimed(pd.ModeTracking, v3{})
	shell.Launch.Params.TargetEntity = g.unit(v3{X: 100}, v3{})
	e := g.SpawnShell(shell)
	g.run(1)
	g.Despawn(shell.Launch.Params.TargetEntity)
	g.Projectile.SetHomingTarget(e, g.SpawnRocket(rocket))
	g.run(1)
	if target, ok := g.Projectile.HomingTarget(e); !ok || !target.IsZero() {
		t.Errorf("the shot follows %v (%v)", target, ok)
	}
}

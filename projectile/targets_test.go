package projectile_test

import (
	"math"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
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
		"loses its collider": func(g game, target ecs.Entity) { g.Projectile.RemoveCollider(target) },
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

package game

import (
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/internal/compat"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const longEnd = 48

// setUpLong adds a crowd of three parts of a parallel system, and shots of each mode with
// each optional fragment, at the walking hero and among tanks.
func setUpLong(t *testing.T) (*World, *ecs.Schedule) {
	w, schedule := setUp(t)
	w.SpawnMoverBatch(Mover{Position: Position{X: crowdX}}, 2500)
	p := w.Projectile
	p.AddCollider(hero, cd.DefaultCollider())
	w.SetHealthCurrent(hero, 30000)
	p.Ground().Height, p.Ground().Layers = -1, 1
	for i := range 12 {
		e := w.Spawn(ecs.TemplateNamed("game.Tank"))
		w.Core.SetTransformPosition(e, detmath.Vec3{X: float32(i%4) * 2, Y: float32(i/4)*2 + 1})
		w.SetHealthCurrent(e, 50)
	}
	for i := range 48 {
		shell := DefaultShell()
		shell.Transform.Position = detmath.Vec3{X: float32(i%7) * 2, Y: 12, Z: float32(i % 3)}
		shell.Flight.GravityScale, shell.Launch.Lifespan = 1, 5
		shell.Launch.Params.Mode = []pd.Mode{pd.ModeStatic, pd.ModeBallistic, pd.ModeInterped, pd.ModeTracking}[i%4]
		shell.Launch.Params.TargetEntity, shell.Launch.Tracking.Lead = hero, i%8 == 3
		shell.Launch.Ballistic = pd.DefaultLaunch().Ballistic
		shell.Launch.Interped.Up, shell.Launch.Interped.Spread = [3]float32{1, 2, 1}, detmath.Vec3{Y: 2, Z: 1}
		var offspring pd.Offspring
		offspring.Children.Append(pd.Child{Template: pd.BallisticTemplate, On: pd.TriggerDeath, Count: 2, Range: 5, Spread: detmath.Vec3{X: 1, Y: 1}})
		switch e := w.SpawnShell(shell); i / 8 {
		case 0:
			p.AddPierce(e, pd.Pierce{Budget: 3})
		case 1:
			p.AddBounce(e, pd.Bounce{Count: 3, Restitution: 0.5, Friction: 0.25})
		case 2:
			p.AddBlast(e, pd.Blast{On: pd.TriggerDeath, Damage: 9, Radius: 4, Inner: 2, Falloff: 1})
		case 3:
			p.AddBeam(e, pd.DefaultBeam())
		case 4:
			p.AddOffspring(e, offspring)
		}
	}
	return w, schedule
}

func TestTheLongMatchVerifies(t *testing.T) {
	_, schedule := empty(t)
	compat.CheckLong(t, schedule)
}

// The numbers pin how a parallel system is cut into parts, and the random stream of each.
func TestACrowdDrawsTheSameLots(t *testing.T) {
	w, schedule := setUpLong(t)
	play(t, schedule, 1)
	var frozen, indexes uint32
	for e := range w.Entities(nil) {
		if w.HasFrozen(e) {
			frozen, indexes = frozen+1, indexes+e.Index()
		}
	}
	want(t, "167 213928", frozen, indexes)
}

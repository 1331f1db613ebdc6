package actors

import (
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A launcher is a ship's component. On the host, it spawns each missile that the ship asks for.
type launcher struct {
	w        *game.World
	launched uint64
}

func (l *launcher) Tick(a *gameplay.Actor, _ time.Duration) {
	g := a.Game()
	ship, _ := l.w.Ship(a.Entity())
	// The request may be a prediction, and a spawn cannot be taken back.
	if !g.Authority() || ship.Launched <= l.launched || !g.Confirmed(ship.Launched) {
		return
	}
	l.launched = ship.Launched
	missile, err := g.SpawnDeferred("Missile", a.Transform())
	if err == nil {
		c, _ := gameplay.Find[*actor.Component](missile)
		c.Params.Mode, c.Params.Instigator = projectiledata.ModeTracking, a.Entity()
		c.Params.Target = detmath.Vec3{X: ship.Controls.Aim.X, Y: ship.Controls.Aim.Y}
		c.Params.Direction, _ = l.w.MotionVelocity(a.Entity())
		c.Params.TargetEntity = l.lock(a.Entity(), c.Params.Target)
		err = missile.Finish()
	}
	warn(a, err)
}

// lock returns a foe's ship near the aim, for the missile to follow, or none.
func (l *launcher) lock(own ecs.Entity, aim detmath.Vec3) ecs.Entity {
	side, _ := l.w.UnitSide(own)
	for r := range l.w.Ships().Rows() {
		if r.UnitSide() != side && r.TransformPosition().Distance(aim) < 10 {
			return r.Entity()
		}
	}
	return ecs.Entity{}
}

// A warhead hears what becomes of its actor's projectile, once on every peer.
type warhead struct{ hits int }

func (w *warhead) ProjectileHit(*gameplay.Actor, *actor.Component, projectiledata.Hit) { w.hits++ }

func (w *warhead) ProjectileDied(a *gameplay.Actor, _ *actor.Component, died projectiledata.Died) {
	g := a.Game()
	if p := g.LocalPlayer(); p != nil && p.Pawn() != nil && p.Pawn().Entity() == died.Instigator {
		if hud, ok := gameplay.Find[*HUD](p.HUD()); ok {
			hud.show(fmt.Sprintf("missile hit %d", w.hits))
		}
		if camera, ok := gameplay.Find[*Camera](p.Camera()); ok {
			camera.Shake = 1
		}
	}
	if g.Authority() {
		warn(a, a.Destroy())
	}
}

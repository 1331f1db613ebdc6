package actors

import (
	"math/rand/v2"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A bot is an AI controller. It runs on the host alone and acts by commands, so nothing in
// it need be deterministic.
type bot struct {
	w *game.World
	// next is the tick of its next decision.
	next uint64
}

func (b *bot) Tick(a *gameplay.Actor, _ time.Duration) {
	pawn := a.Player().Pawn()
	if pawn == nil || b.w.Tick() < b.next {
		return
	}
	// All bots decide on the same ticks, since each tick with a command costs a rollback.
	b.next = b.w.Tick()/6*6 + 6

	ship, at := pawn.Entity(), pawn.Transform().Position
	side, _ := b.w.UnitSide(ship)
	foe, gap := sim.Home(side).Neg(), float32(1e9)
	for drone := range b.w.Drones().Rows() {
		if d := drone.TransformPosition().Distance(at); drone.UnitSide() != side && d < gap {
			foe, gap = drone.TransformPosition(), d
		}
	}

	// It circles a beacon of its own choosing, and backs off from foes that come too close.
	goal, choice := foe, int(pawn.ID())%max(b.w.Beacons().Count(), 1)
	for beacon := range b.w.Beacons().Rows() {
		if choice--; choice == -1 {
			angle := float32(b.w.Tick())/40 + float32(pawn.ID())
			goal = beacon.TransformPosition().Add(detmath.Vec3{X: detmath.Cos(angle), Y: detmath.Sin(angle)}.Scale(14))
		}
	}
	ahead := foe.Sub(at).Normalize()
	move := goal.Sub(at).Normalize().Scale(0.6).Sub(ahead.Scale(max(20-gap, 0) / 6))
	aim := foe.Add(ahead.Scale(8))
	c := game.Controls{
		Move: detmath.Vec2{X: move.X, Y: move.Y},
		Aim:  detmath.Vec2{X: aim.X, Y: aim.Y},
	}
	if gap < 40 {
		c.Fire = game.WeaponsGun
		if rand.IntN(4) == 0 {
			c.Fire |= game.WeaponsMissile
		}
	}
	if gap < 14 {
		c.Fire |= game.WeaponsMine
	}
	warn(a, gameplay.Send(a.Game(), game.Steer{Ship: ship, Controls: c}))
}

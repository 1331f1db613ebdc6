package sim

import (
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const shipSpeed = 24

func (systems) Pilot(s game.PilotSystem) {
	for sender, steer := range s.SteerCommands() {
		if sender == ecs.Host {
			s.SetShipControls(steer.Ship, steer.Controls)
		}
	}
	for ship := range s.Rows() {
		c := ship.ShipControls()
		if seat := ecs.Seat(ship.PossessionSeat()); seat != ecs.Host {
			input, _ := s.Input(seat) // zero while the player is away
			c = input.Controls
			c.Fire |= input.Pulled
		}
		// A peer may send any finite numbers.
		c.Aim = clamp(c.Aim, game.HalfWidth, game.HalfHeight)
		if c.Move = clamp(c.Move, 1, 1); c.Move.Length() > 1 {
			c.Move = c.Move.Normalize()
		}
		ship.SetShipControls(c)
		ship.SetMotionWant(detmath.Vec3{X: c.Move.X, Y: c.Move.Y}.Scale(shipSpeed))
	}
}

func clamp(v detmath.Vec2, x, y float32) detmath.Vec2 {
	return detmath.Vec2{X: min(max(v.X, -x), x), Y: min(max(v.Y, -y), y)}
}

func (systems) Shoot(s game.ShootSystem) {
	for r := range s.Rows() {
		ship, at := r.Ship(), r.TransformPosition()
		c := ship.Controls
		if trigger(&ship.Gun, game.GunReload, c.Fire.Has(game.WeaponsGun)) {
			fire(s, Tracer, r.Entity(), at, detmath.Vec3{X: c.Aim.X, Y: c.Aim.Y})
		}
		if trigger(&ship.Mine, game.MineReload, c.Fire.Has(game.WeaponsMine)) {
			fire(s, Mine, r.Entity(), at, at)
		}
		if trigger(&ship.Missile, game.MissileReload, c.Fire.Has(game.WeaponsMissile)) {
			ship.Launched = s.Tick() // the ship's actor takes it from here
		}
		r.SetShip(ship)
	}
}

// trigger counts a reload down, and reports whether the weapon fires.
func trigger(wait *uint8, reload uint8, pulled bool) bool {
	if *wait -= min(*wait, 1); *wait > 0 || !pulled {
		return false
	}
	*wait = reload
	return true
}

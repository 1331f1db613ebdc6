package shooter

import (
	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

const (
	eyeHeight   = 0.6
	rifleRange  = 120
	rifleDamage = 20
)

// weapons is indexed by game.Weapon.
var weapons = [...]struct {
	milliseconds int
	shot         ecs.TemplateID
}{
	game.WeaponRifle:   {milliseconds: 100},
	game.WeaponRocket:  {800, game.RocketTemplate},
	game.WeaponGrenade: {800, game.GrenadeTemplate},
}

// Shoot fires each player's weapon from its eye, towards the point that it aims at.
func (rules) Shoot(s game.ShootSystem) {
	for r := range s.Rows() {
		input, _ := s.Input(ecs.Seat(r.OwnerSeat()))
		r.SetGunCooldown(max(r.GunCooldown(), 1) - 1)
		eye := r.TransformPosition().Add(vec{Z: eyeHeight})
		direction := input.Aim.Sub(eye).Normalize()
		if !input.Fire || r.GunCooldown() > 0 || direction == (vec{}) {
			continue
		}
		r.SetGunCooldown(ticks(s.System, weapons[input.Weapon].milliseconds))
		if input.Weapon == game.WeaponRifle {
			trace(s, r, eye, direction.Scale(rifleRange))
		} else {
			launch(s, r, weapons[input.Weapon].shot, eye, direction)
		}
	}
}

func trace(s game.ShootSystem, r game.ShootRow, eye, ray vec) {
	shot := game.Traced{By: r.Entity(), Seat: r.OwnerSeat(), From: eye, To: eye.Add(ray)}
	others := spatial.Filter{Mask: spatial.AllLayers, Ignore: r.Entity().Bits()}
	seen := s.Colliders().SeenBy(s.System, ecs.Seat(r.OwnerSeat()))
	if hit, ok := seen.Cast(spatial.Probe{Center: eye}, ray, others); ok {
		shot.Victim, shot.To = hit.Entity(), hit.Point
	}
	s.EmitTraced(shot)
}

func launch(s game.ShootSystem, r game.ShootRow, template ecs.TemplateID, eye, direction vec) {
	shot := s.Spawn(template)
	params, _ := s.LaunchParams(shot)
	params.Instigator, params.Direction = r.Entity(), direction
	s.SetLaunchParams(shot, params)
	s.SetTransformPosition(shot, eye)
	s.SetOwnerSeat(shot, r.OwnerSeat())
}

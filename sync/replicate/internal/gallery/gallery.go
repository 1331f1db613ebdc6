// Package gallery is the shooting gallery that prediction is tested on.
package gallery

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Rules are the game's systems.
type Rules struct{}

const (
	// Pellets is how many a shotgun fires.
	Pellets = 5
	// Cooldown is the ticks from one shot to the next.
	Cooldown = 6
)

// Strafe moves the targets to and fro along Y, at 8 m/s.
func (Rules) Strafe(s StrafeSystem) {
	for r := range s.Rows() {
		at, phase := r.TransformPosition(), int32(s.Tick()%120)
		at.Y = float32(max(phase-60, 60-phase)-30) * 8 / 60
		r.SetTransformPosition(at)
	}
}

// Shoot moves each gunner along Y, and fires its weapon.
func (Rules) Shoot(s ShootSystem) {
	for r := range s.Rows() {
		input, ok := s.Input(ecs.Seat(r.OwnerSeat()))
		if !ok {
			continue
		}
		at, gun, own := r.TransformPosition(), r.Gun(), s.RandomFor(r.Entity())
		at.Y += float32(input.Move / 8)
		gun.Rolls += uint32(s.Random().Uint64() + own.Uint64())
		gun.Cooldown = max(gun.Cooldown-1, 0)
		if (input.Fire || input.Hold) && gun.Cooldown == 0 && gun.Ammo > 0 {
			gun.Ammo, gun.Cooldown = gun.Ammo-1, Cooldown
			s.EmitFired(Fired{By: r.Entity(), Shot: fire(s, r, at, input)})
		}
		r.SetTransformPosition(at)
		r.SetGun(gun)
	}
}

func fire(s ShootSystem, r ShootRow, at detmath.Vec3, input Input) (shot ecs.Entity) {
	launch := func(template ecs.TemplateID, spread float32) ecs.Entity {
		e := s.Spawn(template)
		params, _ := s.LaunchParams(e)
		params.Instigator, params.Direction = r.Entity(), input.Aim.Add(detmath.Vec3{Y: s.Random().Range(-spread, spread)})
		s.SetLaunchParams(e, params)
		s.SetTransformPosition(e, at)
		s.SetOwnerSeat(e, r.OwnerSeat())
		return e
	}
	switch input.Weapon {
	case WeaponRocket:
		shot = launch(RocketTemplate, 0)
	case WeaponGrenade:
		shot = launch(GrenadeTemplate, 0)
	case WeaponShotgun:
		for range Pellets {
			shot = launch(RocketTemplate, 0.5)
		}
	case WeaponRifle: // it hits what is ahead, and within half a metre of the Y that it aims at
		for target := range s.Targets().Rows() {
			if miss := target.TransformPosition().Y - input.Aim.Y; max(miss, -miss) < 0.5 && target.TransformPosition().X >= 0 {
				s.EmitTagged(Tagged{By: r.Entity(), Whom: target.Entity()})
			}
		}
	}
	return shot
}

// A Survey is the height of all posts, and how often that was measured.
type Survey struct {
	Height, Measured int32
	known            bool
}

// Reset has the next tick measure again.
func (s *Survey) Reset() { s.known = false }

// Measure fills the survey on demand.
func (Rules) Measure(s MeasureSystem) {
	if survey := s.Survey(); !survey.known {
		*survey = Survey{Measured: survey.Measured + 1, known: true}
		for r := range s.Rows() {
			survey.Height += r.PostHeight()
		}
	}
}

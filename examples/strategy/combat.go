package strategy

import (
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Equip gives each new vehicle its turret. As a child, it follows the vehicle and dies with it.
func (rules) Equip(s game.EquipSystem) {
	for r := range s.Rows() {
		turret := s.Spawn(r.MountTurret())
		s.SetParentEntity(turret, r.Entity())
		s.SetOwner(turret, r.Owner())
		s.SetTransform(turret, r.Transform())
	}
}

// Aim picks the nearest enemy that is in range and out of the fog. A game with
// large armies would ask package spatial, not every unit.
func (rules) Aim(s game.AimSystem) {
	for r := range s.Rows() {
		var target ecs.Entity
		from, seat, nearest := r.TransformPosition(), r.OwnerSeat(), r.WeaponRange()
		for victim := range s.Victims().Rows() {
			at := victim.TransformPosition()
			if d := from.Distance(at); victim.OwnerSeat() != seat && d < nearest && sees(s.Visible(), seat, game.CellAt(at)) {
				target, nearest = victim.Entity(), d
			}
		}
		if target != r.TargetWho() {
			s.AddTarget(r.Entity(), game.Target{Who: target})
		}
	}
}

func (rules) Fire(s game.FireSystem) {
	for r := range s.Rows() {
		if health, ok := s.HealthCurrent(r.TargetWho()); ok {
			s.SetHealthCurrent(r.TargetWho(), health-r.WeaponDamage())
			s.EmitShot(game.Shot{From: r.Entity(), At: r.TargetWho()})
		}
	}
}

// Bury is given only the units whose Health changed.
func (rules) Bury(s game.BurySystem) {
	for r := range s.Rows() {
		if r.HealthCurrent() <= 0 {
			s.EmitDied(game.Died{Who: r.Entity(), At: r.TransformPosition()})
			s.Despawn(r.Entity())
		}
	}
}

// Census counts units as they come and go. The match ends when a player loses the last one.
func (rules) Census(s game.CensusSystem) {
	match := s.Match()
	for r := range s.Rows() {
		match.Units[r.OwnerSeat()]++
	}
	for _, owner := range s.RemovedOwner() {
		match.Units[owner.Seat]--
		match.Over = match.Over || match.Units[owner.Seat] == 0
	}
}

func (rules) Disarm(s game.DisarmSystem) { s.RemoveWeaponBatch(s) }

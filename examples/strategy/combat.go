package strategy

import "github.com/ecsgen/ecsgen/examples/strategy/game"

// Equip gives each new vehicle its turret. As a child, it follows the vehicle and dies with it.
func (rules) Equip(s game.EquipSystem) {
	for r := range s.Rows() {
		turret := s.Spawn(r.MountTurret())
		s.SetParentEntity(turret, r.Entity())
		s.SetOwner(turret, r.Owner())
		s.SetTransform(turret, r.Transform())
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

package strategy

import (
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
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

// Fire launches each shot at where its target will be.
func (rules) Fire(s game.FireSystem) {
	params := projectiledata.DefaultParams()
	for _, fired := range s.FiredEvents() {
		from, _ := s.TransformPosition(fired.By)
		seat, _ := s.OwnerSeat(fired.By)
		velocity, _ := s.MotionVelocity(fired.At)
		params.Instigator, params.Team = fired.By, seat+1
		params.TargetEntity, params.TargetVelocity = fired.At, detmath.Vec3{X: velocity.X, Y: velocity.Y}
		shot := s.Spawn(fired.Projectile)
		s.SetTransformPosition(shot, from)
		s.SetLaunchParams(shot, params)
	}
}

func (rules) Hurt(s game.HurtSystem) {
	for _, hit := range s.HitEvents() {
		if health, ok := s.HealthCurrent(hit.Victim); ok {
			s.SetHealthCurrent(hit.Victim, health-detmath.ToInt[int32](hit.Damage))
		}
	}
}

// Census counts units and buildings as they come and go. The match ends when a loss leaves one player with any.
func (rules) Census(s game.CensusSystem) {
	match := s.Match()
	for r := range s.Rows() {
		match.Forces[r.OwnerSeat()]++
	}
	for _, owner := range s.RemovedOwner() {
		match.Forces[owner.Seat]--
		match.Over = players(match) <= 1
	}
}

func players(match *game.Match) (left int) {
	for _, forces := range match.Forces {
		if forces > 0 {
			left++
		}
	}
	return left
}

func (rules) Disarm(s game.DisarmSystem) { s.RemoveWeaponBatch(s) }

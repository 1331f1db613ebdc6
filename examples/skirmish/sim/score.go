package sim

import (
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// shipBounty is what a side scores for a ship that it downs.
const shipBounty = 25

func (systems) Listen(s game.ListenSystem) {
	for sender, announce := range s.AnnounceCommands() {
		if sender == ecs.Host {
			s.Server().Shutdown = announce.Shutdown
		}
	}
}

func (systems) Hurt(s game.HurtSystem) {
	burst := func(at detmath.Vec3, radius float32, side game.Side) {
		s.EmitBurst(game.Burst{At: detmath.Vec2{X: at.X, Y: at.Y}, Radius: radius, Side: side})
	}
	for _, died := range s.DiedEvents() {
		if radius, ok := s.BlastRadius(died.Projectile); ok {
			team, _ := s.ShotTeam(died.Projectile)
			burst(died.Point, radius, SideOf(team))
		}
	}
	for _, hit := range s.HitEvents() {
		unit, ok := s.Unit(hit.Victim)
		if !ok {
			continue // an earlier hit destroyed it
		}
		if s.SetUnitHealth(hit.Victim, unit.Health-hit.Damage); unit.Health > hit.Damage {
			continue
		}
		if kills, ok := s.ShipKills(hit.Instigator); ok {
			s.SetShipKills(hit.Instigator, kills+1)
		}
		if !s.HasShip(hit.Victim) {
			burst(hit.Point, 1, unit.Side)
			s.Despawn(hit.Victim)
			continue
		}
		// A ship starts again from home.
		burst(hit.Point, 14, unit.Side)
		s.Score().Points[foe(unit.Side)] += shipBounty
		s.SetUnitHealth(hit.Victim, game.ShipHealth)
		s.SetTransformPosition(hit.Victim, Home(unit.Side))
	}
}

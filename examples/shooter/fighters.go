package shooter

import (
	"math"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const respawnMilliseconds = 2000

// Respawn keeps one fighter for each taken seat, but for those who have just died.
func (rules) Respawn(s game.RespawnSystem) {
	board, missing := s.Board(), s.Seats().Taken
	for r := range s.Rows() {
		if missing>>r.OwnerSeat()&1 == 0 {
			s.Despawn(r.Entity())
		}
		missing &^= 1 << r.OwnerSeat()
	}
	for seat := range uint8(ecs.MaxSeats) {
		switch {
		case s.Seats().Taken>>seat&1 == 0:
			board.Frags[seat], board.Respawn[seat] = 0, 0
		case board.Respawn[seat] > 0:
			board.Respawn[seat]--
		case missing>>seat&1 != 0:
			fighter, angle := game.DefaultFighter(), s.Random().Range(0, 2*math.Pi)
			fighter.Owner.Seat = seat
			fighter.Transform.Position = detmath.QuatAxisAngle(vec{Z: 1}, angle).Rotate(vec{X: 25, Z: 1})
			s.SpawnFighter(fighter)
		}
	}
}

// Steer passes each player's wish to module character.
func (rules) Steer(s game.SteerSystem) {
	for r := range s.Rows() {
		input, _ := s.Input(ecs.Seat(r.OwnerSeat()))
		r.SetIntent(characterdata.Intent{Move: input.Move, Jump: input.Jump})
	}
}

// Hurt applies this tick's hits. It is not predicted: only the host decides who dies.
func (rules) Hurt(s game.HurtSystem) {
	for _, shot := range s.TracedEvents() {
		hurt(s, shot.Seat, shot.Victim, rifleDamage)
	}
	for _, hit := range s.HitEvents() {
		attacker, _ := s.OwnerSeat(hit.Projectile)
		hurt(s, attacker, hit.Victim, hit.Damage)
	}
}

func hurt(s game.HurtSystem, attacker uint8, victim ecs.Entity, damage float32) {
	health, isFighter := s.HealthCurrent(victim)
	seat, _ := s.OwnerSeat(victim)
	if !isFighter || seat == attacker {
		return
	}
	s.SetHealthCurrent(victim, health-damage)
	if health <= damage {
		s.Board().Frags[attacker]++
		s.Board().Respawn[seat] = ticks(s.System, respawnMilliseconds)
		s.EmitKilled(game.Killed{Killer: attacker, Victim: seat})
		s.Despawn(victim)
	}
}

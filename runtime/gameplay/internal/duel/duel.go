// Package duel is a small game for the tests and examples of package gameplay.
package duel

import "github.com/ecsgen/ecsgen/runtime/ecs"

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

// Fatal is for how many ticks in a row a knight must hold its breath to become a ghost.
const Fatal = 5

// Rules are the game's systems.
type Rules struct{}

// Obey carries out the host's commands.
func (Rules) Obey(s ObeySystem) {
	for sender, c := range s.AwardCommands() {
		if points, ok := s.ScorePoints(c.To); ok && sender == ecs.Host {
			s.SetScorePoints(c.To, points+c.Points)
		}
	}
	for sender, c := range s.PushCommands() {
		if x, ok := s.TransformPosition(c.Pawn); ok && sender == ecs.Host {
			x.X += c.By
			s.SetTransformPosition(c.Pawn, x)
		}
	}
}

// Walk gives each pawn the input of its player's seat.
func (Rules) Walk(s WalkSystem) {
	for r := range s.Rows() {
		input, _ := s.Input(ecs.Seat(r.PossessionSeat()))
		at := r.TransformPosition()
		at.X += input.Move
		r.SetTransformPosition(at)
		if r.SetHealthHeld(r.HealthHeld() + 1); !input.Hold {
			r.SetHealthHeld(0)
		} else if r.HealthHeld() == Fatal {
			s.Despawn(r.Entity())
			s.Spawn(GhostTemplate)
		}
	}
}

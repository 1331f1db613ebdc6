// Package arena is a small game for the tests of package lockstep.
package arena

import (
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct{}

// Play gives each seated player a pawn, which moves and throws rocks.
func (Rules) Play(s PlaySystem) {
	tally := s.Tally()
	fold := func(seat ecs.Seat, n uint32) { tally.Hash = tally.Hash*1099511628211 + uint64(seat)<<32 + uint64(n) }
	for _, e := range s.SeatChangedEvents() {
		switch e.Change {
		case syncdata.ChangeJoined:
			s.SpawnPlayer(Player{Pawn: Pawn{Seat: e.Seat, X: s.Random().Float32()}})
		case syncdata.ChangeLeft:
			for r := range s.Rows() {
				if r.Pawn().Seat == e.Seat {
					s.Despawn(r.Entity())
				}
			}
		}
	}
	for r := range s.Rows() {
		pawn := r.Pawn()
		if input, ok := s.Input(ecs.Seat(pawn.Seat)); ok {
			pawn.X += input.Move
			r.SetPawn(pawn)
			fold(ecs.Seat(pawn.Seat), input.Stamp)
			// Only on the tick that it is meant for, so that a repeated input throws nothing.
			if input.Stance == StanceAngry && uint64(input.Stamp) == s.Tick() {
				s.EmitThrew(Threw{Seat: pawn.Seat, Rock: s.SpawnRock(Rock{})})
			}
		}
	}
	for sender, say := range s.SayCommands() {
		fold(sender, say.Number)
	}
}

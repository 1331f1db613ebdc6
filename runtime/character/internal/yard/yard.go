// Package yard is a small game that imports the module character, for its tests.
package yard

import (
	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct {
	// Watcher, if set, is called at the end of each tick, also of one that is predicted.
	Watcher func(WatchSystem)
}

// Raise moves the lifts.
func (Rules) Raise(s RaiseSystem) {
	for r := range s.Rows() {
		r.SetTransformPosition(r.TransformPosition().Add(r.LiftVelocity().Scale(s.Dt())))
	}
}

// Steer gives each pawn the input of its player's seat.
func (Rules) Steer(s SteerSystem) {
	for r := range s.Rows() {
		input, _ := s.Input(ecs.Seat(r.PossessionSeat()))
		r.SetIntent(characterdata.Intent{Move: input.Move, Jump: input.Jump})
	}
}

// Watch calls the Watcher.
func (rules Rules) Watch(s WatchSystem) {
	if rules.Watcher != nil {
		rules.Watcher(s)
	}
}

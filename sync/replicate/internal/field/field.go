// Package field is the game that state sync is tested on.
package field

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

import "github.com/ecsgen/ecsgen/runtime/ecs"

// Rules are the game's systems.
type Rules struct{}

// Drive moves each hero by an eighth of its input, and has side effects when it fires.
func (Rules) Drive(s DriveSystem) {
	for r := range s.Rows() {
		input, ok := s.Input(ecs.Seat(r.PilotSeat()))
		if !ok {
			continue
		}
		at := r.TransformPosition()
		at.X += float32(input.Move.X / 8)
		at.Y += float32(input.Move.Y / 8)
		r.SetTransformPosition(at)
		if s.Heard().Pointed = input.Point; input.Fire {
			s.Heard().Shots++
			s.SpawnWalker(DefaultWalker())
			s.EmitBell()
		}
	}
}

// Slide moves what a player owns along its parent's X, by an eighth of the input's Y.
func (Rules) Slide(s SlideSystem) {
	for r := range s.Rows() {
		if input, ok := s.Input(ecs.Seat(r.PilotSeat())); ok {
			at := r.LocalTransformPosition()
			at.X += float32(input.Move.Y / 8)
			r.SetLocalTransformPosition(at)
		}
	}
}

// Obey notes the orders.
func (Rules) Obey(s ObeySystem) {
	for _, order := range s.OrderCommands() {
		s.Heard().Orders++
		for _, stop := range order.Stops.Slice() {
			s.Heard().Ordered = stop.Host
		}
	}
}

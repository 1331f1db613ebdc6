// Package buttons is a game that only counts presses and commands, for the tests that run under every model.
package buttons

import "github.com/ecsgen/ecsgen/runtime/ecs"

//go:generate go run ../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct{}

// Count adds this tick's pulses and edges to each pad.
func (Rules) Count(s CountSystem) {
	count := func(n *int32, happened bool) {
		if happened {
			*n++
		}
	}
	for r := range s.Rows() {
		pad := r.Pad()
		seat := ecs.Seat(pad.Seat)
		input, _ := s.Input(seat)
		count(&pad.Jumps, input.Jump)
		count(&pad.Taps, input.Tapped[1].Has(KeysI))
		count(&pad.Presses, s.Pressed(seat).Fire)
		count(&pad.Releases, s.Released(seat).Fire)
		count(&pad.StandIns, s.StandIn(seat))
		pad.Down ^= s.Pressed(seat).Down ^ s.Released(seat).Down
		r.SetPad(pad)
	}
}

// Listen counts each seat's commands, and adds up the X of their points.
func (Rules) Listen(s ListenSystem) {
	for seat, say := range s.SayCommands() {
		for r := range s.Rows() {
			pad := r.Pad()
			if ecs.Seat(pad.Seat) != seat {
				continue
			}
			pad.Said++
			for _, point := range say.Points.Slice() {
				pad.Sum += point.X
			}
			r.SetPad(pad)
		}
	}
}

package strategy

import "github.com/ecsgen/ecsgen/examples/strategy/game"

// Steer points each unit at the next cell of its way. The kernel Walk moves it.
func (rules) Steer(s game.SteerSystem) {
	for r := range s.Rows() {
		at, goal := r.TransformPosition(), r.GoalCell()
		here := game.CellAt(at)
		next, ok := s.Paths().Next(here, goal, s.Terrain(), s.Walls())
		if !ok || here == goal {
			r.SetGoalOn(false)
			continue
		}
		r.SetMotionHeading(next.Centre().Sub(at).Normalize())
	}
}

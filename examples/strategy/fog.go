package strategy

import (
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Scout lifts the fog from a square around each unit and building.
func (rules) Scout(s game.ScoutSystem) {
	visible, side := s.Visible(), game.FogSide(s.Grid())
	clear(visible)
	for r := range s.Rows() {
		reach := detmath.Vec3{X: r.SightRadius(), Y: r.SightRadius()}
		low, high := game.FogIndex(side, r.TransformPosition().Sub(reach)), game.FogIndex(side, r.TransformPosition().Add(reach))
		width, bit := (high-low)%side+1, uint8(1)<<r.OwnerSeat()
		for ; low <= high; low += side {
			row := visible[low : low+width]
			for i := range row {
				row[i] |= bit
			}
		}
	}
}

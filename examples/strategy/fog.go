package strategy

import (
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Scout lifts the fog from a square around each unit.
func (rules) Scout(s game.ScoutSystem) {
	visible := s.Visible()
	clear(visible)
	for r := range s.Rows() {
		c, radius := game.CellAt(r.TransformPosition()), int(r.SightRadius())
		for y := max(int(c.Y)-radius, 0); y <= min(int(c.Y)+radius, game.Width-1); y++ {
			for x := max(int(c.X)-radius, 0); x <= min(int(c.X)+radius, game.Width-1); x++ {
				visible[y*game.Width+x] |= 1 << r.OwnerSeat()
			}
		}
	}
}

func sees(visible ecs.ReadOnly[uint8], seat uint8, c game.Cell) bool {
	return visible[c.Index()]>>seat&1 != 0
}

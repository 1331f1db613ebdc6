package game

import "github.com/ecsgen/ecsgen/runtime/detmath"

// OnMap reports whether c exists. A player may send any cell.
func (c Cell) OnMap() bool { return c.X < Width && c.Y < Width }

// Index returns c's place in Terrain, Walls and Visible.
func (c Cell) Index() int { return int(c.Y)*Width + int(c.X) }

// Centre returns the middle of c.
func (c Cell) Centre() detmath.Vec3 {
	return detmath.Vec3{X: float32(c.X) + 0.5, Y: float32(c.Y) + 0.5}
}

// neighbours wrap around at the map's edge, to cells that are not OnMap.
func (c Cell) neighbours() [4]Cell {
	return [4]Cell{{c.X + 1, c.Y}, {c.X - 1, c.Y}, {c.X, c.Y + 1}, {c.X, c.Y - 1}}
}

package strategy

import (
	"bytes"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A View draws a match as one player sees it. It never changes the world.
type View struct {
	w       *game.World
	seat    uint8
	sprites *ecs.Sidecar[sprite]
}

// A sprite is what presentation keeps of a unit. No snapshot holds it.
type sprite struct {
	glyph byte
	hit   bool
}

// NewView returns the view from a seat.
func NewView(w *game.World, seat ecs.Seat) *View {
	create := func(e ecs.Entity) sprite {
		owner, _ := w.OwnerSeat(e)
		return sprite{glyph: 'A' + owner}
	}
	return &View{w, uint8(seat), ecs.NewSidecar(w.World, w.Units(), create, nil)}
}

// Update takes in the last step. Call it after each one.
func (v *View) Update() {
	v.sprites.Sync()
	for _, shot := range v.w.ShotEvents() {
		if s := v.sprites.Get(shot.At); s != nil {
			s.hit = true
		}
	}
}

// Draw returns the map as text: ? is fog, ~ water, # a wall, A and B the players'
// units, and * a unit that was hit since it was last drawn.
func (v *View) Draw() string {
	cells := bytes.Repeat([]byte{'.'}, game.Cells)
	for i, ground := range v.w.Terrain() {
		if v.w.Walls()[i] {
			cells[i] = '#'
		} else if ground == game.GroundWater {
			cells[i] = '~'
		}
	}
	for r := range v.w.Units().Rows() {
		if s := v.sprites.Get(r.Entity()); s != nil {
			i := game.CellAt(r.TransformPosition()).Index()
			if cells[i] = s.glyph; s.hit {
				cells[i], s.hit = '*', false
			}
		}
	}
	var text []byte
	for i, glyph := range cells {
		if v.w.Visible()[i]>>v.seat&1 == 0 {
			glyph = '?'
		}
		if text = append(text, glyph); i%game.Width == game.Width-1 {
			text = append(text, '\n')
		}
	}
	return string(text)
}

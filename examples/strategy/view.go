package strategy

import (
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A View draws a match as one player sees it. It never changes the world.
type View struct {
	w       *game.World
	seat    ecs.Seat
	sprites *ecs.Sidecar[sprite]
}

// A sprite is what presentation keeps of a unit or building. No snapshot holds it.
type sprite struct {
	glyph byte
	hit   bool
}

// NewView returns the view from a seat.
func NewView(w *game.World, seat ecs.Seat) *View {
	create := func(e ecs.Entity) sprite {
		owner, _ := w.OwnerSeat(e)
		if w.HasMarch(e) {
			return sprite{glyph: 'a' + owner}
		}
		return sprite{glyph: 'A' + owner}
	}
	return &View{w, seat, ecs.NewSidecar(w.World, w.Units(), create, nil)}
}

// Update takes in the last step. Call it after each one.
func (v *View) Update() {
	v.sprites.Sync()
	for _, hit := range v.w.Projectile.HitEvents() {
		if s := v.sprites.Get(hit.Victim); s != nil {
			s.hit = true
		}
	}
}

// Draw returns the map as text, a letter for each cell of the fog: ? is unseen, ~ blocked, T woods, a to d the
// players' units, A to D their buildings, and * something that was hit since it was last drawn.
func (v *View) Draw() string {
	grid := *v.w.Navigation.Grid()
	side := game.FogSide(grid)
	cells := make([]byte, side*side)
	for i := range side * side {
		centre := detmath.Vec2{X: float32(i%side) + 0.5, Y: float32(i/side) + 0.5}.Scale(game.FogCell)
		switch cell := nd.CellIndex(grid, nd.CellAt(grid, centre)); {
		case cell < 0 || v.w.Navigation.ReadCells()[cell].Clearance == 0:
			cells[i] = '~'
		case v.w.Navigation.ReadCells()[cell].Cost > 1:
			cells[i] = 'T'
		default:
			cells[i] = '.'
		}
	}
	for r := range v.w.Units().Rows() {
		if s := v.sprites.Get(r.Entity()); s != nil {
			i := game.FogIndex(side, r.TransformPosition())
			cells[i] = s.glyph
			if s.hit {
				cells[i], s.hit = '*', false
			}
		}
	}
	var text []byte
	for i, glyph := range cells {
		if v.w.ReadVisible()[i]>>v.seat&1 == 0 {
			glyph = '?'
		}
		text = append(text, glyph)
		if int32(i)%side == side-1 {
			text = append(text, '\n')
		}
	}
	return string(text)
}

package strategy

import (
	"bytes"
	"math"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// plot is the side of each barracks's land in a battle, in metres and cells.
const plot = 50

// WarmUp is the ticks after which a battle loses about as many units as it recruits.
const WarmUp = 2 * orderPeriod

// A Battle is a match of four bots that goes on for ever. Its map grows with its units, so their density stays the same.
type Battle struct {
	World    *game.World
	Schedule *ecs.Schedule
	bots     [game.Players]Bot
	frame    ecs.Frame
}

// NewBattle returns a battle at its start, with barracks for so many units, and at least one for each player.
func NewBattle(units int, options ...ecs.Option) (*Battle, error) {
	ground, homes := battlefield(max(units/(game.SquadSize*game.Players), 1))
	w, schedule, err := newMatch(ground, append([]ecs.Option{game.WithHomes(homes)}, options...))
	if err != nil {
		return nil, err
	}
	b := &Battle{World: w, Schedule: schedule}
	for seat := range b.bots {
		b.bots[seat].Seat, w.Match().Reserves[seat] = ecs.Seat(seat), math.MaxInt32
	}
	return b, nil
}

// battlefield lays out squares of four plots, one for each player, so that every squad has enemies next to it
// however large the map is. A plot has a lake on one side of its barracks and woods on another.
func battlefield(squares int) (navigation.Map, []detmath.Vec3) {
	columns := 1
	for columns*columns < squares {
		columns++
	}
	width, height := columns*2*plot, (squares+columns-1)/columns*2*plot
	ground := navigation.Map{Width: width, Height: height, CellSize: 1, Costs: bytes.Repeat([]byte{1}, width*height)}
	random := detmath.NewRand(1)
	patch := func(x, y int, cost uint8) {
		w, h := 4+random.IntN(7), 4+random.IntN(7)
		for row := y; row < y+h; row++ {
			copy(ground.Costs[row*width+x:], bytes.Repeat([]byte{cost}, w))
		}
	}
	homes := make([]detmath.Vec3, squares*game.Players)
	for i := range homes {
		square, seat := i/game.Players, i%game.Players
		x, y := (square%columns*2+seat%2)*plot, (square/columns*2+seat/2)*plot
		homes[i] = detmath.Vec3{X: float32(x + plot/2), Y: float32(y + plot/2)}
		patch(x+15+random.IntN(12), y+5, 0)
		patch(x+35, y+15+random.IntN(12), 4)
	}
	return ground, homes
}

// Run plays so many ticks, and returns how many units and buildings died.
func (b *Battle) Run(ticks int) (deaths int) {
	for range ticks {
		b.frame.Reset()
		for seat := range b.bots {
			b.bots[seat].Play(b.World, &b.frame)
		}
		if err := b.Schedule.StepFrame(&b.frame); err != nil {
			panic(err) // a bot's commands are well formed
		}
		deaths += len(b.World.DiedEvents())
	}
	return deaths
}

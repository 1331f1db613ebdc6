package setup

import (
	"math"
	"time"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
)

var Gravity float64

type logic struct {
	table   []float64
	decay   float64
	unread  float64
	started time.Time
}

func New() *logic {
	table := make([]float64, 8)
	for i := range table {
		table[i] = math.Sin(float64(i)) // want "reached from setup.logic.Move"
	}
	l := &logic{
		table:   table,
		unread:  math.Cos(1),
		started: time.Now(),
	}
	l.decay = math.Exp(-1) // want "math.Exp"
	return l
}

func Main(draw func(float64)) {
	g := math.Pow(3, 2.1) // want "math.Pow"
	Gravity = g
	draw(math.Sin(g))
}

func (l *logic) Move(s game.MoveSystem) {
	_, _, _, _ = l.table[0], l.decay, l.started, Gravity
	_ = wobble(1) //ecsgen:allow math the generated file cannot hold the comment
}

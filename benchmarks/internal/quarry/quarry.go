// Package quarry is the scene of the idle match: 5,000 trucks that move on every tick, among
// rocks and on a map that hardly change.
package quarry

//go:generate go run ../../../cmd/ecsgen generate schema.yaml

import "github.com/ecsgen/ecsgen/runtime/ecs"

// Few is the fewest rocks that a quarry can have.
const Few = len(Worked{}.Rocks)

// New returns a quarry with so many rocks, and five cells of ground for each.
func New(rocks int) *World {
	w := NewWorld(WithGroundLength(5 * rocks))
	for i := range w.Ground() {
		w.Ground()[i] = uint16(i)
	}
	all := w.SpawnRockBatch(Rock{}, rocks)
	for i := range Few {
		w.Worked().Rocks[i] = all[i*rocks/Few]
	}
	w.SpawnTruckBatchInto(nil, Truck{}, 5000)
	return w
}

// Schedule returns that of a quarry.
func Schedule(w *World) *ecs.Schedule { return NewSchedule(w, systems{}) }

type systems struct{}

func (systems) Order(s OrderSystem) {
	var throttle float32
	for _, input := range s.Inputs() {
		throttle += input.Throttle
	}
	for c := range s.Chunks() {
		speeds := c.Drive().SpeedX()
		for i := range speeds {
			speeds[i] = throttle
		}
	}
}

func (systems) Mine(s MineSystem) {
	rocks := &s.Worked().Rocks
	for range 8 {
		rock := rocks[s.Random().IntN(Few)]
		tons, _ := s.OreTons(rock)
		s.SetOreTons(rock, tons-1)
	}
	spent := &rocks[s.Random().IntN(Few)]
	s.Despawn(*spent)
	*spent = s.SpawnRock(Rock{})
}

// Pave takes the whole slice, which is the dearest way to write a cell.
func (systems) Pave(s PaveSystem) {
	ground := s.Ground()
	ground[s.Random().IntN(len(ground))]++
}

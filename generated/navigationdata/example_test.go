package navigationdata_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// An agent walks around a building. A game reaches these methods as w.Navigation, or declares what it needs in a system.
func Example() {
	w := navigationdata.NewWorld(navigation.WithMap(navigation.Map{Width: 20, Height: 10}))
	schedule := navigationdata.NewSchedule(w, navigation.NewSystems())
	house := navigationdata.DefaultBuilding()
	house.Transform.Position, house.Obstacle.HalfSize = detmath.Vec3{X: 10, Y: 4}, detmath.Vec2{X: 2, Y: 4}
	w.SpawnBuilding(house)
	walker := navigationdata.DefaultWalker()
	walker.Transform.Position = detmath.Vec3{X: 2, Y: 2}
	e := w.SpawnWalker(walker)

	w.SetGoal(e, navigationdata.MoveTo(detmath.Vec3{X: 18, Y: 2}))
	for range 600 {
		schedule.Step()
		for _, arrived := range w.ArrivedEvents() {
			at, _ := w.Core.TransformPosition(arrived.Agent)
			fmt.Printf("arrived at (%.0f, %.0f)\n", at.X, at.Y)
		}
	}
	// Output: arrived at (18, 2)
}

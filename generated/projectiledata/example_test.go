package projectiledata_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A shell flies at a wall. A game reaches these methods as w.Projectile, or declares the events in a system.
func Example() {
	w := projectiledata.NewWorld()
	schedule := projectiledata.NewSchedule(w, projectile.NewSystems())
	wall := collisiondata.DefaultWall()
	wall.Transform.Position.X = 10
	wall.Box.HalfSize = detmath.Vec3{X: 1, Y: 5, Z: 5}
	w.SpawnWall(wall)
	shell := projectiledata.DefaultBallistic()
	shell.Flight.Velocity.X = 40
	w.SpawnBallistic(shell)

	for range 60 {
		schedule.Step()
		for _, hit := range w.HitEvents() {
			fmt.Printf("%v at x = %.1f\n", hit.Reason, hit.Point.X)
		}
	}
	// Output: Obstacle at x = 9.0
}

package collisiondata_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A ball is cast against a wall. A game reaches these methods as w.Collision, or declares what it needs in a system.
func Example() {
	w := collisiondata.NewWorld()
	wall := collisiondata.DefaultWall()
	wall.Transform.Position = detmath.Vec3{X: 5}
	w.SpawnWall(wall)
	collisiondata.NewSchedule(w, collision.NewSystems()).Step()

	hit, ok := w.Colliders().Cast(spatial.Probe{Radius: 0.5}, detmath.Vec3{X: 10}, spatial.Filter{Mask: spatial.AllLayers})
	fmt.Printf("%t, after %.2f of the way, at x = %.2f\n", ok, hit.Time, hit.Point.X)
	// Output: true, after 0.40 of the way, at x = 4.50
}

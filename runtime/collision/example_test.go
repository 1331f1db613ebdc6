package collision_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A ray finds the height of a slope.
func ExampleTerrains() {
	var terrains collision.Terrains
	slope, lattice := ecs.TemplateNamed("game.Slope"), collisiondata.DefaultLattice()
	lattice.Columns, lattice.Rows = 2, 2
	if err := terrains.AddHeightfield(slope, lattice, []float32{0, 2, 0, 2}); err != nil {
		log.Fatal(err)
	}
	w := collisiondata.NewWorld(terrains.Options()...)
	land := collisiondata.DefaultLandscape()
	land.Terrain.Shape = slope
	w.SpawnLandscape(land)
	collisiondata.NewSchedule(w, collision.NewSystems()).Step()

	above := spatial.Probe{Center: detmath.Vec3{X: 0.25, Y: 0.5, Z: 10}}
	hit, _ := w.Colliders().Cast(above, detmath.Vec3{Z: -20}, spatial.Filter{Mask: spatial.AllLayers})
	fmt.Printf("%.2f\n", hit.Point.Z)
	// Output: 0.50
}

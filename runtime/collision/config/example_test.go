package config_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/collision/config"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A ray along a row of tiles stops at the first solid one. In a game, the template would be game.Hall.
func ExampleLoad() {
	assets, err := config.Load(collisiondata.Schema(), fstest.MapFS{"hall.yaml": {Data: []byte(`terrain: {Hall: {tiles: ["...#"]}}`)}})
	if err != nil {
		log.Fatal(err)
	}
	w := collisiondata.NewWorld(ecs.WithAssets(assets))
	w.Spawn(ecs.TemplateNamed("collision.Hall"))
	collisiondata.NewSchedule(w, collision.NewSystems()).Step()

	start := spatial.Probe{Center: detmath.Vec3{X: 0.5, Y: 0.5}}
	hit, _ := w.Colliders().Cast(start, detmath.Vec3{X: 10}, spatial.Filter{Mask: spatial.AllLayers})
	fmt.Printf("%.2f\n", hit.Point.X)
	// Output: 3.00
}

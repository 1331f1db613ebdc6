package config_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/config"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func ExampleLoad() {
	files := fstest.MapFS{"weapons.yaml": {Data: []byte(`
projectiles:
  Grenade:
    ballistic: {Speed: 20, Solver: HighArc}
    blast: {Radius: 4, Damage: 50}
`)}}
	assets, err := config.Load(projectiledata.Schema(), files) // a game passes its own Schema()
	if err != nil {
		log.Fatal(err)
	}
	w := projectiledata.NewWorld(ecs.WithAssets(assets))
	grenade := w.Spawn(ecs.TemplateNamed("projectile.Grenade"))
	blast, _ := w.Blast(grenade)
	fmt.Println(blast.Radius, blast.Damage)
	// Output: 4 50
}

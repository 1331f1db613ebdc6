package bindingdata_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A game's schema imports this package, and package actor does the rest. Drawing code can
// tell the projectiles that have an actor by their Binding.
func Example() {
	w := bindingdata.NewWorld()
	schedule := bindingdata.NewSchedule(w, actor.NewSystems())
	g, err := gameplay.New(w.World, gameplay.Config{Classes: gameplay.Classes{
		"Mine": {Components: func() []gameplay.Component { return []gameplay.Component{actor.New(projectiledata.StaticTemplate)} }},
	}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := g.Spawn("Mine", core.DefaultTransform()); err != nil {
		log.Fatal(err)
	}
	plain := w.Spawn(projectiledata.StaticTemplate)
	schedule.Step()
	fmt.Println(w.Bindings().Count(), w.HasBinding(plain))
	// Output: 1 false
}

package core_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/core"
)

// A game reaches these methods as w.Core, and a library by core.Bind.
func Example() {
	w := core.NewWorld()
	tank, turret := w.SpawnSpatial(core.DefaultSpatial()), w.SpawnSpatial(core.DefaultSpatial())
	w.AddParent(turret, core.Parent{Entity: tank})
	for child := range w.Children(tank) {
		fmt.Println(child == turret)
	}
	w.Despawn(tank)
	fmt.Println(w.Alive(turret))
	// Output:
	// true
	// false
}

package projectile_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
)

// At 35 m/s, a shell reaches a target 75 m away, and not one 200 m away.
func ExampleSpawn() {
	w := projectiledata.NewWorld() // a game passes its w.Projectile
	schedule := projectiledata.NewSchedule(w, projectile.NewSystems())
	shell := w.Template(projectiledata.BallisticTemplate)
	launch := projectiledata.DefaultLaunch()
	launch.Ballistic.Speed = 35
	projectiledata.LaunchKey.Set(shell, launch)

	params := projectiledata.DefaultParams()
	params.Target.X = 200
	_, err := projectile.Spawn(w, shell, core.DefaultTransform(), params)
	fmt.Println(errors.Is(err, projectile.ErrUnreachable))

	params.Target.X = 75
	e, err := projectile.Spawn(w, shell, core.DefaultTransform(), params)
	if err != nil {
		log.Fatal(err)
	}
	for w.Alive(e) {
		schedule.Step()
	}
	died := w.DiedEvents()[0]
	fmt.Printf("%v at x = %.0f after %.1f s\n", died.Reason, died.Point.X, float64(w.Tick())/60)
	// Output:
	// true
	// Arrival at x = 75 after 2.3 s
}

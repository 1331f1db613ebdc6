package character_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/character"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A character walks east for a second, up onto a step.
func Example() {
	w := characterdata.NewWorld() // in a game, this is w.Character
	schedule := characterdata.NewSchedule(w, character.NewSystems())
	w.Collision.Ground().Layers = 1
	step := collisiondata.DefaultWall()
	step.Transform.Position, step.Box.HalfSize = detmath.Vec3{X: 5}, detmath.Vec3{X: 3, Y: 3, Z: 0.3}
	w.Collision.SpawnWall(step)

	hero := w.Spawn(characterdata.WalkerTemplate)
	w.SetIntentMove(hero, detmath.Vec3{X: 1})
	for range 60 {
		schedule.Step()
	}
	at, _ := w.Core.TransformPosition(hero)
	fmt.Printf("%.1f m east, with its middle %.1f m up\n", at.X, at.Z)
	// Output: 4.8 m east, with its middle 1.2 m up
}

package gameplaydata_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// Package gameplay turns each decision into a command of this module, and a system carries it out.
func Example() {
	w := gameplaydata.NewWorld()
	schedule := gameplaydata.NewSchedule(w, gameplay.NewSystems())
	g, err := gameplay.New(w.World, gameplay.Config{Classes: gameplay.Classes{"Door": {Replicated: true}}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := g.Spawn("Door", core.DefaultTransform()); err != nil {
		log.Fatal(err)
	}
	var frame ecs.Frame
	g.Fill(&frame)
	if err := schedule.StepFrame(&frame); err != nil {
		log.Fatal(err)
	}
	for r := range w.Lives().Rows() {
		if life := r.Life(); !life.Plays {
			fmt.Println(life.Class.String(), "has a body:", w.Alive(life.Body))
		}
	}
	// Output: Door has a body: true
}

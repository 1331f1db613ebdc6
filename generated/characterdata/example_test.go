package characterdata_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/character"
)

// One press is one jump, which ends with an event.
func Example() {
	w := characterdata.NewWorld()
	schedule := characterdata.NewSchedule(w, character.NewSystems())
	w.Collision.Ground().Layers = 1
	walker := characterdata.DefaultWalker()
	walker.Character.JumpHeight = 5
	hero := w.SpawnWalker(walker)
	schedule.Step()

	w.SetIntentJump(hero, true)
	schedule.Step()
	for len(w.LandedEvents()) == 0 {
		schedule.Step()
	}
	fmt.Printf("it lands at %.0f m/s\n", w.LandedEvents()[0].Speed)
	// Output: it lands at 10 m/s
}

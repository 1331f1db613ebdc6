package seats_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/sync/seats"
)

// Only the module's own world needs this call: an importer's schedule makes it.
func ExampleNewSystems() {
	w := syncdata.NewWorld()
	schedule := syncdata.NewSchedule(w, seats.NewSystems())
	for range 3 {
		schedule.Step()
		fmt.Println("the clock showed", w.Clock().Tick)
	}
	// Output:
	// the clock showed 0
	// the clock showed 1
	// the clock showed 2
}

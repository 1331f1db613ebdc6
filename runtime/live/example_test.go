package live_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/live"
)

func ExampleAttach() {
	w := core.NewWorld()
	schedule := core.NewSchedule(w, hierarchy.NewSystems())
	watch := live.Attach(schedule)
	for range 3 {
		watch.Poll()
		schedule.Step()
	}
	fmt.Println(w.Tick(), live.Watched())
	// Output: 3 false
}

package syncdata_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/seats"
)

// Without a session, a game seats its players itself.
func Example() {
	w := syncdata.NewWorld()
	var frame ecs.Frame
	ecs.AddCommand(&frame, ecs.Host, syncdata.ChangeSeat{Seat: 2, Change: syncdata.ChangeJoined})
	if err := syncdata.NewSchedule(w, seats.NewSystems()).StepFrame(&frame); err != nil {
		log.Fatal(err)
	}
	for _, e := range w.SeatChangedEvents() {
		fmt.Println("seat", e.Seat, e.Change)
	}
	fmt.Printf("taken: %04b\n", w.Seats().Taken)
	// Output:
	// seat 2 Joined
	// taken: 0100
}

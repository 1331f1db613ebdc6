package seats

import (
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestOnlyTheHostsEffectiveCommandsChangeSeats(t *testing.T) {
	w := syncdata.NewWorld()
	schedule := syncdata.NewSchedule(w, NewSystems())
	for tick, c := range []struct {
		sender        ecs.Seat
		seat          uint8
		change        syncdata.Change
		taken, absent uint64
		emits         bool
	}{
		{ecs.Host, 63, syncdata.ChangeJoined, 1 << 63, 0, true},
		{ecs.Host, 63, syncdata.ChangeJoined, 1 << 63, 0, false},
		{ecs.Host, 64, syncdata.ChangeJoined, 1 << 63, 0, false},
		{63, 1, syncdata.ChangeJoined, 1 << 63, 0, false},
		{ecs.Host, 1, syncdata.ChangeTimedOut, 1 << 63, 0, false},
		{ecs.Host, 63, syncdata.ChangeTimedOut, 1 << 63, 1 << 63, true},
		{ecs.Host, 63, syncdata.ChangeReturned, 1 << 63, 0, true},
		{ecs.Host, 63, syncdata.ChangeTimedOut, 1 << 63, 1 << 63, true},
		{ecs.Host, 63, syncdata.ChangeLeft, 0, 0, true},
		{ecs.Host, 63, syncdata.ChangeLeft, 0, 0, false},
	} {
		var frame ecs.Frame
		ecs.AddCommand(&frame, c.sender, syncdata.ChangeSeat{Seat: c.seat, Change: c.change})
		if err := schedule.StepFrame(&frame); err != nil {
			t.Fatal(err)
		}
		var events []syncdata.SeatChanged
		if c.emits {
			events = append(events, syncdata.SeatChanged{Seat: c.seat, Change: c.change})
		}
		if *w.Seats() != (syncdata.Seats{Taken: c.taken, Absent: c.absent}) || !slices.Equal(w.SeatChangedEvents(), events) || w.Clock().Tick != uint64(tick) {
			t.Errorf("tick %d: seats %+v, events %v, clock %v", tick, *w.Seats(), w.SeatChangedEvents(), *w.Clock())
		}
	}
}

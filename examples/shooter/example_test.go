package shooter_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/examples/shooter"
	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// The host's player runs to and fro. A guest who is 120 ms away aims straight at what it sees.
func Example() {
	net := simnet.New(1, simnet.Link{Latency: 60 * time.Millisecond})
	hostWorld, hostSchedule := shooter.New()
	strafe := session.Sample(func(_ ecs.Seat, tick uint64) (input game.Input) {
		input.Move.Y = float32(tick/30%2*2) - 1
		return input
	})
	host, err := shooter.StateSync.Host(hostSchedule, net.Host(), session.Config{Players: 2, Input: strafe})
	if err != nil {
		log.Fatal(err)
	}

	w, schedule := shooter.New()
	aim := session.Sample(func(seat ecs.Seat, _ uint64) (input game.Input) {
		for r := range w.Fighters().Rows() {
			if ecs.Seat(r.OwnerSeat()) != seat {
				input.Aim, input.Fire = r.TransformPosition(), true
			}
		}
		return input
	})
	guest, err := shooter.StateSync.Join(schedule, net.Dial(), session.Config{Input: aim})

	shots := 0
	for err == nil && hostWorld.Board().Frags[1] == 0 {
		net.Advance(time.Second / 60)
		err = errors.Join(host.Update(net.Now()), guest.Update(net.Now()))
		shots += len(hostWorld.TracedEvents())
	}
	fmt.Println("a frag after", shots, "shots;", err)
	// Output: a frag after 5 shots; <nil>
}

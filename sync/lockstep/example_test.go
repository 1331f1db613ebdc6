package lockstep_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Two peers play 600 ticks in one process, on a clock that the loop moves.
func Example() {
	config := lockstep.Config{
		Config: session.Config{
			Players: 2,
			Input: session.Sample(func(seat ecs.Seat, tick uint64) arena.Input {
				return arena.Input{Move: float32(seat), Stamp: uint32(tick)}
			}),
		},
		InputDelay: 3,
		EndTick:    600,
	}
	a, b := arena.NewWorld(), arena.NewWorld()
	hostEnd, guestEnd := transport.NewPair()
	host, err := lockstep.Host(arena.NewSchedule(a, arena.Rules{}), hostEnd, config)
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()
	guest, err := lockstep.Join(arena.NewSchedule(b, arena.Rules{}), guestEnd, config)
	if err != nil {
		log.Fatal(err)
	}
	defer guest.Close()

	if err := session.Send(guest, arena.Say{Number: 7}); err != nil {
		log.Fatal(err)
	}
	for now := time.Now(); host.State() != session.Ended || guest.State() != session.Ended; now = now.Add(time.Second / 60) {
		if err := errors.Join(host.Update(now), guest.Update(now)); err != nil {
			log.Fatal(err)
		}
		for e := range guest.Events() {
			fmt.Println(e)
		}
	}
	fmt.Println(a.Tick(), b.Tick(), a.Checksum() == b.Checksum())
	// Output:
	// tick 0: the match started
	// tick 0: seat 0 joined
	// tick 0: seat 1 joined
	// 600 600 true
}

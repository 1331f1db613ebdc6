package session_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// play is a game's loop. It does not know which network model runs it.
func play(s session.Session, w *derby.World) error {
	if err := session.Send(s, derby.Enter{}); err != nil {
		return err
	}
	for now := time.Now(); w.Tick() < 60; now = now.Add(time.Second / 60) {
		if err := s.Update(now); err != nil {
			return err
		}
		for e := range s.Events() {
			fmt.Println(e)
		}
		for shot := range session.Effects[derby.Fired](s) {
			fmt.Printf("tick %d: seat %d fired\n", shot.Tick, shot.Event.Seat)
		}
	}
	return s.Close()
}

// One player presses the trigger once, in a match of its own.
func Example() {
	config := session.Config{Input: session.Sample(func(_ ecs.Seat, tick uint64) derby.Input {
		if tick == 30 {
			return derby.Input{Held: derby.PedalsFire}
		}
		return derby.Input{}
	})}
	w := derby.NewWorld()
	s, err := lockstep.Host(derby.NewSchedule(w, derby.Rules{}), transport.NewSolo(), lockstep.Config{Config: config})
	if err != nil {
		log.Fatal(err)
	}
	if err := play(s, w); err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 0: the match started
	// tick 0: seat 0 joined
	// tick 30: seat 0 fired
}

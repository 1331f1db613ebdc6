package strategy

import (
	"errors"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/synctest"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// newPatrol returns a match in which each player has a scout on their own bank, too far apart to meet.
func newPatrol() (m *match, scouts [game.Players]ecs.Entity) {
	m = newMatch()
	return m, [...]ecs.Entity{m.place(scout, 0, 0, 0), m.place(scout, 1, 11, 0)}
}

// patrolOrder sends a player's scout up and down the edge of the map.
func patrolOrder(seat int, unit ecs.Entity, tick uint64) game.Move {
	order := game.Move{To: game.Cell{X: uint8(11 * seat), Y: uint8(tick / 150 % 2 * 11)}}
	order.Units.Assign(unit)
	return order
}

// playPatrol plays 1,200 ticks over a slow link, and returns the guest's searches and rollbacks.
func playPatrol(t *testing.T, config lockstep.Config) (searches int, rollbacks uint64) {
	t.Helper()
	config.Players, config.EndTick = 2, 1200
	network := simnet.New(1, simnet.Link{Latency: 40 * time.Millisecond})
	a, scouts := newPatrol()
	b, _ := newPatrol()
	host, hostErr := lockstep.Host(a.schedule, network.Host(), config)
	guest, guestErr := lockstep.Join(b.schedule, network.Dial(), config)
	if err := errors.Join(hostErr, guestErr); err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	defer guest.Close()
	for frame := uint64(1); host.State() != session.Ended || guest.State() != session.Ended; frame++ {
		var errs []error
		if frame%10 == 0 && frame < 1100 {
			errs = append(errs, session.Send(host, patrolOrder(0, scouts[0], frame)), session.Send(guest, patrolOrder(1, scouts[1], frame)))
		}
		if frame%300 == 0 && frame < 1100 {
			beside := b.cell(scouts[0])
			beside.X++
			errs = append(errs, session.Send(host, game.Build{At: beside}))
		}
		network.Advance(time.Second / 60)
		if err := errors.Join(append(errs, host.Update(network.Now()), guest.Update(network.Now()))...); err != nil || frame > 10_000 {
			t.Fatalf("frame %d: %v", frame, err)
		}
	}
	if a.Checksum() != b.Checksum() {
		t.Errorf("the peers differ: %v", ecs.Diff(a.World.World, b.World.World))
	}
	return b.Paths().Searches, guest.Stats().Rollbacks
}

func TestRollbacksKeepTheFlowFields(t *testing.T) {
	waiting, _ := playPatrol(t, lockstep.Config{InputDelay: 8})
	predicting, rollbacks := playPatrol(t, lockstep.Config{InputDelay: 1, Rollback: 8})
	t.Logf("%d searches in lockstep, and %d with %d rollbacks", waiting, predicting, rollbacks)
	if waiting == 0 || rollbacks < 100 || predicting > 2*waiting {
		t.Error("want many rollbacks, and few more searches for them")
	}
}

func TestThePathCacheListsAllItsSources(t *testing.T) {
	m, scouts := newPatrol()
	err := synctest.Run(m.schedule, 40, func(tick uint64, frame *ecs.Frame) {
		ecs.AddCommand(frame, 0, patrolOrder(0, scouts[0], 150))
		if tick == 10 {
			ecs.AddCommand(frame, 0, game.Build{At: game.Cell{Y: 1}})
		}
	})
	if err != nil || !m.ReadWalls()[game.Width] {
		t.Errorf("no wall was built, or: %v", err)
	}
}

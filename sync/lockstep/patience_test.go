package lockstep

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestAPlayerWhoKeepsHoldingUpTheMatchIsDropped(t *testing.T) {
	// Its inputs come just after each timeout, or just before.
	for _, updates := range []int{65, 55} {
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2, StallLimit: time.Second, EndTick: 1000}, 0)
		m.run(10)
		host, slow := m.peers[0], m.peers[1]
		slow.frozen = true
		for i := 0; len(host.events(session.Disconnected)) == 0; i++ {
			if i == 25 {
				t.Fatalf("after %d stalls of %d updates the match is at tick %d", i, updates, host.world.Tick())
			}
			next := host.line.Sealed()
			inject(t, slow.link, transport.Host, inputMessage(next, next+1, arena.Input{}))
			m.run(updates)
		}
		slow.frozen = false
		m.finish(host, m.peers[2])
		wantError(t, slow.err, "held up the match")
	}
}

func TestAPlayerWithALongRoundTripOrRareHitchesStays(t *testing.T) {
	far := newNetMatch(t, Config{Config: session.Config{Players: 2}, StallLimit: 2 * time.Second, EndTick: 300}, 1, simnet.Link{Latency: 200 * time.Millisecond, Loss: 0.1})
	far.finish(far.peers...)

	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 2, StallLimit: time.Second, EndTick: 16_000}, 0)
	for range 20 {
		m.run(600)
		m.peers[1].frozen = true
		m.run(90)
		m.peers[1].frozen = false
	}
	if m.finish(m.peers...); len(m.peers[0].events(session.TimedOut)) != 20 {
		t.Error(m.peers[0].seen)
	}
}

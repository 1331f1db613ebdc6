package lockstep

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// wantEnded runs for some seconds, after which the first two peers must have ended alike.
func (m *match) wantEnded(name string) {
	m.t.Helper()
	m.run(int(4 * time.Second / frameTime))
	host, guest := m.peers[0], m.peers[1]
	if host.State() != session.Ended || guest.State() != session.Ended || guest.err != nil || guest.world.Checksum() != host.world.Checksum() {
		m.t.Errorf("%s: the host is %v at tick %d, and a guest %v at %d with %v",
			name, host.State(), host.world.Tick(), guest.State(), guest.world.Tick(), guest.err)
	}
}

func TestAMatchEndsThoughAPredictedPlayerIsGone(t *testing.T) {
	for name, c := range map[string]Config{
		"End":        {Rollback: 20},
		"End paused": {Rollback: 20},
		"EndTick":    {Rollback: 60, EndTick: 110, StallLimit: time.Second},
	} {
		c.Players = 3
		m := newNetMatch(t, c, 3, badLink)
		m.runTo(100)
		m.peers[2].kill()
		m.run(10)
		if host := m.peers[0]; c.EndTick == 0 && (host.SetPaused(name == "End paused") != nil || host.End() != nil) {
			t.Fatalf("%s: the host is %v", name, host.State())
		}
		m.wantEnded(name)
	}
}

// A game calls End on each confirmed tick with a winning score, and some of those run within a rollback.
func TestEndingAgainKeepsTheTickThatClientsWereTold(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 20}, 4)
	host := m.peers[0]
	m.runTo(100)
	host.config.OnConfirm = func(uint64, *ecs.Frame, *ecs.World) { _ = host.End() } // it fails after the last tick
	if err := host.End(); err != nil {
		t.Fatal(err)
	}
	want := host.world.Tick()
	if m.wantEnded("End again"); host.world.Tick() != want {
		t.Errorf("the match ended at tick %d, and not %d", host.world.Tick(), want)
	}
}

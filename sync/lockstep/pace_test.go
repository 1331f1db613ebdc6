package lockstep

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A rhythm is how many ticks a peer ran, the most in one update, and the most updates in a row with none.
type rhythm struct{ ran, burst, freeze int }

func (m *match) rhythms(updates int) []rhythm {
	rhythms := make([]rhythm, len(m.peers))
	for i, p := range m.peers {
		r, last, still := &rhythms[i], p.world.Tick(), 0
		p.updated = func() {
			ticks := int(p.world.Tick() - last)
			if still++; ticks > 0 {
				still = 0
			}
			last, *r = p.world.Tick(), rhythm{r.ran + ticks, max(r.burst, ticks), max(r.freeze, still)}
		}
	}
	m.run(updates)
	return rhythms
}

func TestAShortWindowSlowsEveryPeerEvenlyUntilTheRoundTripFits(t *testing.T) {
	const roundTrip = 30 // updates
	for _, c := range []Config{{InputDelay: 7}, {InputDelay: 20}, {Rollback: 7}, {Rollback: 20}, {Rollback: 28}, {InputDelay: 4, Rollback: 8, Config: session.Config{Dedicated: true}}} {
		c.Players, c.Spectators = 2, 1
		m := newNetMatch(t, c, 1, simnet.Link{Latency: 240 * time.Millisecond})
		m.join(Config{Config: session.Config{Spectate: true}})
		m.run(400)
		window := c.InputDelay + c.Rollback
		for i, r := range m.rhythms(20 * roundTrip) {
			if r.ran < 19*window || r.burst > 2 || r.freeze > 2*roundTrip/window+2 {
				t.Errorf("delay %d, rollback %d: peer %d has %+v", c.InputDelay, c.Rollback, i, r)
			}
		}
		m.net.SetLink(simnet.Link{Latency: 20 * time.Millisecond})
		m.run(300)
		for i, r := range m.rhythms(100) {
			if r != (rhythm{ran: 100, burst: 1}) {
				t.Errorf("delay %d, rollback %d: on a short link, peer %d has %+v", c.InputDelay, c.Rollback, i, r)
			}
		}
	}
}

func TestWithNeitherDelayNorRollbackTheDelayFollowsTheLatency(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 2}}, 1, simnet.Link{Latency: 90 * time.Millisecond})
	m.run(240)
	if delay, r := m.peers[1].Stats().InputDelay, m.rhythms(200)[1]; delay < 12 || delay > 15 || r.ran < 200 || r.freeze > 0 {
		t.Errorf("a delay of %d gives %+v", delay, r)
	}
}

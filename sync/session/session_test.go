package session_test

import (
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestAForwardJumpOfEitherClockDropsNobody(t *testing.T) {
	underEveryModel(t, func(t *testing.T, m *match) {
		host := m.host(session.Config{Players: 2}, nil)
		client := m.join(session.Config{})
		for i, sleeper := range []*peer{host, client, host, client} {
			sleeper.ahead += []time.Duration{time.Minute, 8 * time.Hour}[i/2]
			client.jump = true
			m.run(120)
			before := host.world.Tick()
			m.run(60)
			if ticks := host.world.Tick() - before; ticks < 58 || ticks > 62 || host.pad(1).Jumps != int32(i+1) || client.pad(1).Jumps != int32(i+1) {
				t.Errorf("after jump %d, a second has %d ticks, and the pads are %+v and %+v", i, ticks, host.pad(1), client.pad(1))
			}
		}
		if events := host.told(session.Disconnected, session.TimedOut, session.Left); len(events) > 0 {
			t.Error(events)
		}
	})
}

// While the host waits for a third player, both connections of a seat give an input for one tick.
func TestAPressIsNotMergedWithOneOfTheSeatsLastConnection(t *testing.T) {
	jumps := func(model string, pressAgain bool) int32 {
		m := newMatch(t, model)
		host := m.host(session.Config{Players: 3}, nil)
		old, slow := m.join(session.Config{}), m.join(session.Config{})
		m.peers = []*peer{host, old}
		for range 20 {
			old.jump = true
			m.run(1)
		}
		m.peers = []*peer{host}
		back := m.add(buttons.NewWorld(), session.Config{Token: old.Token()})
		back.jump, back.fire = pressAgain, true
		m.run(40)
		m.peers = append(m.peers, slow)
		m.run(60)
		return host.pad(1).Jumps
	}
	underEveryModel(t, func(t *testing.T, m *match) {
		if without, with := jumps(m.model, false), jumps(m.model, true); with != without+1 {
			t.Errorf("one more press made %d jumps of %d", with, without)
		}
	})
}

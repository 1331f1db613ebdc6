package session_test

import (
	"errors"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/session"
)

// say returns a command whose points add up to their number.
func say(points int) *buttons.Say {
	s := new(buttons.Say)
	for range points {
		s.Points.Append(detmath.Quat{X: 1})
	}
	return s
}

func TestTheLargestCommandRunsWholeOnOneTick(t *testing.T) {
	const points = 65535
	underEveryModel(t, func(t *testing.T, m *match) {
		host := m.host(session.Config{Players: 3}, nil)
		sender, witness := m.join(session.Config{}), m.join(session.Config{})
		check(t, errors.Join(session.Send(sender, say(points)), session.Send(host, say(points))))
		for range 240 {
			m.run(1)
			if pad := host.pad(1); pad.Sum != float32(pad.Said*points) {
				t.Fatalf("a part ran: %+v", pad)
			}
		}
		for _, p := range []*peer{host, sender, witness} {
			if a, b := p.pad(0), p.pad(1); a.Said != 1 || b.Said != 1 || a.Sum != points || b.Sum != points {
				t.Errorf("%v has %+v and %+v", p.seat(), a, b)
			}
		}
	})
}

func TestAFloodOfLongCommandsThrottlesOnlyItsSender(t *testing.T) {
	// A player's quota is 2 KiB a tick, so one of these uses up that of eight ticks.
	const points, ticksEach, frames = 1020, 8, 120
	long, short := say(points), say(1)
	underEveryModel(t, func(t *testing.T, m *match) {
		host := m.host(session.Config{Players: 3}, nil)
		flooder, modest := m.join(session.Config{}), m.join(session.Config{})
		start, taken, refused := host.world.Tick(), int32(0), 0
		for frame := range frames {
			if err := session.Send(flooder, long); errors.Is(err, session.ErrBusy) {
				refused++
			} else {
				check(t, err)
				taken++
			}
			if frame%30 == 0 {
				check(t, session.Send(modest, short))
			}
			m.run(1)
		}
		ticks, ran := int32(host.world.Tick()-start), host.pad(1).Said
		if ticks < frames-5 || refused == 0 || ran > ticks/ticksEach+1 || ran < ticks/ticksEach/2 || host.pad(2).Said != frames/30 {
			t.Errorf("in %d ticks, %d long commands ran, %d were refused, and %d short ones ran", ticks, ran, refused, host.pad(2).Said)
		}
		m.run(90)
		if pad := host.pad(1); pad.Said != taken || pad.Sum != float32(taken*points) {
			t.Errorf("%d were taken, and they made %+v", taken, pad)
		}
	})
}

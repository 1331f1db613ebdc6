package replicate

import (
	"errors"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestNetcode6AClientThatAcknowledgesOnlyEmptyDatagramsIsDisconnected(t *testing.T) {
	m := newMatch(t, 1, steady, Config{})
	p, other := m.join(Config{}), m.join(Config{})
	p.frozen, p.tap.pass = true, func(b []byte) bool { return len(b) < 14 }
	var shot ecs.Entity
	m.each = func() {
		if m.w.Tick()%12 == 0 {
			m.w.Despawn(shot)
			shot = m.spawn(field.WalkerTemplate, 1, 1)
		}
	}
	var err error
	for i := 0; i < 6000 && err == nil; i++ {
		m.run(1)
		err = p.Update(m.net.Now())
	}
	if !errors.Is(err, session.ErrLost) || !strings.Contains(err.Error(), "does not acknowledge") {
		t.Fatalf("after 100 seconds the client has %v, and the host keeps %d ghosts", err, len(m.host.host.remotes[0].ghosts))
	}
	m.each = nil
	m.run(30)
	m.agree(other)
}

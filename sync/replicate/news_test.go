package replicate

import (
	"testing"

	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
)

func TestAnEventDoesNotWaitForAnEntityThatWillNeverBeSent(t *testing.T) {
	m := newMatch(t, 1, steady, Config{BytesPerSecond: 2000})
	p := m.join(Config{})
	for i := range 200 {
		m.spawn(field.WalkerTemplate, float32(i), 1)
	}
	last := m.spawn(field.WalkerTemplate, 1, 1)
	m.run(3)
	m.w.EmitDied(field.Died{Who: last})
	m.w.Despawn(last)
	died := 0
	p.onTick = func() { died += len(p.w.DiedEvents()) }
	if m.run(18); died != 1 {
		t.Errorf("300 ms later the client has seen %d events", died)
	}
}

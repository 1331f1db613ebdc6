package replicate

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

type watchedRules struct {
	field.Rules
	watch func()
}

func (r watchedRules) Drive(field.DriveSystem) { r.watch() }

func TestPredictedSystemsSeeTheClockOfTheirTick(t *testing.T) {
	m, w, runs := newMatch(t, 1, steady, Config{}), field.NewWorld(), 0
	rules := watchedRules{watch: func() {
		if runs++; w.Sync.Clock().Tick != w.Tick() {
			t.Fatalf("in tick %d the clock says %d", w.Tick(), w.Sync.Clock().Tick)
		}
	}}
	s, err := Join(field.NewSchedule(w, rules), m.net.Dial(), Config{Config: session.Config{Input: session.Sample(func(ecs.Seat, uint64) field.Input { return field.Input{} })}})
	if err != nil {
		t.Fatal(err)
	}
	m.clients = append(m.clients, &node{Session: s})
	m.spawn(field.HeroTemplate, 0, 0)
	if m.run(60); runs == 0 || w.Sync.Clock().Tick != w.Tick()-1 {
		t.Errorf("after %d replayed ticks the world is at %d, and its clock at %d", runs, w.Tick(), w.Sync.Clock().Tick)
	}
}

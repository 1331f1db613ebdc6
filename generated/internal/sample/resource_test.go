package sample

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/support"
	"github.com/ecsgen/ecsgen/sync/synctest"
)

// The schema's check cannot see into a writer, which here runs on every tick.
func TestSyncTestCatchesAResourceThatIsOnlyUpdated(t *testing.T) {
	run := func(update func(EarlySystem)) error {
		return synctest.Run(NewSchedule(NewWorld(), logic{early: update, late: func(s LateSystem) {
			if s.Tick() == 30 && s.Cache().Filled {
				s.Rules().Drag++
			}
		}}), 40, nil)
	}
	err := run(func(s EarlySystem) { s.Cache().Filled = s.Cache().Filled || s.Tick() == 5 })
	fault, ok := errors.AsType[*synctest.DivergenceError](err)
	if !ok || fault.Tick != 30 || fault.System != "sample.Late" || !slices.Equal(fault.Resources, []string{"sample.Cache"}) {
		t.Errorf("a value from 25 ticks before gave %v", err)
	}
	err = run(func(s EarlySystem) { s.Cache().Filled = s.Tick() >= 5 })
	if err != nil {
		t.Errorf("a resource that is rebuilt gave %v", err)
	}
}

func TestSyncTestCatchesAWriteThroughAnExpiredSlice(t *testing.T) {
	if support.Debug {
		t.Skip("a debug build catches it first")
	}
	w := NewWorld()
	w.Spawn(VeteranTemplate)
	var kept []uint8
	for c := range w.Planners().Chunks() {
		kept = c.Orders().NextWait()
	}
	err := synctest.Run(NewSchedule(w, logic{early: func(s EarlySystem) { kept[0] = uint8(s.Tick() / 10) }}), 20, nil)
	if err == nil || !strings.Contains(err.Error(), "tick 10, something wrote") {
		t.Errorf("got %v", err)
	}
}

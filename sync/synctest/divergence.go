package synctest

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A DivergenceError names a system that gave two results for one state and frame.
type DivergenceError struct {
	Tick   uint64
	System string
	// Differences has up to 20 entries, with the first run's value as A and the later run's as B.
	Differences ecs.Differences

	after string
}

func (e *DivergenceError) Error() string {
	return fmt.Sprintf("synctest: system %s did something else when tick %d ran again after %s, so it reads state outside the world, "+
		"such as a variable, a resource that outlives Reset, the clock or map order (first run != second):\n  %s",
		e.System, e.Tick, e.after, strings.ReplaceAll(e.Differences.String(), "\n", "\n  "))
}

func divergence(w *ecs.World, system *desc.System, expected []byte, after string) error {
	first := w.Clone()
	if err := first.Restore(expected); err != nil {
		return fmt.Errorf("synctest: the state after system %s on tick %d: %w", system.Name, w.Tick(), err)
	}
	return &DivergenceError{w.Tick(), system.Name, ecs.Diff(first, w, ecs.WithMaxEntries(20)), after}
}

package synctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A DivergenceError names a system that gave two results for one state and frame.
type DivergenceError struct {
	Tick   uint64
	System string
	// Resources are those that the system reads or writes.
	Resources []string
	// Differences has up to 20 entries, with the first run's value as A and the later run's as B.
	Differences ecs.Differences

	after string
}

func (e *DivergenceError) Error() string {
	text := fmt.Sprintf("synctest: system %s did something else when tick %d ran again after %s, so it reads state outside the world, "+
		"such as a variable, a resource that outlives Reset, the clock or map order (first run != second):\n  %s",
		e.System, e.Tick, e.after, strings.ReplaceAll(e.Differences.String(), "\n", "\n  "))
	if len(e.Resources) > 0 {
		text += "\n  resources read: " + strings.Join(e.Resources, ", ")
	}
	return text
}

func divergence(w *ecs.World, system *desc.System, expected []byte, after string) error {
	first := w.Clone()
	if err := first.Restore(expected); err != nil {
		return fmt.Errorf("synctest: the state after system %s on tick %d: %w", system.Name, w.Tick(), err)
	}
	resources := slices.DeleteFunc(slices.Concat(system.Read, system.Write), func(name string) bool {
		return w.Schema().Lookup(name).Class != desc.ClassResource
	})
	return &DivergenceError{w.Tick(), system.Name, resources, ecs.Diff(first, w, ecs.WithMaxEntries(20)), after}
}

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
	// Kept is empty unless the system went wrong only after a rollback that kept some resources. It
	// names those, and one of them has a source that the schema does not know of.
	Kept []string
	// Differences has up to 20 entries, with the first run's value as A and the later run's as B.
	Differences ecs.Differences

	after string
}

func (e *DivergenceError) Error() string {
	differences := strings.ReplaceAll(e.Differences.String(), "\n", "\n  ")
	if len(e.Kept) > 0 {
		return fmt.Sprintf("synctest: system %s did something else on tick %d after a rollback that kept %s, so a resource is derived from more than its sources. "+
			"List all the state that it is filled from under its `from`. If it has no `from`, declare that state in the systems that fill it, "+
			"list it under their `write`, and have them use s and not a *World. One that depends on the tick, inputs or events can have no `from`:\n  %s",
			e.System, e.Tick, strings.Join(e.Kept, ", "), differences)
	}
	text := fmt.Sprintf("synctest: system %s did something else when tick %d ran again after %s, so it reads state outside the world, "+
		"such as a variable, a resource that outlives Reset, the clock or map order (first run != second):\n  %s",
		e.System, e.Tick, e.after, differences)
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
	return &DivergenceError{Tick: w.Tick(), System: system.Name, Resources: resources, Differences: ecs.Diff(first, w, ecs.WithMaxEntries(20)), after: after}
}

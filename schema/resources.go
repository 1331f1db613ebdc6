package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A resourceRead is one resource in one system's read list.
type resourceRead struct{ system, resource string }

// checkResources refuses a system that can read a resource before any system has
// written it on that tick. A restore may come before any tick, and it resets the
// resource, so the peer that restored would read something else than the others.
//
// It belongs here and not in desc.Link, since stored descriptors must still open.
func (b *builder) checkResources() {
	if len(b.errs) > 0 || len(b.refused) > 0 || b.scope.Incomplete {
		return // a lost name, condition or order would make sound systems look stale
	}
	c := resourceCheck{b, newConditions(b.Schema)}
	if c.check(b.Schema.Systems, c.explain) && b.Schema.Replication != nil {
		predicted := set(b.Schema.Replication.Predict)
		ahead := slices.DeleteFunc(slices.Clone(b.Schema.Systems), func(s *desc.System) bool { return !predicted[s.Name] })
		c.check(ahead, c.explainPredicted)
	}
}

type resourceCheck struct {
	*builder
	conditions *conditions
}

// An explainer says why a read is stale, and what to do, given the systems that run before the reader.
type explainer func(reader *desc.System, resource string, earlier []*desc.System) string

// check takes the systems of one tick in order, and reports whether all their reads are sound.
func (c resourceCheck) check(order []*desc.System, explain explainer) bool {
	sound := true
	always := map[string]bool{} // the resources that were written by now on every tick
	for i, s := range order {
		for _, name := range s.Read {
			if c.Schema.Lookup(name).Class != desc.ClassResource || always[name] || c.written(s, name, order[:i]) {
				continue
			}
			sound = false
			c.errs.Add(c.readPos(s, name), "%s can read the resource %s before anything has rebuilt it after a rollback, load or late join: %s",
				c.spell(s.Name), c.spell(name), explain(s, name, order[:i]))
		}
		for _, name := range s.Write {
			always[name] = always[name] || s.Every <= 1 && s.When == ""
		}
	}
	return sound
}

// written reports whether one of the earlier systems writes the resource on every tick that reader runs.
func (c resourceCheck) written(reader *desc.System, resource string, earlier []*desc.System) bool {
	var writers []*desc.System
	for i, s := range earlier {
		if slices.Contains(s.Write, resource) && keepsPace(s, reader) && c.conditions.changer(s, earlier[i+1:]) == nil {
			writers = append(writers, s)
		}
	}
	return len(writers) > 0 && c.conditions.implies(reader, writers...)
}

// keepsPace reports whether every makes writer due on each tick that it makes reader due.
func keepsPace(writer, reader *desc.System) bool {
	return max(reader.Every, 1)%max(writer.Every, 1) == 0
}

func (c resourceCheck) explain(reader *desc.System, resource string, earlier []*desc.System) string {
	name := c.spell(reader.Name)
	orCache := fmt.Sprintf(", or list %s under write and have %s fill it when it is empty", c.spell(resource), name)
	for i, s := range slices.Backward(earlier) {
		if !slices.Contains(s.Write, resource) {
			continue
		}
		writer := c.spell(s.Name)
		if !keepsPace(s, reader) {
			return fmt.Sprintf("%s writes it only every %d ticks; remove that every, or give %s a multiple of it%s", writer, s.Every, name, orCache)
		}
		if changer := c.conditions.changer(s, earlier[i+1:]); changer != nil {
			return fmt.Sprintf("%s writes it only when its condition holds, which %s can change before %s runs; remove that when, or run %[1]s after %[2]s%[4]s",
				writer, c.spell(changer.Name), name, orCache)
		}
		return fmt.Sprintf("%s writes it only when %q; remove that when, or make it part of the when of %s%s", writer, strings.TrimSpace(s.When), name, orCache)
	}
	if later := c.writers(resource, c.Schema.Systems); len(later) > 0 {
		return fmt.Sprintf("%s writes it later in the tick; run %s after %[1]s%[3]s", later[0], name, orCache)
	}
	return "no system writes it; add one that runs earlier, or make it an asset if it never changes" + orCache
}

func (c resourceCheck) explainPredicted(reader *desc.System, resource string, _ []*desc.System) string {
	earlier := c.Schema.Systems[:slices.Index(c.Schema.Systems, reader)]
	return fmt.Sprintf("a client that predicts runs only the systems in predict; add %s there, or take %s out",
		strings.Join(c.writers(resource, earlier), " and "), c.spell(reader.Name))
}

func (c resourceCheck) writers(resource string, among []*desc.System) (names []string) {
	for _, s := range among {
		if slices.Contains(s.Write, resource) {
			names = append(names, c.spell(s.Name))
		}
	}
	return names
}

// spell returns a qualified name as this module writes it.
func (c resourceCheck) spell(name string) string { return strings.TrimPrefix(name, c.Module.Name+".") }

// readPos returns where the resource is listed. An imported reader was sound in
// its own module, so there the fault is with a system of this one, which has
// moved the reader or changes a writer's condition, or else with predict.
func (c resourceCheck) readPos(reader *desc.System, resource string) source.Pos {
	if pos, ok := c.resourceReads[resourceRead{reader.Name, resource}]; ok {
		return pos
	}
	order := c.Schema.Systems
	at := slices.Index(order, reader)
	for i, s := range order[:at] {
		if !slices.Contains(s.Write, resource) {
			continue
		}
		if changer := c.conditions.changer(s, order[i+1:at]); changer != nil {
			return c.Pos(changer)
		}
	}
	for _, s := range c.Module.Systems {
		if slices.Contains(s.After, reader.Name) {
			return c.Pos(s)
		}
	}
	return c.Pos(c.Module)
}

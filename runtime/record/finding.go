package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Finding is a difference, and the systems that the schema allows to have caused it.
// Each list holds qualified names, in the order that the systems run. Findings share lists.
type Finding struct {
	ecs.Difference
	// Writers change the value, emit the event, or add or remove the fragment.
	Writers []string
	// Spawners make such an entity, and so give a fragment its first value.
	Spawners []string
	// Despawners are listed where an entity is missing, or rows or handles are out of order.
	Despawners []string
	// Resources are those that these systems read or write. One that holds more than
	// can be derived from the state differs on a peer that has rolled back or joined late.
	Resources []string
}

// Suspects returns a phrase for each list that has names, such as "written by game.Move".
func (f Finding) Suspects() (phrases []string) {
	for i, names := range [][]string{f.Writers, f.Spawners, f.Despawners, f.Resources} {
		if len(names) > 0 {
			phrases = append(phrases, [...]string{"written by ", "spawned by ", "despawned by ", "resources read: "}[i]+strings.Join(names, ", "))
		}
	}
	return phrases
}

func (f Finding) String() string {
	return strings.Join(append([]string{f.Difference.String()}, f.Suspects()...), "; ")
}

func blame(s *desc.Schema, differences []ecs.Difference) []Finding {
	type subject struct {
		kind ecs.DiffKind
		name string
	}
	known := map[subject]Finding{}
	removable := map[string]bool{}
	for _, system := range s.Systems {
		for _, name := range system.Remove {
			removable[name] = true
		}
	}
	findings := make([]Finding, len(differences))
	for i, d := range differences {
		at := subject{d.Kind, d.Name}
		if d.Kind == ecs.DiffEntity {
			at.name = cmp.Or(table(d.A), table(d.B))
		}
		f, ok := known[at]
		if !ok {
			f = suspects(s, at.kind, at.name, removable)
			f.Resources = resourcesOf(s, slices.Concat(f.Writers, f.Spawners, f.Despawners))
			known[at] = f
		}
		f.Difference = d
		findings[i] = f
	}
	return findings
}

// resourcesOf counts those under write too, since a cache is read by the system that fills it.
func resourcesOf(s *desc.Schema, systems []string) (resources []string) {
	suspect, listed := map[string]bool{}, map[string]bool{}
	for _, name := range systems {
		suspect[name] = true
	}
	for _, system := range s.Systems {
		if !suspect[system.Name] {
			continue
		}
		for _, name := range slices.Concat(system.Read, system.Write) {
			if !listed[name] && s.Lookup(name).Class == desc.ClassResource {
				listed[name], resources = true, append(resources, name)
			}
		}
	}
	return resources
}

// table returns value if it is a list of fragments in braces, as a diff spells an entity.
func table(value string) string {
	if strings.HasPrefix(value, "{") {
		return value
	}
	return ""
}

func suspects(s *desc.Schema, kind ecs.DiffKind, name string, removable map[string]bool) (f Finding) {
	systems := func(match func(*desc.System) bool) (names []string) {
		for _, system := range s.Systems {
			if match(system) {
				names = append(names, system.Name)
			}
		}
		return names
	}
	spawners := func(match func([]desc.Part) bool) []string {
		matches := map[string]bool{}
		for _, t := range s.Templates {
			matches[t.Name] = match(t.Parts)
		}
		return systems(func(system *desc.System) bool {
			return system.SpawnAny || slices.ContainsFunc(system.Spawn, func(t string) bool { return matches[t] })
		})
	}
	writes := func(system *desc.System) bool { return system.Writes(name) }
	despawns := func(system *desc.System) bool { return system.Despawn }
	switch kind {
	case ecs.DiffSingleton, ecs.DiffBuffer, ecs.DiffEvent:
		f.Writers = systems(writes)
	case ecs.DiffRemoval:
		f.Writers, f.Despawners = systems(writes), systems(despawns)
	case ecs.DiffFragment, ecs.DiffToggle, ecs.DiffShadow:
		f.Writers = systems(writes)
		f.Spawners = spawners(func(parts []desc.Part) bool {
			return slices.ContainsFunc(parts, func(p desc.Part) bool { return p.Fragment == name })
		})
	case ecs.DiffEntity, ecs.DiffRowOrder:
		has := map[string]bool{}
		for fragment := range strings.SplitSeq(strings.Trim(name, "{}"), ", ") {
			has[fragment] = true
		}
		f.Despawners = systems(despawns)
		f.Spawners = spawners(func(parts []desc.Part) bool {
			return !slices.ContainsFunc(parts, func(p desc.Part) bool { return !has[p.Fragment] && !removable[p.Fragment] })
		})
		if kind == ecs.DiffRowOrder {
			f.Writers = systems(func(system *desc.System) bool { return len(system.Add)+len(system.Remove) > 0 })
		}
	case ecs.DiffFreeList:
		f.Spawners, f.Despawners = spawners(func([]desc.Part) bool { return true }), systems(despawns)
	}
	return f
}

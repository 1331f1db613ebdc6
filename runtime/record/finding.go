package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Finding is a difference, and the systems that the schema allows to have caused it.
// Each list holds qualified names, in the order that they run. Findings share lists.
type Finding struct {
	ecs.Difference
	// Writers change the value, emit the event, or add or remove the fragment.
	Writers []string
	// Spawners make such an entity, and so give a fragment its first value.
	Spawners []string
	// Despawners are listed where an entity is missing, or rows or handles are out of order.
	Despawners []string
}

func (f Finding) String() string {
	text := f.Difference.String()
	for i, systems := range [][]string{f.Writers, f.Spawners, f.Despawners} {
		if len(systems) > 0 {
			text += "; " + [...]string{"written", "spawned", "despawned"}[i] + " by " + strings.Join(systems, ", ")
		}
	}
	return text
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
			known[at] = f
		}
		f.Difference = d
		findings[i] = f
	}
	return findings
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

package schema

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

func (b *builder) readPhases() {
	var key *source.Node
	for _, f := range b.unit.files {
		switch e := f["phases"]; {
		case len(e.Value.Items()) == 0:
		case key != nil:
			b.errs.Add(e.Key.Pos, "phases are listed at %s already, and their order needs one list: merge them", key.Pos)
			b.phasesLost = true
		default:
			key = e.Key
			siblings := map[string]*source.Node{}
			for _, n := range e.Value.Items() {
				if name, ok := b.memberName(n, siblings); ok {
					b.Module.Phases = append(b.Module.Phases, name)
				}
			}
		}
	}
	var err error
	if b.phases, err = desc.Phases(b.Schema.Modules); err != nil && key != nil {
		b.errs.Add(key.Pos, "%v", err)
		b.Module.Phases, b.phasesLost = nil, true
	}
}

// order reads phase, after and before. It leaves out the constraints of a system
// whose phase is unknown or whose place desc.Link refused, since those would fail in turn.
func (b *builder) order(s *desc.System, f source.Fields) {
	if n := f["phase"].Value; n != nil {
		name, ok := n.Name(&b.errs)
		known := slices.Contains(b.phases, name)
		if ok && !known && !b.phasesLost && !b.scope.Incomplete {
			b.errs.Add(n.Pos, "%s is not a phase: list it in phases, or %s", n.Text, source.Remedy(name, b.phases))
		}
		if !known {
			b.unplaced[s.Name] = true
		} else if name != desc.PhaseUpdate {
			s.Phase = name
		}
	}
	if b.refused[part{system: true, name: s.Name}] {
		b.unplaced[s.Name] = true
	}
	a := access{builder: b}
	s.After, s.Before = a.list(f["after"], desc.ClassSystem), a.list(f["before"], desc.ClassSystem)
}

func (b *builder) dropUnplaced() {
	for _, s := range b.Module.Systems {
		lost := func(other string) bool { return b.unplaced[s.Name] || b.unplaced[other] }
		s.After, s.Before = slices.DeleteFunc(s.After, lost), slices.DeleteFunc(s.Before, lost)
	}
}

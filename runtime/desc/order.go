package desc

import (
	"cmp"
	"slices"
	"strings"
)

// The phases that every world has, in order.
const (
	PhaseFirst   = "First"
	PhaseUpdate  = "Update"
	PhasePhysics = "Physics"
	PhaseLast    = "Last"
)

// Phases returns the order of all phases. A module's new phase goes right after
// the one before it in its list; new phases that open a list go right before
// its first known one, or after Update if it has none.
func Phases(modules []*Module) ([]string, error) {
	order := []string{PhaseFirst, PhaseUpdate, PhasePhysics, PhaseLast}
	for _, m := range importsFirst(modules) {
		if len(order)+len(m.Phases) > MaxSystems {
			return nil, faultf("", "", "a world has at most %d phases", MaxSystems)
		}
		var err error
		if order, err = mergePhases(order, m); err != nil {
			return nil, err
		}
	}
	return order, nil
}

func mergePhases(order []string, m *Module) ([]string, error) {
	index := make(map[string]int, len(order))
	for i, phase := range order {
		index[phase] = i
	}
	at := index[PhaseUpdate] + 1
	for _, phase := range slices.Backward(m.Phases) {
		if i, known := index[phase]; known {
			at = i
		}
	}
	merged := slices.Clone(order[:at])
	for _, phase := range m.Phases {
		switch i, known := index[phase]; {
		case !known:
			merged, index[phase] = append(merged, phase), -1
		case i < at:
			return nil, faultf("", "", "the phases of %s put %s after %s, but it runs before: keep to the order %s",
				m.Name, phase, merged[len(merged)-1], strings.Join(order, ", "))
		default:
			merged, at = append(merged, order[at:i+1]...), i+1
		}
	}
	return append(merged, order[at:]...), nil
}

// order returns the systems as they run: by phase, then imported modules before
// their importers, then as declared. A system that must precede an earlier one
// moves up to just before it. Modules need not be linked. Errors are *Error.
func order(modules []*Module) ([]*System, error) {
	phases, err := Phases(modules)
	if err != nil {
		return nil, err
	}
	o := orderer{byName: map[string]*System{}, phase: map[*System]int{}, needs: map[*System][]*System{}, done: map[*System]bool{}}
	var declared []*System
	for _, m := range importsFirst(modules) {
		for _, s := range m.Systems {
			if len(declared) == MaxSystems {
				return nil, faultf(ClassSystem, s.Name, "a world has at most %d systems", MaxSystems)
			}
			o.byName[s.Name], o.phase[s] = s, slices.Index(phases, cmp.Or(s.Phase, PhaseUpdate))
			if o.phase[s] < 0 {
				return nil, faultf(ClassSystem, s.Name, "%s is not a phase", s.Phase)
			}
			declared = append(declared, s)
		}
	}
	slices.SortStableFunc(declared, func(a, b *System) int { return cmp.Compare(o.phase[a], o.phase[b]) })
	for _, s := range declared {
		if err := o.constrain(s); err != nil {
			return nil, err
		}
	}
	for _, s := range declared {
		if err := o.place(s, nil); err != nil {
			return nil, err
		}
	}
	return o.order, nil
}

type orderer struct {
	byName map[string]*System
	phase  map[*System]int
	needs  map[*System][]*System
	done   map[*System]bool
	order  []*System
}

func (o *orderer) constrain(s *System) *Error {
	for i, name := range slices.Concat(s.After, s.Before) {
		first, second := o.byName[name], s
		if first == nil {
			return faultf(ClassSystem, s.Name, "%s is not a system", name)
		}
		if i >= len(s.After) {
			first, second = second, first
		}
		if o.phase[first] > o.phase[second] {
			return faultf(ClassSystem, s.Name, "%s cannot run before %s, because its phase %s comes after %s: change a phase",
				first.Name, second.Name, cmp.Or(first.Phase, PhaseUpdate), cmp.Or(second.Phase, PhaseUpdate))
		}
		o.needs[second] = append(o.needs[second], first)
	}
	return nil
}

func (o *orderer) place(s *System, path []*System) *Error {
	if o.done[s] {
		return nil
	}
	if i := slices.Index(path, s); i >= 0 {
		var cycle strings.Builder
		for _, step := range path[i:] {
			cycle.WriteString(step.Name + " after ")
		}
		return faultf(ClassSystem, s.Name, "the order has a cycle (%s%s): drop one after or before", &cycle, s.Name)
	}
	path = append(path, s)
	for _, first := range o.needs[s] {
		if err := o.place(first, path); err != nil {
			return err
		}
	}
	o.done[s], o.order = true, append(o.order, s)
	return nil
}

// importsFirst sorts modules by name, with each after those that it imports.
func importsFirst(modules []*Module) []*Module {
	byName := make(map[string]*Module, len(modules))
	var names []string
	for _, m := range modules {
		byName[m.Name], names = m, append(names, m.Name)
	}
	var order []*Module
	var visit func(names []string)
	visit = func(names []string) {
		slices.Sort(names)
		for _, name := range names {
			m := byName[name]
			if m == nil {
				continue
			}
			delete(byName, name)
			var imports []string
			for _, imported := range m.Imports {
				imports = append(imports, imported.Name)
			}
			visit(imports)
			order = append(order, m)
		}
	}
	visit(names)
	return order
}

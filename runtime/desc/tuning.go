package desc

import "slices"

// This file keeps private resources, and the systems that only fill them, out of the fingerprint.

func (s *Schema) isPrivate(name string) bool {
	r := s.decls[name].Resource
	return r != nil && r.Private
}

// isTuning reports whether the named system only fills resources, all of them private.
func (s *Schema) isTuning(name string) bool {
	y := s.System(name)
	return s.onlyFills(y) && !slices.ContainsFunc(y.Write, func(name string) bool { return !s.isPrivate(name) })
}

// onlyFills reports whether a system writes resources and nothing else, and
// leaves no trace in the state: no position in an event queue, and nothing that it watches.
func (s *Schema) onlyFills(y *System) bool {
	if len(y.Write) == 0 || y.SpawnAny || y.Despawn || len(slices.Concat(y.LookupWrite, y.Removed, y.Emit, y.Spawn, y.Add, y.Remove)) > 0 {
		return false
	}
	return !slices.ContainsFunc(y.Write, func(name string) bool { return s.decls[name].Resource == nil }) &&
		!slices.ContainsFunc(y.Read, func(name string) bool { return s.decls[name].Class == ClassEvent }) &&
		!slices.ContainsFunc(y.AllQueries(), func(q *Query) bool { return len(q.Write) > 0 || q.Watches() })
}

// withTuning returns the systems to predict, and those that a game should not have to list: the tuning
// systems that fill what they use, and the systems with which an import fills a resource of its own.
func (s *Schema) withTuning(predict []string) []string {
	predict = slices.Clone(predict)
	for i := 0; i < len(predict); i++ {
		user := s.System(predict[i])
		used := slices.DeleteFunc(slices.Concat(user.Read, user.Write), func(name string) bool { return s.decls[name].Resource == nil })
		for _, resource := range used {
			owner := s.Module(ModuleOf(resource))
			for _, y := range owner.Systems {
				implied := s.isTuning(y.Name) || owner.Replication == nil && s.onlyFills(y)
				if implied && slices.Contains(y.Write, resource) && !slices.Contains(predict, y.Name) {
					predict = append(predict, y.Name)
				}
			}
		}
	}
	return predict
}

// withoutTuning returns copies of the modules without the tuning systems. If that would give
// the other systems another order, as before and after can, it returns the modules as they are.
func (s *Schema) withoutTuning(modules []*Module) []*Module {
	tuning := map[string]bool{}
	for _, y := range s.Systems {
		if s.isTuning(y.Name) {
			tuning[y.Name] = true
		}
	}
	if len(tuning) == 0 {
		return modules
	}
	isTuning := func(y *System) bool { return tuning[y.Name] }
	others := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return tuning[name] })
	}
	stripped := edited(modules, func(m *Module) {
		m.Systems = edited(m.Systems, func(y *System) { y.After, y.Before = others(y.After), others(y.Before) })
		m.Systems = slices.DeleteFunc(m.Systems, isTuning)
		if m.Replication != nil {
			r := *m.Replication
			r.Predict, m.Replication = others(r.Predict), &r
		}
	})
	got, err := order(stripped)
	want := slices.DeleteFunc(slices.Clone(s.Systems), isTuning)
	if err != nil || !slices.EqualFunc(got, want, func(a, b *System) bool { return a.Name == b.Name }) {
		return modules
	}
	return stripped
}

// withoutPrivate returns names without the private resources.
func (s *Schema) withoutPrivate(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), s.isPrivate)
}

package migrate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A member is anything that is paired by name: a declaration, field or enum value.
type member struct {
	name string
	was  []string
	typ  *desc.Type
}

// pair returns, for each old member, the index of its heir or -1. A name that
// stayed comes before any was, and no member has two heirs or two forebears.
func pair(old, now []member) []int {
	heirs, unclaimed := make([]int, len(old)), make(map[string]int, len(old))
	for i, m := range old {
		heirs[i], unclaimed[m.name] = -1, i
	}
	paired := make([]bool, len(now))
	claim := func(heir int, name string) {
		if i, ok := unclaimed[name]; ok && !paired[heir] {
			heirs[i], paired[heir] = heir, true
			delete(unclaimed, name)
		}
	}
	for i, m := range now {
		claim(i, m.name)
	}
	for i, m := range now {
		for _, name := range m.was {
			claim(i, name)
		}
	}
	return heirs
}

// rerooted gives the declarations of a renamed root module their names under the old one.
func (p *Plan) rerooted(now []member) []member {
	oldRoot, root := p.from.Root.Name, p.to.Root.Name
	if p.from.Module(root) != nil {
		return now
	}
	now = slices.Clone(now)
	for i, m := range now {
		for _, name := range append([]string{m.name}, m.was...) {
			if desc.ModuleOf(name) == root {
				now[i].was = append(slices.Clip(now[i].was), oldRoot+"."+desc.Local(name))
			}
		}
	}
	return now
}

func members[T any](list []T, of func(T) member) []member {
	all := make([]member, len(list))
	for i, item := range list {
		all[i] = of(item)
	}
	return all
}

func records(list []*desc.Record) []member {
	return members(list, func(r *desc.Record) member { return member{r.Name, r.Was, r.Type} })
}

func buffers(list []*desc.Buffer) []member {
	return members(list, func(b *desc.Buffer) member { return member{b.Name, b.Was, b.Type} })
}

func systems(list []*desc.System) []member {
	return members(list, func(s *desc.System) member { return member{name: s.Name, was: s.Was} })
}

func templates(list []*desc.Template) []member {
	return members(list, func(t *desc.Template) member { return member{name: t.Name, was: t.Was} })
}

func fields(r *desc.Record) []member {
	return members(r.Fields, func(f *desc.Field) member { return member{f.Name, f.Was, f.Type} })
}

func enumValues(e *desc.Enum) []member {
	return members(e.Values, func(v desc.EnumValue) member { return member{name: v.Name, was: v.Was} })
}

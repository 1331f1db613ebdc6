package schema

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// requirements pins the imported records that the module's generated code can touch.
func (b *builder) requirements() []desc.Requirement {
	m, used, mentioned := b.Module, map[string]bool{}, map[string]bool{}
	use := func(names ...string) { maps.Copy(used, set(names)) }
	for _, r := range m.Records() {
		for _, f := range r.Fields {
			used[f.TypeName] = true
		}
	}
	for _, buffer := range slices.Concat(m.Buffers, m.Assets) {
		used[buffer.TypeName] = true
	}
	for _, q := range m.Queries {
		use(fragmentsOf(q)...)
	}
	for _, s := range m.Systems {
		use(slices.Concat(s.Read, s.Write, s.LookupRead, s.LookupWrite, s.Removed, s.Emit, s.Spawn, s.Add, s.Remove)...)
		for _, q := range s.AllQueries() {
			use(fragmentsOf(q)...)
		}
		maps.Copy(mentioned, set(words(s.When)))
	}
	if m.Replication != nil {
		for _, mark := range m.Replication.Marks {
			use(mark.Record)
		}
	}
	for _, r := range b.Schema.Singletons {
		used[r.Name] = used[r.Name] || mentioned[desc.Local(r.Name)]
	}
	for _, other := range b.Schema.Modules {
		for _, t := range other.Templates {
			if other == m || used[t.Name] {
				for _, p := range t.Parts {
					used[p.Fragment] = true
				}
			}
		}
	}
	var out []desc.Requirement
	for _, other := range b.Schema.Modules {
		for _, r := range other.Records() {
			if other != m && used[r.Name] {
				out = append(out, desc.Requirement{Name: r.Name, Shape: r.Shape()})
			}
		}
	}
	return out
}

package schema

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// requirements pins the imported records, templates, enums and constants that the module's generated code can touch.
func (b *builder) requirements() []desc.Requirement {
	m, used := b.Module, map[string]bool{}
	use := func(names ...string) { maps.Copy(used, set(names)) }
	for _, r := range m.Records() {
		for _, f := range r.Fields {
			used[f.TypeName] = true
		}
	}
	for _, buffer := range slices.Concat(m.Buffers, m.Assets) {
		used[buffer.TypeName], used[buffer.EntriesName] = true, true
	}
	named := b.spelt()
	for _, other := range b.Schema.Modules {
		for _, r := range other.Records() {
			used[r.Name] = used[r.Name] || named[desc.Local(r.Name)]
		}
	}
	for _, q := range m.Queries {
		use(fragmentsOf(q)...)
	}
	for _, s := range m.Systems {
		use(slices.Concat(s.Read, s.Write, s.LookupRead, s.LookupWrite, s.Removed, s.Emit, s.Spawn, s.Add, s.Remove)...)
		for _, q := range s.AllQueries() {
			use(fragmentsOf(q)...)
		}
	}
	if r := b.Schema.Replication; r != nil {
		for _, mark := range r.Marks {
			use(mark.Record)
		}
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
	copied := copiedDefaults(m)
	for _, other := range b.Schema.Modules {
		if other == m {
			continue
		}
		for _, r := range other.Records() {
			if !used[r.Name] {
				continue
			}
			need := desc.Requirement{Name: r.Name, Shape: r.Shape()}
			if copied[r.Name] {
				need.Defaults = r.DefaultsShape()
			}
			out = append(out, need)
		}
		for _, t := range other.Templates {
			if b.scope.Inherited(t) {
				out = append(out, desc.Requirement{Name: t.Name, Shape: t.Shape()})
			}
		}
	}
	return append(out, b.requiredValues(used, named)...)
}

// spelt returns the words of the module's kernels, conditions and functions, and of the imported functions that those may call.
func (b *builder) spelt() map[string]bool {
	functions := map[string][]*desc.Function{}
	for _, m := range b.Schema.Modules {
		for _, f := range m.Functions {
			functions[desc.Local(f.Name)] = append(functions[desc.Local(f.Name)], f)
		}
	}
	named := map[string]bool{}
	var read func(text string)
	read = func(text string) {
		for _, word := range words(text) {
			if name := source.GoName(word); !named[name] {
				named[name] = true
				for _, f := range functions[name] {
					read(f.Source)
				}
			}
		}
	}
	for _, s := range b.Module.Systems {
		read(s.Kernel + " " + s.When)
	}
	for _, f := range b.Module.Functions {
		read(f.Source)
	}
	return named
}

// copiedDefaults names the records whose defaults the module's own values and Default functions can hold.
func copiedDefaults(m *desc.Module) map[string]bool {
	copied := map[string]bool{}
	for _, r := range m.Records() {
		for _, f := range r.Fields {
			copied[f.TypeName] = true
		}
	}
	for _, t := range m.Templates {
		for _, p := range t.Parts {
			copied[p.Fragment] = true
		}
	}
	return copied
}

// requiredValues pins the imported functions that it may call, and the enums, flags and constants whose numbers the module may
// hold: those inside the used types, and those that its values and kernels name.
func (b *builder) requiredValues(used, named map[string]bool) []desc.Requirement {
	inside := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if inside[name] {
			return
		}
		inside[name] = true
		switch d := b.Schema.Lookup(name); {
		case d.Buffer != nil:
			visit(d.Buffer.TypeName)
			visit(d.Buffer.EntriesName)
		case d.Record != nil:
			for _, f := range d.Record.Fields {
				visit(f.TypeName)
				visit(f.IndexName)
			}
		}
	}
	for name, isUsed := range used {
		if isUsed {
			visit(name)
		}
	}
	for _, r := range b.Module.Records() {
		visit(r.Name)
	}
	var out []desc.Requirement
	for _, other := range b.Schema.Modules {
		if other == b.Module {
			continue
		}
		for _, f := range other.Functions {
			if named[desc.Local(f.Name)] {
				out = append(out, desc.Requirement{Name: f.Name, Shape: f.Shape()})
			}
		}
		for _, c := range other.Constants {
			if b.scope.Used(c) || named[desc.Local(c.Name)] {
				out = append(out, desc.Requirement{Name: c.Name, Shape: c.Shape()})
			}
		}
		for _, e := range slices.Concat(other.Enums, other.Flags) {
			isNamed := func(v desc.EnumValue) bool { return named[desc.Local(e.Name)+v.Name] }
			if inside[e.Name] || slices.ContainsFunc(e.Values, isNamed) {
				out = append(out, desc.Requirement{Name: e.Name, Shape: e.Shape()})
			}
		}
	}
	return out
}

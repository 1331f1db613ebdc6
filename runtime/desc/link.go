package desc

import (
	"cmp"
	"slices"
)

// Link resolves root and all the modules that it imports, directly or not, and
// fills in their derived fields; so a module belongs to one Schema at a time.
// Linking again after a change is fine. It checks all that a world relies on,
// because descriptors also come from files, and returns the first fault as an *Error.
func Link(root *Module, imports ...*Module) (*Schema, error) {
	if len(imports) >= MaxModules {
		return nil, faultf("", "", "a world holds at most %d modules", MaxModules)
	}
	s := &Schema{Root: root, Modules: append([]*Module{root}, imports...), decls: map[string]Decl{}}
	slices.SortStableFunc(s.Modules, func(a, b *Module) int { return cmp.Compare(a.Name, b.Name) })
	for _, stage := range []func() *Error{s.checkNames, s.declare, s.checkRequiredValues, s.resolveTypes, s.linkEdges, s.checkRequirements, s.checkFragments, s.checkTemplates, s.checkAccess, s.linkReplication} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	var err error
	if s.Systems, err = order(s.Modules); err != nil {
		return nil, err
	}
	s.encode()
	return s, nil
}

type named struct {
	name string
	Decl
}

func (m *Module) declarations() []named {
	var all []named
	for _, c := range m.Constants {
		all = append(all, named{c.Name, Decl{Class: ClassConstant, Constant: c}})
	}
	for _, e := range m.Enums {
		all = append(all, named{e.Name, Decl{Class: ClassEnum, Enum: e}})
	}
	for _, e := range m.Flags {
		all = append(all, named{e.Name, Decl{Class: ClassFlags, Enum: e}})
	}
	records := func(class Class, list ...*Record) {
		for _, r := range list {
			all = append(all, named{r.Name, Decl{Class: class, Record: r}})
		}
	}
	records(ClassStruct, m.Structs...)
	records(ClassFragment, m.Fragments...)
	records(ClassSingleton, m.Singletons...)
	records(ClassEvent, m.Events...)
	records(ClassCommand, m.Commands...)
	if m.Input != nil {
		records(ClassInput, m.Input)
	}
	for _, b := range m.Buffers {
		all = append(all, named{b.Name, Decl{Class: ClassBuffer, Buffer: b}})
	}
	for _, b := range m.Assets {
		all = append(all, named{b.Name, Decl{Class: ClassAsset, Buffer: b}})
	}
	for _, r := range m.Resources {
		all = append(all, named{r.Name, Decl{Class: ClassResource, Resource: r}})
	}
	for _, t := range m.Templates {
		all = append(all, named{t.Name, Decl{Class: ClassTemplate, Template: t}})
	}
	for _, q := range m.Queries {
		all = append(all, named{q.Name, Decl{Class: ClassQuery, Query: q}})
	}
	for _, f := range m.Functions {
		all = append(all, named{f.Name, Decl{Class: ClassFunction, Function: f}})
	}
	for _, y := range m.Systems {
		all = append(all, named{y.Name, Decl{Class: ClassSystem, System: y}})
	}
	return all
}

// Records returns the module's structs, fragments, singletons, events, commands and input.
func (m *Module) Records() []*Record {
	all := slices.Concat(m.Structs, m.Fragments, m.Singletons, m.Events, m.Commands)
	if m.Input != nil {
		all = append(all, m.Input)
	}
	return all
}

func (s *Schema) declare() *Error {
	for i, m := range s.Modules {
		if i > 0 && m.Name == s.Modules[i-1].Name {
			return faultf("", "", "two modules are named %s: set module: to another name in one", m.Name)
		}
		for _, d := range m.declarations() {
			key := d.name
			if d.Class == ClassSystem {
				key = systemKey(key)
			}
			if _, taken := s.decls[key]; taken || m.Name == "" || ModuleOf(d.name) != m.Name {
				return faultf(d.Class, d.name, "the name is taken, or is not of module %s", m.Name)
			}
			s.decls[key] = d.Decl
		}
		if m.Input != nil {
			if s.Input != nil {
				return faultf(ClassInput, m.Input.Name, "%s is the input already, and a world has one: merge them", s.Input.Name)
			}
			s.Input = m.Input
		}
		s.Fragments = appendRecords(s.Fragments, m.Fragments)
		s.Singletons = appendRecords(s.Singletons, m.Singletons)
		s.Events = appendRecords(s.Events, m.Events)
		s.Commands = appendRecords(s.Commands, m.Commands)
		s.Buffers = appendBuffers(s.Buffers, m.Buffers)
		s.Assets = appendBuffers(s.Assets, m.Assets)
		s.Templates = append(s.Templates, m.Templates...)
	}
	if len(s.Fragments) > MaxFragments {
		return faultf(ClassFragment, s.Fragments[MaxFragments].Name, "a world holds at most %d fragments", MaxFragments)
	}
	return s.checkIDs()
}

func appendRecords(all, more []*Record) []*Record {
	for i, r := range more {
		r.Index = len(all) + i
	}
	return append(all, more...)
}

func appendBuffers(all, more []*Buffer) []*Buffer {
	for i, b := range more {
		b.Index = len(all) + i
	}
	return append(all, more...)
}

func (s *Schema) checkIDs() *Error {
	owners := map[uint32]string{}
	for _, m := range s.Modules {
		for _, d := range m.declarations() {
			if d.Class != ClassTemplate && d.Class != ClassCommand {
				continue
			}
			if other, taken := owners[ID(d.name)]; taken {
				return faultf(d.Class, d.name, "its name hashes to the same ID as %s: rename one", other)
			}
			owners[ID(d.name)] = d.name
		}
	}
	return nil
}

func (s *Schema) checkFragments() *Error {
	columns := 0
	for _, r := range s.Fragments {
		if r.Type.portableSize > MaxFragmentSize {
			return faultf(ClassFragment, r.Name, "it takes %d bytes and the limit is %d: move the bulk to a buffer", r.Type.portableSize, MaxFragmentSize)
		}
		r.Columns = nil
		if !r.Packed {
			r.Columns = appendColumns(nil, Column{Type: r.Type})
		} else if len(r.Fields) > 0 {
			r.Columns = []Column{{Type: r.Type}}
		}
		if len(r.Columns) > MaxColumns {
			return faultf(ClassFragment, r.Name, "it has more than %d columns: use layout: packed", MaxColumns)
		}
		if columns += len(r.Columns); columns > MaxWorldColumns {
			return faultf(ClassFragment, r.Name, "a world holds at most %d columns: use layout: packed for wide fragments", MaxWorldColumns)
		}
	}
	return nil
}

func (s *Schema) checkTemplates() *Error {
	for _, t := range s.Templates {
		if err := s.checkTemplate(t); err != nil {
			return err
		}
	}
	return nil
}

// CheckTemplate returns an *Error unless entities of this schema can be made from t.
func (s *Schema) CheckTemplate(t *Template) error {
	if err := s.checkTemplate(t); err != nil {
		return err
	}
	return nil
}

func (s *Schema) checkTemplate(t *Template) *Error {
	if t.Capacity < 0 || t.Capacity > MaxCapacity {
		return faultf(ClassTemplate, t.Name, "capacity must be from 0 to %d", MaxCapacity)
	}
	size, seen := 0, map[*Record]bool{}
	for _, p := range t.Parts {
		r := s.Fragment(p.Fragment)
		if r == nil || seen[r] || p.Off && !r.Toggle {
			return faultf(ClassTemplate, t.Name, "%s is not a fragment, is listed twice, or is off without being a toggle", p.Fragment)
		}
		seen[r] = true
		if len(p.Value) > 0 {
			if err := r.Type.Check(p.Value); err != nil {
				return faultf(ClassTemplate, t.Name, "the value of %s: %v", p.Fragment, err)
			}
		}
		if size += r.Type.portableSize; size > MaxRecordSize {
			return faultf(ClassTemplate, t.Name, "an entity takes at most %d bytes: move the bulk to a buffer", MaxRecordSize)
		}
	}
	return nil
}

func (s *Schema) checkAccess() *Error {
	for _, m := range s.Modules {
		for _, q := range m.Queries {
			if err := s.checkQuery(ClassQuery, q.Name, q); err != nil {
				return err
			}
		}
		for _, r := range m.Resources {
			if err := s.expect(ClassResource, r.Name, r.From, ClassFragment, ClassSingleton, ClassBuffer, ClassAsset); err != nil {
				return err
			}
		}
		for _, y := range m.Systems {
			if err := s.checkSystem(y); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Schema) checkSystem(y *System) *Error {
	if y.Every < 0 {
		return faultf(ClassSystem, y.Name, "every must not be negative")
	}
	err := cmp.Or(
		s.expect(ClassSystem, y.Name, y.Read, ClassSingleton, ClassBuffer, ClassAsset, ClassResource, ClassEvent, ClassCommand, ClassInput),
		s.expect(ClassSystem, y.Name, y.Write, ClassSingleton, ClassBuffer, ClassResource),
		s.expect(ClassSystem, y.Name, slices.Concat(y.LookupRead, y.LookupWrite, y.Removed, y.Add, y.Remove), ClassFragment),
		s.expect(ClassSystem, y.Name, y.Emit, ClassEvent),
		s.expect(ClassSystem, y.Name, y.Spawn, ClassTemplate),
	)
	for _, q := range y.AllQueries() {
		err = cmp.Or(err, s.checkQuery(ClassSystem, y.Name, q))
	}
	return cmp.Or(err, s.checkNear(y))
}

func (s *Schema) checkQuery(class Class, owner string, q *Query) *Error {
	return s.expect(class, owner, slices.Concat(q.Write, q.Read, q.With, q.Without, q.Optional, q.Changed, q.Added), ClassFragment)
}

func (s *Schema) expect(class Class, owner string, names []string, want ...Class) *Error {
	for _, name := range names {
		if !slices.Contains(want, s.decls[name].Class) {
			return faultf(class, owner, "%s is not a %s", name, want[0])
		}
	}
	return nil
}

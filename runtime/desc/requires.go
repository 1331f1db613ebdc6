package desc

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// This file refuses a module that was generated against other versions of its imports.

// checkRequiredValues checks enums, constants and functions. It comes before the types are
// resolved, which a changed enum would make fail for an obscure reason.
func (s *Schema) checkRequiredValues() *Error {
	shapes := map[string]uint64{}
	for _, m := range s.Modules {
		for _, need := range m.Requires {
			if _, known := shapes[need.Name]; !known {
				switch d := s.decls[need.Name]; {
				case d.Enum != nil:
					shapes[need.Name] = d.Enum.Shape()
				case d.Constant != nil:
					shapes[need.Name] = d.Constant.Shape()
				case d.Function != nil:
					shapes[need.Name] = d.Function.Shape()
				default:
					continue
				}
			}
			if shapes[need.Name] != need.Shape {
				return stale(m, need)
			}
		}
	}
	return nil
}

// checkRequirements checks the records, and that nothing is missing.
func (s *Schema) checkRequirements() *Error {
	shapes, defaults := map[*Record]uint64{}, map[*Record]uint64{}
	for _, m := range s.Modules {
		for _, imported := range m.Imports {
			if s.Module(imported.Name) == nil {
				return faultf("", "", "module %s imports %s, which is missing", m.Name, imported.Name)
			}
		}
		for _, need := range m.Requires {
			switch d := s.decls[need.Name]; {
			case d.Enum != nil, d.Constant != nil, d.Function != nil, d.Template != nil:
			case d.Record == nil || shape(d.Record, shapes) != need.Shape,
				need.Defaults != 0 && defaultsShape(d.Record, defaults) != need.Defaults:
				return stale(m, need)
			}
		}
	}
	return s.checkRequiredTemplates()
}

// checkRequiredTemplates comes last, because a changed fragment changes its templates too, and is the cause to name.
func (s *Schema) checkRequiredTemplates() *Error {
	shapes := map[*Template]uint64{}
	for _, m := range s.Modules {
		for _, need := range m.Requires {
			t := s.decls[need.Name].Template
			if t == nil {
				continue
			}
			if _, known := shapes[t]; !known {
				shapes[t] = t.Shape()
			}
			if shapes[t] != need.Shape {
				return stale(m, need)
			}
		}
	}
	return nil
}

func stale(m *Module, need Requirement) *Error {
	return faultf("", "", "%s has changed since module %s was generated: run go generate there", need.Name, m.Name)
}

// Shape hashes the parts, which a template that starts from this one has copied.
func (t *Template) Shape() uint64 {
	var b []byte
	for _, p := range t.Parts {
		b = fmt.Appendf(b, "%s %x %t;", p.Fragment, p.Value, p.Off)
	}
	return xxh3.Hash(b)
}

// DefaultsShape hashes the defaults of the fields, and those of the structs in them.
func (r *Record) DefaultsShape() uint64 { return defaultsShape(r, map[*Record]uint64{}) }

func defaultsShape(r *Record, known map[*Record]uint64) uint64 {
	if sum, ok := known[r]; ok {
		return sum
	}
	var b []byte
	for _, f := range r.Fields {
		b = fmt.Appendf(b, ";%x %t ", f.Default, f.Self)
		t := f.Type
		if t.Elem != nil {
			t = t.Elem
		}
		if t.Record != nil {
			b = fmt.Append(b, defaultsShape(t.Record, known))
		}
	}
	known[r] = xxh3.Hash(b)
	return known[r]
}

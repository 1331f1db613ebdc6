package desc

// This file refuses a module that was generated against other versions of its imports.

// checkRequiredValues checks enums and constants. It comes before the types are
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
	shapes := map[*Record]uint64{}
	for _, m := range s.Modules {
		for _, imported := range m.Imports {
			if s.Module(imported.Name) == nil {
				return faultf("", "", "module %s imports %s, which is missing", m.Name, imported.Name)
			}
		}
		for _, need := range m.Requires {
			switch d := s.decls[need.Name]; {
			case d.Enum != nil, d.Constant != nil:
			case d.Record == nil || shape(d.Record, shapes) != need.Shape:
				return stale(m, need)
			}
		}
	}
	return nil
}

func stale(m *Module, need Requirement) *Error {
	return faultf("", "", "%s has changed since module %s was generated: run go generate there", need.Name, m.Name)
}

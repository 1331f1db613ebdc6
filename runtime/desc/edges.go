package desc

import "slices"

// The state behind the edges of an input's buttons is two ordinary records of the input's module, so
// that snapshots, checksums and migrations need no case for it. Their names are the input's and a suffix.
const (
	edgesSuffix = "Edges"
	heldSuffix  = "Held"
	heldSeats   = 64
)

// EdgeRecords returns what a module declares beside an input whose fields have Edges: a struct of those
// fields, and a singleton that holds one for each seat as it was in the last tick. Both are nil if none has.
func EdgeRecords(input *Record) (buttons, held *Record) {
	buttons = &Record{Name: input.Name + edgesSuffix}
	held = &Record{Name: input.Name + heldSuffix, Fields: []*Field{{Name: "Seats", TypeName: buttons.Name, Count: heldSeats}}}
	for _, old := range input.Was {
		buttons.Was, held.Was = append(buttons.Was, old+edgesSuffix), append(held.Was, old+heldSuffix)
	}
	for _, f := range input.Fields {
		if f.Edges {
			buttons.Fields = append(buttons.Fields, &Field{Name: f.Name, Was: f.Was, TypeName: f.TypeName, Count: f.Count, Max: f.Max, IndexName: f.IndexName})
		}
	}
	if buttons.Fields == nil {
		return nil, nil
	}
	return buttons, held
}

// linkEdges finds the records that EdgeRecords describes.
func (s *Schema) linkEdges() *Error {
	if s.Input == nil {
		return nil
	}
	buttons, held := EdgeRecords(s.Input)
	if held == nil {
		return nil
	}
	if !s.declares(ClassStruct, buttons) || !s.declares(ClassSingleton, held) {
		return faultf(ClassInput, s.Input.Name, "%s and %s do not fit its fields with edges", buttons.Name, held.Name)
	}
	s.Edges, s.Held = s.decls[buttons.Name].Record, s.decls[held.Name].Record
	return nil
}

// declares reports whether the schema has a record with the name and the fields of want.
func (s *Schema) declares(class Class, want *Record) bool {
	d := s.decls[want.Name]
	return d.Class == class && slices.EqualFunc(d.Record.Fields, want.Fields, func(a, b *Field) bool {
		return a.Name == b.Name && a.TypeName == b.TypeName && a.Count == b.Count && a.Max == b.Max
	})
}

// edgesFault says why a resolved field of a record of that class cannot have edges, or returns "".
func edgesFault(class Class, f *Field) string {
	switch {
	case class != ClassInput:
		return "only a field of the input itself has edges: move it there, or remove edges"
	case !f.Type.Buttons():
		return "a button is a bool, flags, or an array of either: remove edges"
	case f.Pulse:
		return "a pulse is never held, and is a press already: remove edges or pulse"
	default:
		return ""
	}
}

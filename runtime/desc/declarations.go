package desc

import "iter"

// Declarations yields every declaration with its qualified name, section by section.
func (m *Module) Declarations() iter.Seq2[string, Decl] {
	return func(yield func(string, Decl) bool) {
		for _, d := range m.declarations() {
			if !yield(d.name, d.Decl) {
				return
			}
		}
	}
}

// Was returns the earlier qualified names of a record, buffer, asset, resource, template or system.
func (d Decl) Was() []string {
	switch {
	case d.Record != nil:
		return d.Record.Was
	case d.Buffer != nil:
		return d.Buffer.Was
	case d.Resource != nil:
		return d.Resource.Was
	case d.Template != nil:
		return d.Template.Was
	case d.System != nil:
		return d.System.Was
	default:
		return nil
	}
}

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

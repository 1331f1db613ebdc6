package desc

import "slices"

// Toggles returns the toggle fragments that must be on for a row to match, and
// those that must be off or absent.
func (q *Query) Toggles(s *Schema) (on, off []string) {
	plain := func(name string) bool { return !s.Fragment(name).Toggle }
	return slices.DeleteFunc(q.Required(), plain), slices.DeleteFunc(distinct(q.Without), plain)
}

// Watches reports whether the query has changed or added terms.
func (q *Query) Watches() bool { return len(q.Changed)+len(q.Added) > 0 }

// HasRelation reports whether any field of the fragment is a relation.
func (r *Record) HasRelation() bool {
	return slices.ContainsFunc(r.Fields, func(f *Field) bool { return f.Relation != "" })
}

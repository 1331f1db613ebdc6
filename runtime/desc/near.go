package desc

import (
	"math"
	"slices"
)

// A Near gives each row of a system the other entities that match some terms and lie within a distance of it.
type Near struct {
	// Name is unqualified.
	Name string `json:"name"`
	// Query has only Read, With and Without. Read is what a neighbour offers. It requires the fragment of To.
	Query *Query `json:"query"`
	// At is the row's position, and To that of a neighbour.
	At Member `json:"at"`
	To Member `json:"to"`
	// Within is the distance, unless WithinField names a float32 of the row or of a singleton.
	Within      float32 `json:"within,omitempty"`
	WithinField *Member `json:"withinField,omitempty"`
	// Most is how many neighbours a row gets at most, or 0 for all.
	Most int `json:"most,omitempty"`

	axes int
}

// Axes returns 2 or 3, once the schema is linked.
func (n *Near) Axes() int { return n.axes }

// PositionOffsets returns where X, Y and perhaps Z of a member are in its fragment's Go struct.
// It returns nil unless the member is a vec2, a vec3 or another struct with those as float32 fields.
func (s *Schema) PositionOffsets(m Member) (offsets []int) {
	r := s.Fragment(m.Fragment)
	if r == nil {
		return nil
	}
	t, offset := r.At(m.Path)
	for _, axis := range t.Axes() {
		if axis.Type.Size != 4 || t.Name == "quat" {
			return nil
		}
		offsets = append(offsets, offset+axis.Offset)
	}
	return offsets
}

// DistanceOffset returns where a member is in the Go struct of its fragment or singleton, if it is a float32.
func (s *Schema) DistanceOffset(m Member) (offset int, ok bool) {
	d := s.decls[m.Fragment]
	if d.Class != ClassFragment && d.Class != ClassSingleton {
		return 0, false
	}
	t, offset := d.Record.At(m.Path)
	return offset, t != nil && t.Kind == KindFloat && t.Size == 4
}

func (s *Schema) checkNear(y *System) *Error {
	for _, n := range y.Near {
		n.axes = len(s.PositionOffsets(n.At))
		if fault := s.nearFault(y, n); fault != "" {
			return faultf(ClassSystem, y.Name, "near %s: %s", n.Name, fault)
		}
	}
	return nil
}

func (s *Schema) nearFault(y *System, n *Near) string {
	reads := func(name string) bool {
		return slices.Contains(y.Query.Required(), name) && slices.Contains(y.Query.Accessed(), name) ||
			slices.Contains(y.Read, name) || slices.Contains(y.Write, name)
	}
	switch q := n.Query; {
	case n.axes == 0 || len(s.PositionOffsets(n.To)) != n.axes:
		return "at and to are not both a vec2 or both a vec3"
	case y.Query == nil || !reads(n.At.Fragment) || !slices.Contains(q.Required(), n.To.Fragment):
		return "the fragments of at and to are not required"
	case len(q.Write)+len(q.Optional) > 0 || q.Watches():
		return "its terms are read, with and without"
	case n.Within < 0 || n.Most < 0 || n.Most > math.MaxInt32:
		return "within or most is out of range"
	}
	if m := n.WithinField; m != nil {
		if _, ok := s.DistanceOffset(*m); !ok || !reads(m.Fragment) {
			return "within is not a float32 that the system reads"
		}
	}
	return ""
}

// incomplete reports whether a decoded system lacks a part.
func (s *System) incomplete() bool {
	return s == nil || slices.Contains(s.Queries, nil) || slices.ContainsFunc(s.Near, func(n *Near) bool { return n == nil || n.Query == nil })
}

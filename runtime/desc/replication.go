package desc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Replication says what state sync sends. One module in a world may have it.
type Replication struct {
	// Owner is the uint8 that holds the seat which owns an entity.
	Owner *Member `json:"owner,omitempty"`
	// Position is the X, Y and perhaps Z by which an entity is in view.
	Position *Member `json:"position,omitempty"`
	// Predict names the systems that a client runs ahead of the server.
	Predict []string `json:"predict,omitempty"`
	Marks   []*Mark  `json:"marks,omitempty"`

	// Pieces are in the order of Marks, the public piece of each first.
	Pieces []*Piece `json:"-"`
}

// A Member is a fragment, or a field inside it.
type Member struct {
	Fragment string `json:"fragment"`
	// Path joins the names of fields with dots.
	Path string `json:"path,omitempty"`
}

// A Mark has a fragment, singleton or event replicated.
type Mark struct {
	Record string `json:"record"`
	// Private sends it to the owner alone.
	Private bool `json:"private,omitempty"`
	// Subject is the field of a singleton or event that says whom it concerns: an
	// entity, a seat or, in an event, a place.
	Subject string `json:"subject,omitempty"`
	// Fields is empty if all are sent, exactly.
	Fields []*FieldMark `json:"fields,omitempty"`
}

// A FieldMark has a field sent. That of a field inside it takes precedence.
type FieldMark struct {
	Path    string `json:"path"`
	Private bool   `json:"private,omitempty"`
	// Range is empty, or the least and the greatest value.
	Range       []float64     `json:"range,omitempty"`
	Precision   float64       `json:"precision,omitempty"`
	Interpolate Interpolation `json:"interpolate,omitempty"`
	// Teleport is the change between two updates beyond which an entity jumps.
	Teleport float64 `json:"teleport,omitempty"`
}

// An Interpolation is how a client fills the time between updates. It is empty for none.
type Interpolation string

// The ways to interpolate.
const (
	InterpolateLinear     Interpolation = "linear"
	InterpolateAngle      Interpolation = "angle"
	InterpolateQuaternion Interpolation = "quaternion"
)

// At returns the type and the offset in memory of the field that path names, or nil.
func (r *Record) At(path string) (t *Type, offset int) {
	if t = r.Type; path == "" {
		return t, 0
	}
	for name := range strings.SplitSeq(path, ".") {
		if t.Record == nil || t.Record.Field(name) == nil {
			return nil, 0
		}
		f := t.Record.Field(name)
		t, offset = f.Type, offset+f.Offset
	}
	return t, offset
}

// Axes returns the float fields X, Y and perhaps Z of a struct, or none.
func (t *Type) Axes() []*Field {
	var axes []*Field
	for _, name := range []string{"X", "Y", "Z"} {
		if t == nil || t.Record == nil || t.Record.Field(name) == nil || t.Record.Field(name).Type.Kind != KindFloat {
			break
		}
		axes = append(axes, t.Record.Field(name))
	}
	if len(axes) < 2 {
		return nil
	}
	return axes
}

func (s *Schema) linkReplication() *Error {
	for _, m := range s.Modules {
		if m.Replication == nil {
			continue
		}
		if s.Replication != nil {
			return faultf("", "", "two modules have a replicate section, and a world has one: merge them in the game's schema")
		}
		s.Replication = m.Replication
		if err := s.CheckReplication(m.Replication); err != nil {
			return faultf("", "", "replicate: %v", err)
		}
	}
	return nil
}

// CheckReplication returns the first fault of r in this schema, and fills in its Pieces.
func (s *Schema) CheckReplication(r *Replication) error {
	member := func(m *Member) *Type {
		if record := s.Fragment(m.Fragment); record != nil {
			t, _ := record.At(m.Path)
			return t
		}
		return nil
	}
	switch {
	case r.Owner != nil && member(r.Owner) != Builtin("uint8"):
		return errors.New("owner must name a uint8 field of a fragment, such as Pilot.Seat")
	case r.Position != nil && member(r.Position).Axes() == nil:
		return errors.New("position must name a vec2 or vec3 field of a fragment, or a fragment with the floats X and Y")
	case len(r.Predict) > 0 && r.Owner == nil:
		return errors.New("a client predicts the entities that it owns: add owner, such as owner: Pilot.Seat")
	}
	for _, name := range r.Predict {
		if s.System(name) == nil {
			return fmt.Errorf("%s is not a system", name)
		}
	}
	r.Pieces = nil
	lanes, seen := 0, map[string]bool{}
	for _, m := range r.Marks {
		if m == nil || slices.Contains(m.Fields, nil) {
			return errors.New("a mark is missing")
		}
		if seen[m.Record] {
			return fmt.Errorf("%s is marked twice: remove one", m.Record)
		}
		seen[m.Record] = true
		if err := s.checkMark(r, m); err != nil {
			return err
		}
		pieces, err := cut(s.decls[m.Record], m)
		if err != nil {
			return err
		}
		for _, p := range pieces {
			if lanes += len(p.Lanes) + 1; lanes > MaxLanes {
				return errTooManyLanes
			}
		}
		r.Pieces = append(r.Pieces, pieces...)
	}
	return nil
}

func (s *Schema) checkMark(r *Replication, m *Mark) error {
	d := s.decls[m.Record]
	if d.Class != ClassFragment && d.Class != ClassSingleton && d.Class != ClassEvent {
		return fmt.Errorf("%s is not a fragment, singleton or event", m.Record)
	}
	private := m.Private
	for _, f := range m.Fields {
		if t, _ := d.Record.At(f.Path); t == nil || f.Path == "" {
			return fmt.Errorf("%s has no field %s: name a field, or one inside a struct such as Position.X", m.Record, f.Path)
		}
		private = private || f.Private
	}
	subject, _ := d.Record.At(m.Subject)
	entity, seat := subject == Builtin("entity"), subject == Builtin("uint8")
	place := d.Class == ClassEvent && (subject == Builtin("vec2") || subject == Builtin("vec3"))
	switch {
	case m.Subject != "" && d.Class == ClassFragment:
		return errors.New("a fragment concerns its entity: remove subject")
	case m.Subject != "" && (strings.Contains(m.Subject, ".") || !entity && !seat && !place):
		return fmt.Errorf("the subject of %s must be one of its fields: an entity, a uint8 seat, or in an event a vec2 or vec3", m.Record)
	case private && d.Class != ClassFragment && !entity && !seat:
		return fmt.Errorf("%s has no owner: add subject, with the name of an entity or seat field", m.Record)
	case private && !seat && r.Owner == nil:
		return fmt.Errorf("%s goes to an owner, and entities have none: add owner, such as owner: Pilot.Seat", m.Record)
	}
	return nil
}

package desc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Replication says what state sync sends. One module in a world may have it, which is
// how a game asks for state sync.
type Replication struct {
	// Owner is the uint8 that holds the seat which owns an entity.
	Owner *Member `json:"owner,omitempty"`
	// Position is the X, Y and perhaps Z by which an entity is in view.
	Position *Member `json:"position,omitempty"`
	// Predict names the systems that a client runs ahead of the server.
	Predict []string `json:"predict,omitempty"`
	Marks   []*Mark  `json:"marks,omitempty"`
	// Extents are the radii and half sizes that add up to how far an entity reaches from its position.
	Extents []Member `json:"extents,omitempty"`
	// Buffers names those that every client gets, whole and exactly.
	Buffers []string `json:"buffers,omitempty"`

	// Rotation is the only quat beside Position, if there is one. It turns the half sizes.
	Rotation *Member `json:"-"`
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
	// Always has an entity with this fragment in range for everyone.
	Always bool `json:"always,omitempty"`
	// Fields is empty if all are sent, exactly.
	Fields []*FieldMark `json:"fields,omitempty"`
}

// A FieldMark has a field sent. That of a field inside it takes precedence.
type FieldMark struct {
	Path    string `json:"path"`
	Private bool   `json:"private,omitempty"`
	// Public sends it to everyone, although an imported module's mark does not.
	Public bool `json:"public,omitempty"`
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

// memberType returns nil if there is no such member.
func (s *Schema) memberType(m Member) *Type {
	if record := s.Fragment(m.Fragment); record != nil {
		t, _ := record.At(m.Path)
		return t
	}
	return nil
}

func (s *Schema) linkReplication() *Error {
	asking := slices.DeleteFunc(slices.Clone(s.Modules), func(m *Module) bool { return m.Replication == nil })
	if len(asking) == 0 {
		return nil
	}
	if len(asking) > 1 {
		return faultf("", "", "two modules have a replicate section, and a world has one: merge them in the game's schema")
	}
	var err error
	s.Replication, err = s.replication(*asking[0].Replication, s.markings(asking[0]))
	if err != nil {
		return faultf("", "", "replicate: %v", err)
	}
	if coded := s.Root.Coded; coded != 0 && coded != s.Replication.Shape() {
		return faultf("", "", "the marks of a module that %s imports have changed: run go generate", s.Root.Name)
	}
	return nil
}

// CheckReplication returns the first fault that r would have as the root's replicate section.
func (s *Schema) CheckReplication(r *Replication) error {
	_, err := s.replication(*r, append(s.markings(s.Root), marking{s.Root.Name, Marks{r.Marks, r.Extents, r.Buffers}, true}))
	return err
}

// CheckMarks returns the first fault that m would have as the root's marks section.
func (s *Schema) CheckMarks(m *Marks) error {
	_, err := s.replication(Replication{}, append(s.markings(s.Root), marking{s.Root.Name, *m, false}))
	return err
}

// replication returns r with the marks and extents of all the markings, cut into pieces.
func (s *Schema) replication(r Replication, markings []marking) (*Replication, error) {
	switch {
	case r.Owner != nil && s.memberType(*r.Owner) != Builtin("uint8"):
		return nil, errors.New("owner must name a uint8 field of a fragment, such as Pilot.Seat")
	case r.Position != nil && s.memberType(*r.Position).Axes() == nil:
		return nil, errors.New("position must name a vec2 or vec3 field of a fragment, or a fragment with the floats X and Y")
	case len(r.Predict) > 0 && r.Owner == nil:
		return nil, errors.New("a client predicts the entities that it owns: add owner, such as owner: Pilot.Seat")
	}
	for _, name := range r.Predict {
		if s.System(name) == nil {
			return nil, fmt.Errorf("%s is not a system", name)
		}
	}
	r.Predict = s.withTuning(r.Predict)
	err := s.merge(&r, markings)
	if err != nil {
		return nil, err
	}
	for _, m := range r.Extents {
		if t := s.memberType(m); t == nil || t.Kind != KindFloat && t.Axes() == nil {
			return nil, errors.New("an extent must name a field of a fragment: a float radius, or a vec2 or vec3 half size")
		}
	}
	for _, name := range r.Buffers {
		if err := checkMarkedBuffer(name, s.decls[name]); err != nil {
			return nil, err
		}
	}
	if r.Position != nil {
		r.Rotation = s.rotationBeside(*r.Position)
	}
	lanes := 0
	for _, m := range r.Marks {
		pieces, err := cut(s.decls[m.Record], m)
		if err != nil {
			return nil, err
		}
		for _, p := range pieces {
			if lanes += len(p.Lanes) + 1; lanes > MaxLanes {
				return nil, errTooManyLanes
			}
		}
		r.Pieces = append(r.Pieces, pieces...)
	}
	return &r, nil
}

// maxMarkedElement is the most bytes of a marked buffer's element, which is sent whole.
const maxMarkedElement = 8192

func checkMarkedBuffer(name string, d Decl) error {
	switch {
	case d.Class != ClassBuffer:
		return fmt.Errorf("%s is not a buffer", name)
	case d.Buffer.Type.HasEntity():
		return fmt.Errorf("%s holds entities, whose handles differ between peers: keep those in a marked fragment or singleton", name)
	case d.Buffer.Type.MaxWire > maxMarkedElement:
		return fmt.Errorf("an element of %s takes up to %d bytes, and one that is sent may take %d: use more and smaller ones", name, d.Buffer.Type.MaxWire, maxMarkedElement)
	}
	return nil
}

// HasEntity reports whether a value of t is or holds an entity.
func (t *Type) HasEntity() bool {
	switch {
	case t.Kind == KindStruct:
		return slices.ContainsFunc(t.Record.Fields, func(f *Field) bool { return f.Type.HasEntity() })
	case t.Scalar():
		return t.Kind == KindEntity
	default:
		return t.Elem.HasEntity()
	}
}

// rotationBeside returns the quat in the same record as a position, or nil if there is none or several.
func (s *Schema) rotationBeside(position Member) (rotation *Member) {
	prefix := position.Path[:strings.LastIndexByte(position.Path, '.')+1]
	for _, f := range s.memberType(Member{position.Fragment, strings.TrimSuffix(prefix, ".")}).Record.Fields {
		if f.Type != Builtin("quat") {
			continue
		}
		if rotation != nil {
			return nil
		}
		rotation = &Member{position.Fragment, prefix + f.Name}
	}
	return rotation
}

// checkNames returns a fault unless the record and fields that m names exist.
func (m *Mark) checkNames(d Decl) error {
	if d.Class != ClassFragment && d.Class != ClassSingleton && d.Class != ClassEvent {
		return fmt.Errorf("%s is not a fragment, singleton or event", m.Record)
	}
	for _, f := range m.Fields {
		if t, _ := d.Record.At(f.Path); t == nil || f.Path == "" {
			return fmt.Errorf("%s has no field %s: name a field, or one inside a struct such as Position.X", m.Record, f.Path)
		}
	}
	return nil
}

// anyPrivate reports whether some of the record goes to its owner alone.
func (m *Mark) anyPrivate() bool {
	return m.Private || slices.ContainsFunc(m.Fields, func(f *FieldMark) bool { return f.Private })
}

// checkAudience returns a fault unless it is clear who gets the record.
func (m *Mark) checkAudience(d Decl, lacksOwner bool) error {
	private := m.anyPrivate()
	subject, _ := d.Record.At(m.Subject)
	entity, seat := subject == Builtin("entity"), subject == Builtin("uint8")
	place := d.Class == ClassEvent && (subject == Builtin("vec2") || subject == Builtin("vec3"))
	switch {
	case m.Always && d.Class != ClassFragment:
		return errors.New("only an entity can be out of range: remove always, or move it to a fragment's mark")
	case m.Subject != "" && d.Class == ClassFragment:
		return errors.New("a fragment concerns its entity: remove subject")
	case m.Subject != "" && (strings.Contains(m.Subject, ".") || !entity && !seat && !place):
		return fmt.Errorf("the subject of %s must be one of its fields: an entity, a uint8 seat, or in an event a vec2 or vec3", m.Record)
	case private && d.Class != ClassFragment && !entity && !seat:
		return fmt.Errorf("%s has no owner: add subject, with the name of an entity or seat field", m.Record)
	case private && !seat && lacksOwner:
		return fmt.Errorf("%s goes to an owner, and entities have none: add owner, such as owner: Pilot.Seat", m.Record)
	}
	return nil
}

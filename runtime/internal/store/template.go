package store

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A shape places fragments as the fields of an archetype's Go struct: in order,
// tags left out, and each toggle followed by a bool that is true for off.
type shape struct {
	parts []part
	size  int
	key   tableKey
	// template is the ID of the template that it is, or was derived from.
	template uint32
	// neighbours caches the shapes with one fragment more or less, so that
	// editing a template allocates only the first time. Worlds share shapes.
	mu         sync.Mutex
	neighbours map[int]*shape
}

type part struct {
	record         *desc.Record
	offset, toggle int
}

func newShape(records []*desc.Record) *shape {
	s := &shape{}
	var indexes []int
	for _, r := range records {
		p := part{record: r, offset: alignUp(s.size, r.Type.Align)}
		s.size = p.offset + r.Type.Size
		if p.toggle = s.size; r.Toggle {
			s.size++
		}
		s.parts, indexes = append(s.parts, p), append(indexes, r.Index)
	}
	s.key = keyOf(indexes)
	return s
}

func (s *shape) part(index int) *part {
	for i := range s.parts {
		if s.parts[i].record.Index == index {
			return &s.parts[i]
		}
	}
	return nil
}

// neighbour returns the shape with r appended, or without r if it has it.
func (s *shape) neighbour(r *desc.Record) *shape {
	s.mu.Lock()
	defer s.mu.Unlock()
	if next := s.neighbours[r.Index]; next != nil {
		return next
	}
	var records []*desc.Record
	for _, p := range s.parts {
		if p.record.Index != r.Index {
			records = append(records, p.record)
		}
	}
	var next *shape
	if len(records) == len(s.parts) {
		next = newShape(append(records, r))
		next.neighbours = map[int]*shape{r.Index: s}
	} else {
		next = newShape(records)
	}
	if next.template = s.template; s.neighbours == nil {
		s.neighbours = map[int]*shape{}
	}
	s.neighbours[r.Index] = next
	return next
}

// A Template is a set of fragments with values.
type Template struct {
	layout *Layout
	name   string
	shape  *shape
	values []uint64
	// was holds the earlier names of a template as it was declared. A copy has none.
	was []string
}

func (l *Layout) newTemplate(d *desc.Template) *Template {
	records := make([]*desc.Record, len(d.Parts))
	for i, p := range d.Parts {
		records[i] = l.schema.Fragment(p.Fragment)
	}
	t := &Template{layout: l, name: d.Name, was: slices.Clone(d.Was)}
	t.setShape(newShape(records))
	t.shape.template = desc.ID(d.Name)
	for i, p := range t.shape.parts {
		wire := d.Parts[i].Value
		if len(wire) == 0 {
			wire = p.record.Type.AppendDefault(nil)
		}
		l.fragments[p.record.Index].codec.decodeValid(t.address(p.offset), wire)
		t.SetOn(p.record, !d.Parts[i].Off)
	}
	return t
}

// setShape keeps the bytes that fit, and a spare word so that every offset has an address.
func (t *Template) setShape(s *shape) {
	n := s.size/8 + 1
	t.shape, t.values = s, slices.Grow(t.values, max(n-len(t.values), 0))[:n]
}

func (t *Template) address(offset int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.values)), offset)
}

// Template returns the template of that ID in the schema or the assets, or nil.
// It is shared, and must not be changed.
func (w *World) Template(id uint32) *Template {
	if t := w.layout.templates[id]; t != nil {
		return t
	}
	return w.assets.templates[id]
}

// Name returns the qualified name of the template that t is or was copied from.
func (t *Template) Name() string { return t.name }

// Schema returns the schema of its fragments.
func (t *Template) Schema() *desc.Schema {
	if t.layout == nil {
		panic("ecs: the template is empty: fill it with World.Template or CopyFrom")
	}
	return t.layout.schema
}

// CopyFrom makes t equal to src.
func (t *Template) CopyFrom(src *Template) {
	t.layout, t.name, t.shape, t.values = src.layout, src.name, src.shape, append(t.values[:0], src.values...)
}

// Fragments calls yield with each of its fragments.
func (t *Template) Fragments(yield func(*desc.Record) bool) {
	for _, p := range t.shape.parts {
		if !yield(p.record) {
			return
		}
	}
}

// Value returns the address of a fragment's Go struct, or nil if t lacks it.
func (t *Template) Value(r *desc.Record) unsafe.Pointer {
	if p := t.shape.part(r.Index); p != nil {
		return t.address(p.offset)
	}
	return nil
}

// Add returns the address of a fragment's Go struct. If t lacked the fragment,
// it is added, switched on, and the caller must set its value.
func (t *Template) Add(r *desc.Record) unsafe.Pointer {
	if t.shape.part(r.Index) == nil {
		t.setShape(t.shape.neighbour(r))
		t.SetOn(r, true)
	}
	return t.Value(r)
}

// Remove reports whether t had the fragment.
func (t *Template) Remove(r *desc.Record) bool {
	old := t.shape
	if old.part(r.Index) == nil {
		return false
	}
	next := old.neighbour(r)
	for _, p := range next.parts { // offsets only shrink, so moving in order overwrites nothing unread
		size := p.record.Type.Size
		if p.record.Toggle {
			size++
		}
		copy(bytesAt(t.address(p.offset), size), bytesAt(t.address(old.part(p.record.Index).offset), size))
	}
	t.setShape(next)
	return true
}

// On reports whether t has the fragment and it is not switched off.
func (t *Template) On(r *desc.Record) bool {
	p := t.shape.part(r.Index)
	return p != nil && (!r.Toggle || !*(*bool)(t.address(p.toggle)))
}

// SetOn switches a toggle. It returns false if t lacks it.
func (t *Template) SetOn(r *desc.Record, on bool) bool {
	p := t.shape.part(r.Index)
	if p == nil || !r.Toggle {
		return false
	}
	*(*bool)(t.address(p.toggle)) = !on
	return true
}

// AppendWire appends a fragment's wire bytes, if t has it.
func (t *Template) AppendWire(b []byte, r *desc.Record) ([]byte, bool) {
	value := t.Value(r)
	if value == nil {
		return b, false
	}
	return t.layout.fragments[r.Index].codec.encode(b, value, 1), true
}

// SetWire adds or overwrites a fragment. On error t is unchanged.
func (t *Template) SetWire(r *desc.Record, wire []byte) error {
	c := t.layout.fragments[r.Index].codec
	if err := c.check(wire); err != nil {
		return err
	}
	c.decodeValid(t.Add(r), wire)
	return nil
}

// describe is the inverse of newTemplate.
func (t *Template) describe() *desc.Template {
	d := &desc.Template{Name: t.name, Was: t.was}
	for r := range t.Fragments {
		value, _ := t.AppendWire(nil, r)
		d.Parts = append(d.Parts, desc.Part{Fragment: r.Name, Value: value, Off: !t.On(r)})
	}
	return d
}

// appendCanonical appends all that tells one template from another, for hashing.
func (t *Template) appendCanonical(b []byte) []byte {
	b = append(blit.AppendUint32(b, uint32(len(t.shape.key))), t.shape.key...)
	for _, i := range t.shape.key.indexes() {
		r := t.layout.schema.Fragments[i]
		b, _ = t.AppendWire(blit.AppendBool(b, t.On(r)), r)
	}
	return b
}

// NonNil returns t, or panics with the usual cause of a nil template.
func (t *Template) NonNil() *Template {
	if t == nil {
		panic("ecs: the template is nil, as World.Template returns for an unknown ID: check its qualified name, and that the world has its assets")
	}
	return t
}

// Filled returns t, or panics, saying what to do, if nothing was copied into it.
func (t *Template) Filled() *Template {
	t.NonNil().Schema()
	return t
}

package desc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// MaxEncodedSize bounds the encoding of a module or schema, in bytes.
const MaxEncodedSize = 16 << 20

const encodingVersion = 2

// An envelope is the encoding of both a module and a schema. It is JSON with
// empty members left out, so a later member does not change old fingerprints.
type envelope struct {
	Version int       `json:"version"`
	Modules []*Module `json:"modules"` // the root first
}

// EncodeModule returns the whole of m, as generated code embeds it.
func EncodeModule(m *Module) []byte { return encode([]*Module{m}) }

// DecodeModule reads what EncodeModule wrote. The result is not linked.
func DecodeModule(data []byte) (*Module, error) {
	modules, err := decode(data)
	if err != nil {
		return nil, err
	}
	return modules[0], nil
}

// DecodeSchema reads and links a [Schema.Encoded]. That encoding leaves out all
// that cannot affect a simulation: old names, capacities, Go names, resources' sources, the
// world's queries, unused structs, private resources and the systems that only fill those.
func DecodeSchema(data []byte) (*Schema, error) {
	modules, err := decode(data)
	if err != nil {
		return nil, err
	}
	return Link(modules[0], modules[1:]...)
}

func encode(modules []*Module) []byte {
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	if err := e.Encode(envelope{versionOf(modules), modules}); err != nil {
		panic(err) // plain data always encodes
	}
	return bytes.TrimSpace(out.Bytes())
}

func decode(data []byte) ([]*Module, error) {
	if len(data) > MaxEncodedSize {
		return nil, fmt.Errorf("the descriptor exceeds %d bytes", MaxEncodedSize)
	}
	var e envelope
	err := json.Unmarshal(data, &e)
	switch {
	case e.Version > encodingVersion:
		return nil, fmt.Errorf("the descriptor has version %d, and this ecsgen reads up to %d: upgrade it", e.Version, encodingVersion)
	case err != nil:
		return nil, fmt.Errorf("the descriptor is damaged: %w", err)
	case e.Version < 1 || len(e.Modules) == 0 || slices.ContainsFunc(e.Modules, hasNil):
		return nil, errors.New("the descriptor is damaged: a part is missing")
	}
	return e.Modules, nil
}

func hasNil(m *Module) bool {
	return m == nil || slices.Contains(m.Constants, nil) || slices.Contains(slices.Concat(m.Enums, m.Flags), nil) ||
		slices.Contains(slices.Concat(m.Buffers, m.Assets), nil) || slices.Contains(m.Resources, nil) ||
		slices.Contains(m.Templates, nil) || slices.Contains(m.Queries, nil) || slices.Contains(m.Functions, nil) ||
		slices.ContainsFunc(m.Records(), func(r *Record) bool { return r == nil || slices.Contains(r.Fields, nil) }) ||
		slices.ContainsFunc(m.Systems, (*System).incomplete)
}

func (s *Schema) encode() {
	used := map[string]bool{}
	var use func(t *Type)
	use = func(t *Type) {
		if t.Elem != nil {
			t = t.Elem
		}
		if t.Record != nil && !used[t.Name] {
			used[t.Name] = true
			for _, f := range t.Record.Fields {
				use(f.Type)
			}
		}
	}
	for _, m := range s.Modules {
		for _, r := range m.Records()[len(m.Structs):] {
			use(r.Type)
		}
	}
	for _, b := range slices.Concat(s.Buffers, s.Assets) {
		use(b.Type)
	}
	modules := []*Module{s.essence(s.Root, used)}
	for _, m := range s.Modules {
		if m != s.Root {
			modules = append(modules, s.essence(m, used))
		}
	}
	s.Encoded = encode(s.withoutTuning(modules))
	s.Fingerprint = xxh3.Hash(s.Encoded)
}

// essence copies the parts of m that can affect a simulation.
func (s *Schema) essence(m *Module, used map[string]bool) *Module {
	enum := func(e *Enum) {
		e.Was, e.Values = nil, slices.Clone(e.Values)
		for i := range e.Values {
			e.Values[i].Was = nil
		}
	}
	record := func(r *Record) {
		r.Was, r.Fields = nil, edited(r.Fields, func(f *Field) { f.Was, f.Inverse, f.Range = nil, "", nil })
	}
	buffer := func(b *Buffer) { b.Was, b.Length = nil, 0 }
	system := func(y *System) {
		y.Was, y.Strict, y.Read, y.Write = nil, false, s.withoutPrivate(y.Read), s.withoutPrivate(y.Write)
	}
	c := &Module{
		Name: m.Name, Constants: m.Constants, Functions: m.Functions, Phases: m.Phases, Replication: m.Replication,
		Enums: edited(m.Enums, enum), Flags: edited(m.Flags, enum),
		Structs:   slices.DeleteFunc(edited(m.Structs, record), func(r *Record) bool { return !used[r.Name] }),
		Fragments: edited(m.Fragments, record), Singletons: edited(m.Singletons, record),
		Events: edited(m.Events, record), Commands: edited(m.Commands, record),
		Buffers: edited(m.Buffers, buffer), Assets: edited(m.Assets, buffer),
		Resources: slices.DeleteFunc(edited(m.Resources, func(r *Resource) { r.GoType, r.From, r.Was = "", nil, nil }), func(r *Resource) bool { return r.Private }),
		Templates: edited(m.Templates, func(t *Template) { t.Was, t.Capacity = nil, 0 }),
		Systems:   edited(m.Systems, system),
	}
	if s.Replication != nil {
		c.Marks = m.Marks
	}
	if m.Input != nil {
		c.Input = edited([]*Record{m.Input}, record)[0]
	}
	for _, imported := range m.Imports {
		c.Imports = append(c.Imports, Import{Name: imported.Name})
	}
	return c
}

func edited[T any](list []*T, edit func(*T)) []*T {
	out := make([]*T, len(list))
	for i, item := range list {
		c := *item
		edit(&c)
		out[i] = &c
	}
	return out
}

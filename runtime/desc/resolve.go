package desc

import (
	"cmp"
	"fmt"
)

func (s *Schema) resolveTypes() *Error {
	for _, m := range s.Modules {
		for _, r := range m.Records() {
			r.Type = nil
		}
		for _, e := range m.Enums {
			if message := resolveEnum(e, KindEnum); message != "" {
				return faultf(ClassEnum, e.Name, "%s", message)
			}
		}
		for _, e := range m.Flags {
			if message := resolveEnum(e, KindFlags); message != "" {
				return faultf(ClassFlags, e.Name, "%s", message)
			}
		}
	}
	for _, m := range s.Modules {
		for _, r := range m.Records() {
			if err := s.resolveRecord(r, 0); err != nil {
				return err
			}
		}
	}
	for _, list := range [][]*Buffer{s.Buffers, s.Assets} {
		for _, b := range list {
			class := s.decls[b.Name].Class
			if b.Type = s.TypeNamed(b.TypeName); b.Type == nil {
				return faultf(class, b.Name, "%s is not a type", b.TypeName)
			}
			if b.Length < 0 || b.Length > b.MaxLength() {
				return faultf(class, b.Name, "its length must be from 0 to %d", b.MaxLength())
			}
			if message := cmp.Or(s.valueFault(b.TypeName), s.resolveEntries(b)); message != "" {
				return faultf(class, b.Name, "%s", message)
			}
		}
	}
	return nil
}

// MaxLength returns how many elements fit in MaxBufferSize.
func (b *Buffer) MaxLength() int { return MaxBufferSize / b.Type.portableSize }

// TypeNamed returns a built-in type, or an enum, flags, struct or fragment with fields, or nil.
func (s *Schema) TypeNamed(name string) *Type {
	switch d := s.decls[name]; d.Class {
	case ClassEnum, ClassFlags:
		return d.Enum.Type
	case ClassStruct:
		return d.Record.Type
	case ClassFragment:
		if len(d.Record.Fields) == 0 {
			return nil
		}
		return d.Record.Type
	default:
		return Builtin(name)
	}
}

// valueFault says why a type cannot be that of a field or an element, or returns "".
func (s *Schema) valueFault(typeName string) string {
	if r := s.Fragment(typeName); r != nil {
		for _, f := range r.Fields {
			if f.Relation != "" {
				return fmt.Sprintf("%s.%s is a relation, which a copy of the fragment would not keep up: use a struct with a plain entity", r.Name, f.Name)
			}
		}
	}
	return ""
}

func (s *Schema) resolveRecord(r *Record, depth int) *Error {
	if r.Type != nil {
		return nil
	}
	class := s.decls[r.Name].Class
	tooDeep := func() *Error {
		return faultf(class, r.Name, "it contains itself, or structs nest more than %d deep: refer by entity instead", MaxDepth)
	}
	if depth > MaxDepth {
		return tooDeep()
	}
	if class == ClassStruct && len(r.Fields) == 0 {
		return faultf(class, r.Name, "a struct needs a field")
	}
	seen := make(map[string]bool, len(r.Fields))
	for _, f := range r.Fields {
		if d := s.decls[f.TypeName]; d.Class == ClassStruct || d.Class == ClassFragment {
			if err := s.resolveRecord(d.Record, depth+1); err != nil {
				return err
			}
		}
		message := cmp.Or(s.resolveField(f, class == ClassFragment && !r.Packed), s.valueFault(f.TypeName))
		if message == "" && f.Pulse {
			message = pulseFault(class, f)
		}
		if message == "" && f.Edges {
			message = edgesFault(class, f)
		}
		if seen[f.Name] {
			message = "it is declared twice"
		}
		if seen[f.Name] = true; message != "" {
			return &Error{Class: class, Name: r.Name, Field: f.Name, Message: message}
		}
	}
	for _, name := range r.Identity {
		if !seen[name] {
			return faultf(class, r.Name, "its identity names %s, which is not a field", name)
		}
	}
	layOut(r)
	if r.Type.depth > MaxDepth {
		return tooDeep()
	}
	if r.Type.portableSize > MaxRecordSize {
		return faultf(class, r.Name, "it takes more than %d bytes: move the bulk to a buffer", MaxRecordSize)
	}
	return nil
}

// resolveField sets f.Type, or says why it cannot.
func (s *Schema) resolveField(f *Field, mayRelate bool) string {
	t, kind := s.TypeNamed(f.TypeName), KindList
	if f.TypeName == "string" && f.Max > 0 {
		t, kind = Builtin("uint8"), KindString
	}
	n := max(f.Count, f.Max)
	switch {
	case t == nil:
		return f.TypeName + " is not a type"
	case min(f.Count, f.Max) != 0 || n > MaxLength:
		return fmt.Sprintf("it takes either count or max, from 1 to %d", MaxLength)
	case n > MaxRecordSize/t.portableSize:
		return fmt.Sprintf("it takes more than %d bytes: move the bulk to a buffer", MaxRecordSize)
	case f.Count > 0:
		t = sequence(KindArray, t, n)
	case f.Max > 0:
		t = sequence(kind, t, n)
	}
	if f.IndexName != "" {
		index := s.decls[f.IndexName]
		if index.Class != ClassEnum || index.Enum.Span() != uint64(f.Count) {
			return fmt.Sprintf("its index %s is not an enum of %d values", f.IndexName, f.Count)
		}
		t.Index = index.Enum
	}
	f.Type = t
	if f.Relation != "" && (!mayRelate || t.Kind != KindEntity || f.Relation != RelationClear && f.Relation != RelationDespawn) {
		return "a relation is clear or despawn, on an entity field of a fragment that is not packed"
	}
	if f.Self && t.Kind != KindTemplate {
		return "only a single template can default to self"
	}
	if len(f.Default) > 0 {
		if err := t.Check(f.Default); err != nil {
			return "its default: " + err.Error()
		}
	}
	return ""
}

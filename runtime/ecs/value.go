package ecs

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Value is a copy of a value of any schema, such as an old one in a migration. A method that
// does not fit its type panics.
type Value struct {
	typ  *desc.Type
	wire []byte
}

// Field returns a fragment of e, as in "game.Health", or a field in it, as in "game.Body.At.X".
// It returns false if the schema has no such name, or e is dead or lacks the fragment.
func (d Dynamic) Field(e Entity, path string) (Value, bool) {
	name, fields := splitPath(path)
	fragment := d.w.Layout().Schema().Fragment(name)
	if fragment == nil {
		return Value{}, false
	}
	wire, ok := d.AppendFragment(nil, e, fragment)
	if !ok {
		return Value{}, false
	}
	return Value{fragment.Type, wire}.find(fields)
}

// Singleton is Field for a singleton, as in "game.Score.Hits".
func (d Dynamic) Singleton(path string) (Value, bool) { return d.Element(path, 0) }

// Element is Field for the i-th of the values that [Dynamic.Len] counts, as in "game.Tiles.Height".
// It returns false beyond the last.
func (d Dynamic) Element(path string, i int) (Value, bool) {
	name, fields := splitPath(path)
	a, ok := d.w.Array(name)
	if !ok || uint(i) >= uint(a.Len()) {
		return Value{}, false
	}
	decl := d.w.Layout().Schema().Lookup(name)
	if decl.Buffer != nil {
		return Value{decl.Buffer.Type, a.AppendWire(nil, i)}.find(fields)
	}
	return Value{decl.Record.Type, a.AppendWire(nil, i)}.find(fields)
}

func splitPath(path string) (name string, fields []string) {
	parts := strings.Split(path, ".")
	if len(parts) < 2 {
		panic(fmt.Sprintf(`ecs: %q has no module: qualify it, as in "game.Health.Armor"`, path))
	}
	return parts[0] + "." + parts[1], parts[2:]
}

func (v Value) find(fields []string) (Value, bool) {
	for _, name := range fields {
		if v.typ.Kind != desc.KindStruct || v.typ.Record.Field(name) == nil {
			return Value{}, false
		}
		v = v.Field(name)
	}
	return v, true
}

// Type describes the value.
func (v Value) Type() *desc.Type { return v.typ }

// is panics unless the value is of one of the kinds.
func (v Value) is(what string, kinds ...desc.Kind) *blit.Reader {
	if v.typ == nil {
		panic("ecs: there is no value: check what Field, Singleton or Element returned beside it")
	}
	for _, kind := range kinds {
		if v.typ.Kind == kind {
			r := blit.NewReader(v.wire)
			return &r
		}
	}
	panic(fmt.Sprintf("ecs: the value's type is %s, which is not %s: see Type", v.typ, what))
}

// Bool returns a bool.
func (v Value) Bool() bool { return v.is("a bool", desc.KindBool).Bool() }

// Int returns an integer, the number of an enum's value, or the bits of flags.
func (v Value) Int() int64 {
	r := v.is("an integer", desc.KindInt, desc.KindUint, desc.KindEnum, desc.KindFlags)
	if v.typ.Kind == desc.KindInt {
		return v.typ.Int(v.typ.Bits(r))
	}
	return int64(v.typ.Bits(r))
}

// Float returns a float or an integer.
func (v Value) Float() float64 {
	switch r := v.is("a number", desc.KindFloat, desc.KindInt, desc.KindUint); v.typ.Kind {
	case desc.KindFloat:
		return v.typ.Float(v.typ.Bits(r))
	case desc.KindUint:
		return float64(v.typ.Bits(r))
	default:
		return float64(v.Int())
	}
}

// Entity returns a handle.
func (v Value) Entity() Entity { return EntityFromBits(v.is("an entity", desc.KindEntity).Uint64()) }

// Template returns a template's ID.
func (v Value) Template() TemplateID {
	return TemplateID(v.is("a template", desc.KindTemplate).Uint32())
}

// String returns a string's text, and any other value as a schema spells it: an enum's by name.
func (v Value) String() string {
	switch {
	case v.typ == nil:
		return "absent"
	case v.typ.Kind == desc.KindString:
		return string(v.wire[2:])
	default:
		return v.typ.Format(v.wire)
	}
}

// Field returns the named field of a struct or vector.
func (v Value) Field(name string) Value {
	r := v.is("a struct", desc.KindStruct)
	for _, f := range v.typ.Record.Fields {
		if wire := f.Type.Next(r); f.Name == name {
			return Value{f.Type, wire}
		}
	}
	panic(fmt.Sprintf("ecs: %s has no field %s: see Type", v.typ, name))
}

// Elements returns those of an array or list.
func (v Value) Elements() []Value {
	r := v.is("an array or list", desc.KindArray, desc.KindList)
	elements := make([]Value, v.typ.Elements(r))
	for i := range elements {
		elements[i] = Value{v.typ.Elem, v.typ.Elem.Next(r)}
	}
	return elements
}

package view

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A field is a scalar or a string in a fragment, however deeply nested.
type field struct {
	// name is qualified, and passes through lists: "game.Route.Stops.At.X".
	name     string
	fragment *desc.Record
	// path has an index for each struct, array and list on the way, or everyElement.
	path []int
	leaf *desc.Type
	// repeated says that the path has an everyElement.
	repeated bool
	// offset is where it is in the fragment's wire bytes, or -1 if that varies or it is repeated.
	offset int
}

const (
	everyElement = -1
	// maxNamed bounds the enums whose arrays have a field for each element.
	maxNamed = 256
)

// into returns the field one step further down, which comes after so many bytes if f has a fixed size.
func (f field) into(name string, step int, t *desc.Type, after int) field {
	next := field{f.name + name, f.fragment, append(slices.Clip(f.path), step), t, f.repeated || step == everyElement, f.offset + after}
	if f.offset < 0 || next.repeated || f.leaf.MinWire != f.leaf.MaxWire {
		next.offset = -1
	}
	return next
}

func (f *field) number() bool {
	return f.leaf.Kind == desc.KindInt || f.leaf.Kind == desc.KindUint || f.leaf.Kind == desc.KindFloat
}

// allFields is cut off at a limit, because a small descriptor can nest very many.
func (w *World) allFields() []*field {
	if w.fields == nil {
		for _, r := range w.schema.Fragments {
			w.fields = appendFields(w.fields, field{name: r.Name, fragment: r, leaf: r.Type})
		}
	}
	return w.fields
}

func appendFields(fields []*field, f field) []*field {
	switch t := f.leaf; {
	case len(fields) >= desc.MaxWorldColumns:
	case t.Kind == desc.KindStruct:
		after := 0
		for i, part := range t.Record.Fields {
			fields = appendFields(fields, f.into("."+part.Name, i, part.Type, after))
			after += part.Type.MinWire
		}
	case t.Kind == desc.KindArray, t.Kind == desc.KindList:
		fields = appendFields(fields, f.into("", everyElement, t.Elem, 0))
		if t.Index != nil && len(t.Index.Values) <= maxNamed {
			for i, v := range t.Index.Values {
				n := int(t.Index.Number(i))
				fields = appendFields(fields, f.into("."+v.Name, n, t.Elem, n*t.Elem.MinWire))
			}
		}
	default:
		fields = append(fields, &f)
	}
	return fields
}

// passes reports whether test holds for any value of f that e has.
func (w *World) passes(e ecs.Entity, f *field, test func(wire []byte) bool) bool {
	if !f.repeated {
		return test(w.value(e, f))
	}
	return some(f.fragment.Type, w.fragment(e, f.fragment), f.path, test)
}

// some reports whether test holds for any of the values that path leads to in wire.
func some(t *desc.Type, wire []byte, path []int, test func(wire []byte) bool) bool {
	switch {
	case len(path) == 0:
		return test(wire)
	case path[0] != everyElement:
		t, wire = member(t, wire, path[0])
		return some(t, wire, path[1:], test)
	}
	r := blit.NewReader(wire)
	for i := range t.Elements(&r) {
		if element := t.Elem.Next(&r); !unused(t, i, element) && some(t.Elem, element, path[1:], test) {
			return true
		}
	}
	return false
}

// unused reports whether an element of an array lies between the numbers of the enum that
// indexes it. One that something has written to all the same is shown.
func unused(t *desc.Type, i int, element []byte) bool {
	return t.Index != nil && !t.Index.Type.Declares(uint64(i)) && bytes.Equal(element, t.Elem.AppendDefault(nil))
}

// member returns the i-th field of a struct, or the i-th element of an array or list.
func member(t *desc.Type, wire []byte, i int) (*desc.Type, []byte) {
	r := blit.NewReader(wire)
	if t.Kind != desc.KindStruct {
		t.Elements(&r)
		for range i {
			t.Elem.Next(&r)
		}
		return t.Elem, t.Elem.Next(&r)
	}
	for _, f := range t.Record.Fields[:i] {
		f.Type.Next(&r)
	}
	return t.Record.Fields[i].Type, t.Record.Fields[i].Type.Next(&r)
}

// value reads a field that is not repeated, from an entity that has it.
func (w *World) value(e ecs.Entity, f *field) []byte {
	t, wire := f.fragment.Type, w.fragment(e, f.fragment)
	if f.offset >= 0 {
		return wire[f.offset:][:f.leaf.MinWire]
	}
	for _, i := range f.path {
		t, wire = member(t, wire, i)
	}
	return wire
}

func (w *World) float(e ecs.Entity, f *field) float64 {
	return toFloat(f.leaf, bitsOf(f.leaf, w.value(e, f)))
}

func bitsOf(t *desc.Type, wire []byte) uint64 {
	r := blit.NewReader(wire)
	return t.Bits(&r)
}

func toFloat(t *desc.Type, bits uint64) float64 {
	switch t.Kind {
	case desc.KindFloat:
		return t.Float(bits)
	case desc.KindInt:
		return float64(t.Int(bits))
	default:
		return float64(bits)
	}
}

// endsIn reports whether a dotted name ends in whole parts that spell suffix, in any case.
func endsIn(name, suffix string) bool {
	return strings.HasSuffix(strings.ToLower("."+name), strings.ToLower("."+suffix))
}

func contains(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

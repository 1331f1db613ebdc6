package view

import (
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
	// path has the field's index in each struct on the way.
	path []int
	leaf *desc.Type
	// repeated says that an array or a list is on the way.
	repeated bool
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
		for i, part := range t.Record.Fields {
			fields = appendFields(fields, field{f.name + "." + part.Name, f.fragment, append(slices.Clip(f.path), i), part.Type, f.repeated})
		}
	case t.Kind == desc.KindArray, t.Kind == desc.KindList:
		f.leaf, f.repeated = t.Elem, true
		fields = appendFields(fields, f)
	default:
		fields = append(fields, &f)
	}
	return fields
}

// some reports whether test holds for any of the values that path leads to in wire.
func some(t *desc.Type, wire []byte, path []int, test func(wire []byte) bool) bool {
	r := blit.NewReader(wire)
	switch t.Kind {
	case desc.KindStruct:
		return some(t.Record.Fields[path[0]].Type, member(t, wire, path[0]), path[1:], test)
	case desc.KindArray, desc.KindList:
		for range t.Elements(&r) {
			if some(t.Elem, t.Elem.Next(&r), path, test) {
				return true
			}
		}
		return false
	default:
		return test(wire)
	}
}

// member returns the i-th field of a struct.
func member(t *desc.Type, wire []byte, i int) []byte {
	r := blit.NewReader(wire)
	for _, f := range t.Record.Fields[:i] {
		f.Type.Next(&r)
	}
	return t.Record.Fields[i].Type.Next(&r)
}

// float reads a number that is not repeated.
func (w *World) float(e ecs.Entity, f *field) float64 {
	t, wire := f.fragment.Type, w.fragment(e, f.fragment)
	for _, i := range f.path {
		t, wire = t.Record.Fields[i].Type, member(t, wire, i)
	}
	return toFloat(t, bitsOf(t, wire))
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

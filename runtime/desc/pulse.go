package desc

import (
	"iter"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// HasPulses reports whether a field of the input is a pulse.
func (s *Schema) HasPulses() bool {
	return s.Input != nil && slices.ContainsFunc(s.Input.Fields, func(f *Field) bool { return f.Pulse })
}

// Pulses yields the bytes of each pulse field in a checked input, as parts of wire. Each bit that is
// set in them is one press, and every input yields as many bytes. An empty wire yields none.
func (s *Schema) Pulses(wire []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(wire) == 0 || !s.HasPulses() {
			return
		}
		r := blit.NewReader(wire)
		for _, f := range s.Input.Fields {
			value := f.Type.Next(&r)
			if f.Pulse && !yield(value) {
				return
			}
		}
	}
}

// ClearPulses takes the pulses out of a checked input in place, so that it can be repeated for
// another tick. It allocates nothing.
func (s *Schema) ClearPulses(wire []byte) {
	for value := range s.Pulses(wire) {
		clear(value)
	}
}

// Buttons reports whether the type is a bool, flags, or an array of either.
func (t *Type) Buttons() bool {
	if t.Kind == KindArray {
		t = t.Elem
	}
	return t.Kind == KindBool || t.Kind == KindFlags
}

// pulseFault says why a resolved field of a record of that class cannot be a pulse, or returns "".
func pulseFault(class Class, f *Field) string {
	switch {
	case class == ClassStruct:
		return "a struct may also be stored, where a pulse has no meaning: move the field to the input itself, or remove pulse"
	case class != ClassInput:
		return "only a field of the input can be a pulse: remove pulse"
	case !f.Type.Buttons():
		return "a pulse is a bool, flags, or an array of either: send other values in a command, or remove pulse"
	case len(f.Default) > 0:
		return "a pulse is off unless it is pressed: remove its default"
	default:
		return ""
	}
}

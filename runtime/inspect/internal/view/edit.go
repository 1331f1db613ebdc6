package view

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Edit sets one scalar, string or toggle to a text, which is spelt as a [Node]'s is. The path has the
// names of the nodes that lead to it, from a fragment of the entity, a singleton or a buffer.
// On error the world is unchanged. Afterwards, make a new view of it.
func (w *World) Edit(entity string, path []string, text string) error {
	if len(path) == 0 {
		return errors.New("name the value to edit")
	}
	name := path[0]
	if desc.ModuleOf(name) == "" {
		name = w.schema.Root.Name + "." + name
	}
	d := w.schema.Lookup(name)
	err := w.checkEditable(name, d, path[1:])
	if err != nil {
		return err
	}
	switch {
	case d.Class == desc.ClassFragment:
		err = w.editFragment(entity, d.Record, path[1:], text)
	case d.Class == desc.ClassSingleton:
		err = w.editValue(name, 0, d.Record.Type, path[1:], text)
	case d.Class == desc.ClassBuffer && len(path) > 1:
		i, other := strconv.Atoi(path[1])
		if other != nil || i < 0 || i >= w.length(name) {
			return fmt.Errorf("%s has no element %q", w.short(name), path[1])
		}
		err = w.editValue(name, i, d.Buffer.Type, path[2:], text)
	default:
		return fmt.Errorf("%q is not a fragment, a singleton or an element of a buffer, and nothing else can be edited", path[0])
	}
	if err == nil {
		w.store.ResetDerived()
	}
	return err
}

// builtIn begins the constructor of each built-in module.
const builtIn = "github.com/ecsgen/ecsgen/"

// checkEditable guards the built-in modules' bookkeeping, whose counts, indexes and links their systems trust. Of what
// those systems write, it leaves only the toggles and floats of fragments, such as a position or a radius.
func (w *World) checkEditable(name string, d desc.Decl, path []string) error {
	if d.Class == desc.ClassEvent || d.Class == desc.ClassFragment && (len(path) == 0 || leadsToFloat(d.Record.Type, path)) {
		return nil
	}
	isBuiltIn := func(name string) bool {
		m := w.schema.Module(desc.ModuleOf(name))
		return m != nil && strings.HasPrefix(m.Constructor, builtIn)
	}
	for _, s := range w.schema.Systems {
		if isBuiltIn(name) && isBuiltIn(s.Name) && s.Writes(name) {
			return fmt.Errorf("the system %s keeps %s, and another value there could crash the game", s.Name, name)
		}
	}
	return nil
}

func leadsToFloat(t *desc.Type, path []string) bool {
	for _, name := range path {
		switch {
		case t.Kind == desc.KindArray || t.Kind == desc.KindList:
			t = t.Elem
		case t.Kind == desc.KindStruct && t.Record.Field(name) != nil:
			t = t.Record.Field(name).Type
		}
	}
	return t.Kind == desc.KindFloat
}

func (w *World) editValue(name string, i int, t *desc.Type, path []string, text string) error {
	d := w.world.Dynamic()
	wire, err := w.appendEdited(nil, t, d.AppendValue(nil, name, i), path, text)
	if err != nil {
		return err
	}
	return d.SetValue(name, i, wire)
}

func (w *World) editFragment(entity string, r *desc.Record, path []string, text string) error {
	e, err := w.livingEntity(entity)
	if err != nil {
		return err
	}
	d := w.world.Dynamic()
	wire, ok := d.AppendFragment(nil, e, r)
	switch {
	case !ok:
		return fmt.Errorf("%v has no %s", e, w.short(r.Name))
	case len(path) == 0 && r.Toggle && (text == "on" || text == "off"):
		d.SetOn(e, r, text == "on")
		return nil
	}
	if wire, err = w.appendEdited(nil, r.Type, wire, path, text); err != nil {
		return err
	}
	if ok, err = d.SetFragment(e, r, wire); !ok && err == nil {
		return fmt.Errorf("that would lead the relation of %s back to %v", w.short(r.Name), e)
	}
	return err
}

func (w *World) livingEntity(text string) (ecs.Entity, error) {
	e, err := w.ParseEntity(text)
	if err == nil && !w.world.Alive(e) {
		err = fmt.Errorf("the entity %s is not alive", text)
	}
	return e, err
}

// appendEdited appends a value, with the part that a path leads to replaced.
func (w *World) appendEdited(b []byte, t *desc.Type, wire []byte, path []string, text string) ([]byte, error) {
	if len(path) == 0 {
		value, err := w.parseValue(t, text)
		if err == nil {
			err = t.Check(value)
		}
		return append(b, value...), err
	}
	r, parts := blit.NewReader(wire), 0
	switch t.Kind {
	case desc.KindStruct:
		parts = len(t.Record.Fields)
	case desc.KindArray, desc.KindList:
		parts = t.Elements(&r)
	}
	for i := range parts {
		name, part := t.ElementName(i), t.Elem
		if t.Kind == desc.KindStruct {
			name, part = t.Record.Fields[i].Name, t.Record.Fields[i].Type
		}
		before := wire[:len(wire)-r.Len()]
		if old := part.Next(&r); name == path[0] {
			b, err := w.appendEdited(append(b, before...), part, old, path[1:], text)
			return append(b, r.Rest()...), err
		}
	}
	return nil, fmt.Errorf("this %s has no part %q", w.short(t.String()), path[0])
}

// parseValue returns the wire bytes of a scalar or a string.
func (w *World) parseValue(t *desc.Type, text string) ([]byte, error) {
	switch {
	case t.Scalar():
		bits, err := w.parseScalar(t, strings.TrimSpace(text))
		return t.AppendBits(nil, bits), err
	case t.Kind != desc.KindString:
		return nil, fmt.Errorf("a %s is edited one value at a time", w.short(t.String()))
	case strings.HasPrefix(text, `"`):
		unquoted, err := strconv.Unquote(text)
		if err != nil {
			return nil, fmt.Errorf("cannot read the string %s: close its quotes, and escape it as in Go", text)
		}
		text = unquoted
	}
	if len(text) > t.Len {
		return nil, fmt.Errorf("that takes %d bytes, and the schema allows %d", len(text), t.Len)
	}
	return append(blit.AppendUint16(nil, uint16(len(text))), text...), nil
}

func (w *World) parseScalar(t *desc.Type, text string) (bits uint64, err error) {
	switch t.Kind {
	case desc.KindBool:
		return parseBool(text)
	case desc.KindEnum:
		return w.parseMember(t, text)
	case desc.KindFlags:
		for _, name := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], ", r) }) {
			bit, err := w.parseMember(t, name)
			if err != nil {
				return 0, err
			}
			bits |= bit
		}
		return bits, nil
	case desc.KindEntity:
		if text == "none" {
			return 0, nil
		}
		e, err := w.livingEntity(text)
		return e.Bits(), err
	case desc.KindTemplate:
		return w.parseOneTemplate(text)
	default:
		return parseNumber(t, text)
	}
}

func (w *World) parseOneTemplate(text string) (bits uint64, err error) {
	ids, err := w.parseTemplate(text)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if name := w.store.TemplateName(id); id == 0 || w.short(name) == text || name != "" && len(ids) == 1 {
			return uint64(id), nil
		}
	}
	return 0, fmt.Errorf("%q is not one template: give its name, with its module", text)
}

func parseNumber(t *desc.Type, text string) (bits uint64, err error) {
	size := 8 * t.Size
	most := uint64(math.MaxUint64) >> (64 - size)
	switch t.Kind {
	case desc.KindInt:
		n, err := strconv.ParseInt(text, 10, size)
		if err != nil {
			return 0, fmt.Errorf("%q is not an %s: give a whole number from -%d to %d", text, t.Name, most/2+1, most/2)
		}
		return uint64(n), nil
	case desc.KindUint:
		if bits, err = strconv.ParseUint(text, 10, size); err != nil {
			return 0, fmt.Errorf("%q is not a %s: give a whole number from 0 to %d", text, t.Name, most)
		}
		return bits, nil
	}
	x, err := strconv.ParseFloat(text, size)
	switch {
	case err != nil || math.IsNaN(x):
		return 0, fmt.Errorf("%q is not a number that a %s can hold", text, t.Name)
	case size == 32:
		return uint64(math.Float32bits(float32(x))), nil
	default:
		return math.Float64bits(x), nil
	}
}

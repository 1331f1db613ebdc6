package schema

import (
	"bytes"
	"math"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

type pendingDefault struct {
	field *desc.Field
	value *source.Node
}

// record reads a record once. A struct is read as soon as a field needs it.
func (b *builder) record(it *item) *desc.Record {
	if it.state == unread {
		it.state = reading
		if b.readRecord(it) {
			it.state = kept
		} else {
			b.drop(it)
		}
	}
	if it.state == dropped {
		return nil
	}
	return it.Record
}

func (b *builder) readRecord(it *item) bool {
	r := it.Record
	f, _ := b.fields(it)
	r.Was = b.was(it, f)
	var ok bool
	r.Unchecked, _ = f["unchecked"].Value.Bool(&b.errs)
	if r.Toggle, ok = f["toggle"].Value.Bool(&b.errs); !ok {
		b.scope.Flaw(it.name)
	}
	r.Packed = b.choice(f["layout"], "columns", "packed") == "packed"
	names := b.readFields(it, f["fields"].Value)
	identity := map[string]*source.Node{}
	for _, n := range f["identity"].Value.Items() {
		name, ok := b.memberName(n, identity)
		switch {
		case ok && names[name] != nil && !b.scope.Flawed(it.name):
			r.Identity = append(r.Identity, name)
		case ok && !b.scope.Flawed(it.name):
			b.errs.Add(n.Pos, "%s has no field %s: %s", it.key.Text, n.Text, source.Remedy(name, fieldNames(r)))
		}
	}
	switch {
	case it.depth >= desc.MaxDepth:
		b.errs.Add(it.key.Pos, "structs nest more than %d deep in %s: flatten them", desc.MaxDepth, it.key.Text)
		return false
	case it.Class != desc.ClassStruct || len(r.Fields) > 0:
		return true
	case !b.scope.Flawed(it.name):
		b.errs.Add(it.key.Pos, "the struct %s has no fields: add one, or declare a tag under fragments", it.key.Text)
	}
	return false
}

func fieldNames(r *desc.Record) []string {
	var names []string
	for _, f := range r.Fields[:min(len(r.Fields), desc.MaxColumns)] {
		names = append(names, f.Name)
	}
	return names
}

// choice returns the value of an entry if it is one of the options, or else "".
func (b *builder) choice(e source.Entry, options ...string) string {
	if e.Value == nil {
		return ""
	}
	for _, option := range options {
		if e.Value.Text == option {
			return option
		}
	}
	b.errs.Add(e.Value.Pos, "%s cannot be %q: %s", e.Key.Text, e.Value.Text, source.Remedy(e.Value.Text, options))
	return ""
}

// readFields returns the keys of the fields by name.
func (b *builder) readFields(it *item, n *source.Node) map[string]*source.Node {
	entries, complete := n.Entries(&b.errs)
	keys, names := map[string]*source.Node{}, make([]string, len(entries))
	for i, e := range entries {
		names[i], _ = b.memberName(e.Key, keys)
	}
	for i, e := range entries {
		f, ok := source.Fields{"type": e}, true
		if e.Value.Kind == source.Map || e.Value.Empty() {
			f, ok = e.Value.Fields(&b.errs, fieldKeys...)
		}
		field := &desc.Field{Name: names[i], Was: b.memberWas(it, f["was"].Value, keys)}
		typed := b.fieldType(field, b.required(e.Key, f, ok && field.Name != "", "type", "int32"), f)
		if !typed || field.Name == "" || b.refused[part{name: it.name, field: field.Name}] {
			complete = false
			continue
		}
		complete = complete && ok && !b.scope.Flawed(field.TypeName)
		if inner := b.byName[part{name: field.TypeName}]; inner != nil && inner.Record != nil {
			it.depth = max(it.depth, inner.depth+1)
		} else if t := desc.Builtin(field.TypeName); t != nil && !t.Scalar() {
			it.depth = max(it.depth, 1)
		}
		b.relation(it, field, f)
		field.Pulse, _ = f["pulse"].Value.Bool(&b.errs)
		field.Edges, _ = f["edges"].Value.Bool(&b.errs)
		b.fieldRange(field, f["range"])
		b.fieldDefault(it, field, f["default"].Value)
		if len(field.Range) > 0 && f["default"].Value == nil && (field.Range[0] > 0 || field.Range[1] < 0) {
			b.errs.Add(f["range"].Key.Pos, "%s starts at 0, which is out of its range: give it a default", field.Name)
		}
		it.Record.Fields, b.keys[field] = append(it.Record.Fields, field), e.Key
	}
	if !complete {
		b.scope.Flaw(it.name)
	}
	return keys
}

func (b *builder) fieldRange(field *desc.Field, e source.Entry) {
	if e.Value == nil {
		return
	}
	t := desc.Builtin(field.TypeName)
	if t == nil || t.Kind != desc.KindInt && t.Kind != desc.KindUint && t.Kind != desc.KindFloat || field.Count+field.Max > 0 {
		b.errs.Add(e.Key.Pos, "only a single number can have a range: remove it")
		return
	}
	var ends []float64
	for _, n := range e.Value.Items() {
		wire, ok := b.scope.Value(n, t, nil)
		if !ok {
			return
		}
		ends = append(ends, source.Float(t, wire))
	}
	if len(ends) != 2 || ends[0] > ends[1] || math.IsInf(ends[0], 0) || math.IsInf(ends[1], 0) {
		b.errs.Add(e.Value.Pos, "a range is two finite numbers: write [least, greatest]")
		return
	}
	field.Range = ends
}

func (b *builder) fieldDefault(it *item, field *desc.Field, value *source.Node) {
	switch {
	case value == nil:
	case field.TypeName != "template" || value.Text != "self":
		b.defaults = append(b.defaults, pendingDefault{field, value})
	case it.Class != desc.ClassFragment || field.Count+field.Max > 0:
		b.errs.Add(value.Pos, "only a single template in a fragment can default to self: name a template, or write none")
	default:
		field.Self = true
	}
}

func (b *builder) fieldType(field *desc.Field, n *source.Node, f source.Fields) bool {
	var named, counted, bounded bool
	counted = b.count(field, f["count"])
	field.Max, bounded = b.scope.Int(f["max"], 1, desc.MaxLength)
	if n != nil {
		field.TypeName, named = b.typeName(n)
	}
	switch {
	case !named || !counted || !bounded:
	case field.TypeName == "string" && field.Count > 0:
		b.errs.Add(f["count"].Key.Pos, "a string takes max, not count: for several strings, use a struct with a string field")
	case field.TypeName == "string" && field.Max == 0:
		b.errs.Add(n.Pos, "a string needs a maximum in bytes: write {type: string, max: 32}")
	case field.Count > 0 && field.Max > 0:
		b.errs.Add(f["max"].Key.Pos, "a field takes count (an array) or max (a list), not both: remove one")
	default:
		return true
	}
	return false
}

// count reads the length of an array: a number, a constant, or the enum that indexes it.
func (b *builder) count(field *desc.Field, e source.Entry) (ok bool) {
	if e.Value != nil && source.GoName(desc.Local(e.Value.Text)) != "" {
		name, d, found := b.scope.Resolve(e.Value, desc.ClassConstant, desc.ClassEnum)
		if !found {
			return false
		}
		if d.Enum != nil {
			field.IndexName = name
			field.Count, ok = b.index(e.Value, d.Enum)
			return ok
		}
	}
	field.Count, ok = b.scope.Int(e, 1, desc.MaxLength)
	return ok
}

func (b *builder) relation(it *item, field *desc.Field, f source.Fields) {
	rule := desc.Relation(b.choice(f["relation"], string(desc.RelationClear), string(desc.RelationDespawn)))
	cycles, _ := f["cycles"].Value.Bool(&b.errs)
	switch key := f["relation"].Key; {
	case key == nil && cycles:
		b.errs.Add(f["cycles"].Key.Pos, "cycles belongs to a relation: add relation: clear, or remove it")
	case key == nil && f["inverse"].Key != nil:
		b.errs.Add(f["inverse"].Key.Pos, "inverse belongs to a relation: add relation: clear, or remove it")
	case rule == "":
	case field.TypeName != "entity" || field.Count+field.Max > 0:
		b.errs.Add(key.Pos, "a relation is a single entity: use type: entity without count or max, or remove relation")
	case it.Class != desc.ClassFragment:
		b.errs.Add(key.Pos, "only a field of a fragment can be a relation: move it to one, or remove relation")
	case it.Record.Packed:
		b.errs.Add(key.Pos, "a relation needs a column of its own: remove layout: packed, or move it to another fragment")
	default:
		field.Relation, field.Cycles = rule, cycles
		if name := f["inverse"].Value; name != nil && name.Text != "" {
			field.Inverse, _ = name.Name(&b.errs)
		} else if f["inverse"].Key != nil {
			b.errs.Add(f["inverse"].Key.Pos, "inverse is the name of the reverse look-up: write one, such as Children, or remove it")
		}
	}
}

func (b *builder) readInput() {
	for _, m := range b.unit.imports.modules {
		if m.Input != nil {
			b.input = m.Input.Name
		}
	}
	for _, r := range collect(b, desc.ClassInput, b.record) {
		if b.input != "" {
			b.errs.Add(b.Pos(r), "module %s declares the input already, and a world has one: merge them, or use a command", desc.ModuleOf(b.input))
			b.drop(b.byName[part{name: r.Name}])
			return
		}
		b.Module.Input, b.input = r, r.Name
	}
}

// readDefaults keeps Default empty for the type's own, so that equal schemas encode equally.
func (b *builder) readDefaults() {
	for _, d := range b.defaults {
		t := d.field.Type
		if t == nil { // its record was dropped
			continue
		}
		if wire, ok := b.scope.Value(d.value, t, nil); ok && b.scope.InRange(d.value, d.field, wire) && !bytes.Equal(wire, t.AppendDefault(nil)) {
			d.field.Default = wire
		}
	}
}

func (b *builder) readTemplates() {
	var drafts []source.Draft
	b.Module.Templates = collect(b, desc.ClassTemplate, func(it *item) *desc.Template {
		t := it.Template
		f, _ := b.fields(it)
		t.Was = b.was(it, f)
		t.Capacity, _ = b.scope.Int(f["capacity"], 0, desc.MaxCapacity)
		drafts = append(drafts, source.Draft{Template: t, Fields: f})
		return t
	})
	b.scope.Templates(drafts...)
}

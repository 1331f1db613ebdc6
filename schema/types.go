package schema

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

var builtinTypes = []string{
	"bool", "int32", "int64", "int16", "int8", "uint32", "uint64", "uint16", "uint8", "byte",
	"float32", "float64", "vec3", "vec2", "quat", "entity", "template", "string",
}

// foreignTypes holds the remedies for types that Go and other engines have.
var foreignTypes = map[string]string{
	"int":     "its size depends on the platform, so use int32 or int64",
	"uint":    "its size depends on the platform, so use uint32 or uint64",
	"uintptr": "its size depends on the platform, so use uint32 or uint64",
	"integer": "use int32 or int64", "long": "use int64", "short": "use int16", "rune": "use int32",
	"float": "use float32 or float64", "double": "use float64", "number": "use float32 or int32",
	"f32": "use float32", "f64": "use float64", "i32": "use int32", "u32": "use uint32",
	"boolean": "use bool", "str": "use string", "vector2": "use vec2", "vector3": "use vec3",
	"quaternion": "use quat", "vec4": "use quat, or a struct of four floats",
}

// typeName returns a built-in type, "string", or a qualified enum, flags or
// struct that has been read and kept.
func (b *builder) typeName(n *source.Node) (string, bool) {
	text, ok := n.Scalar(&b.errs, "a type, such as int32 (for several, add count or max)")
	switch {
	case !ok:
		return "", false
	case text == "byte":
		return "uint8", true
	case slices.Contains(builtinTypes, text):
		return text, true
	}
	if remedy := b.typeRemedy(text); remedy != "" {
		b.errs.Add(n.Pos, "%s is not a type: %s", text, remedy)
		return "", false
	}
	name, _, ok := b.scope.Resolve(n, desc.ClassStruct, desc.ClassEnum, desc.ClassFlags)
	it := b.byName[part{name: name}]
	switch {
	case !ok || it == nil || it.Class != desc.ClassStruct:
		return name, ok
	case it.state == reading:
		b.errs.Add(n.Pos, "%s contains itself, in a cycle: refer to the other value by entity instead", text)
		return "", false
	default:
		return name, b.record(it) != nil
	}
}

// typeRemedy returns what to write for a slip in a built-in type, or "" to look among the declared ones.
func (b *builder) typeRemedy(text string) string {
	if b.byName[part{name: b.Module.Name + "." + source.GoName(text)}] != nil {
		return ""
	}
	if strings.ContainsAny(text, "[]") {
		return "write {type: T, count: N} for an array, or {type: T, max: N} for a list"
	}
	if remedy := foreignTypes[strings.ToLower(text)]; remedy != "" {
		return remedy
	}
	if meant := source.Suggest(text, builtinTypes); meant != "" {
		return "did you mean " + meant + "?"
	}
	return ""
}

func (b *builder) constant(it *item) *desc.Constant {
	c, value := it.Constant, it.value
	var t *desc.Type
	if value.Kind == source.Map {
		f, ok := b.fields(it)
		if value = b.required(it.key, f, ok, "value", "1"); value == nil {
			return nil
		}
		if n := f["type"].Value; n != nil {
			c.TypeName = strings.Replace(n.Text, "byte", "uint8", 1)
			if t = desc.Builtin(c.TypeName); t == nil || t.Kind > desc.KindFloat {
				b.errs.Add(n.Pos, "%q is not a type for a constant: %s", n.Text, source.Remedy(n.Text, builtinTypes[:slices.Index(builtinTypes, "vec3")]))
				return nil
			}
		}
	}
	var ok bool
	if c.Value, ok = b.scope.Literal(value, t); !ok {
		return nil
	}
	return c
}

func (b *builder) enum(it *item) *desc.Enum {
	e, list, complete := it.Enum, it.value, true
	if list.Kind == source.Map {
		var f source.Fields
		f, complete = b.fields(it)
		e.Was, list = b.was(it, f), f["values"].Value
	}
	limit := desc.MaxEnumValues
	if it.Class == desc.ClassFlags {
		limit = desc.MaxFlags
	}
	items := list.Items()
	if n := len(items); n == 0 && complete || n > limit {
		b.errs.Add(it.key.Pos, "%s has %d values: list from 1 to %d, as in [First, Second]", it.key.Text, n, limit)
		return nil
	}
	names := map[string]*source.Node{}
	var keys, olds []*source.Node
	for _, n := range items {
		key, was := b.enumValue(n)
		if key == nil {
			b.scope.Flaw(it.name)
		} else if name, ok := b.memberName(key, names); ok {
			e.Values, keys, olds = append(e.Values, desc.EnumValue{Name: name}), append(keys, key), append(olds, was)
		} else {
			b.scope.Flaw(it.name)
		}
	}
	for i := range e.Values {
		e.Values[i].Was, b.keys[&e.Values[i]] = b.memberWas(it, olds[i], names), keys[i]
	}
	if len(e.Values) == 0 {
		return nil
	}
	return e
}

func (b *builder) enumValue(n *source.Node) (name, was *source.Node) {
	if n.Kind != source.Map {
		return n, nil
	}
	f, ok := n.Fields(&b.errs, enumValueKeys...)
	if f["name"].Value == nil {
		if ok {
			b.errs.Add(n.Pos, "the value has no name: write {name: New, was: Old}")
		}
		return nil, nil
	}
	key := *f["name"].Value
	key.Doc = n.Doc
	return &key, f["was"].Value
}

func (b *builder) buffer(it *item) *desc.Buffer {
	buffer := it.Buffer
	f, ok := b.fields(it)
	buffer.Was = b.was(it, f)
	buffer.Length, _ = b.scope.Int(f["length"], 0, desc.MaxBufferSize)
	n := b.required(it.key, f, ok, "type", "uint8")
	if n == nil {
		return nil
	}
	if buffer.TypeName, ok = b.typeName(n); !ok {
		return nil
	}
	if buffer.TypeName == "string" {
		b.errs.Add(n.Pos, "an element cannot be a bare string: use a struct with a string field")
		return nil
	}
	return buffer
}

func (b *builder) resource(it *item) *desc.Resource {
	f, ok := b.fields(it)
	n := b.required(it.key, f, ok, "type", "PathCache")
	it.Resource.Private, _ = f["private"].Value.Bool(&b.errs)
	if n == nil || !checkGoRef(n, "PathCache", b.unit.views != nil && !it.Resource.Private, &b.errs) {
		return nil
	}
	it.Resource.GoType = n.Text
	sources := access{builder: b}
	it.Resource.From = sources.list(f["from"], desc.ClassFragment, desc.ClassSingleton, desc.ClassBuffer, desc.ClassAsset)
	return it.Resource
}

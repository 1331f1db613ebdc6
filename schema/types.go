package schema

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

var builtinTypes = []string{
	"bool", "int32", "int64", "int16", "int8", "uint32", "uint64", "uint16", "uint8", "byte",
	"float32", "float64", "vec3", "vec2", "quat", "ivec2", "ivec3", "entity", "template", "string",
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
	"vector2i": "use ivec2", "vector3i": "use ivec3", "vector2int": "use ivec2", "vector3int": "use ivec3",
	"intvector2": "use ivec2", "intvector3": "use ivec3", "int2": "use ivec2", "int3": "use ivec3",
	"quaternion": "use quat", "vec4": "use quat, or a struct of four floats",
}

// typeName returns a built-in type, "string", or a qualified enum, flags,
// struct or fragment that has been read and kept.
func (b *builder) typeName(n *source.Node) (string, bool) {
	text, ok := n.Scalar(&b.errs, "a type, such as int32 (for several, add count or max)")
	switch {
	case !ok:
		return "", false
	case text == "byte":
		return "uint8", true
	case strings.HasPrefix(text, "ivec") && b.declares(text): // a schema's own name hides these two
	case slices.Contains(builtinTypes, text):
		return text, true
	}
	if remedy := b.typeRemedy(text); remedy != "" {
		b.errs.Add(n.Pos, "%s is not a type: %s", text, remedy)
		return "", false
	}
	name, _, ok := b.scope.Resolve(n, desc.ClassStruct, desc.ClassEnum, desc.ClassFlags, desc.ClassFragment)
	it := b.byName[part{name: name}]
	switch {
	case !ok:
		return "", false
	case it == nil || it.Record == nil:
	case it.state == reading:
		b.errs.Add(n.Pos, "%s contains itself, in a cycle: refer to the other value by entity instead", text)
		return "", false
	case b.record(it) == nil:
		return "", false
	}
	if r := b.scope.Lookup(name).Record; r != nil && len(r.Fields) == 0 {
		if !b.scope.Flawed(name) {
			b.errs.Add(n.Pos, "%s is a tag, which has no value to hold: use a bool", text)
		}
		return "", false
	}
	return name, true
}

// declares reports whether text names a declaration of this module or, with a qualifier, of an import.
func (b *builder) declares(text string) bool {
	if module, local, qualified := strings.Cut(text, "."); qualified {
		return b.scope.Lookup(module+"."+source.GoName(local)).Class != ""
	}
	return b.byName[part{name: b.Module.Name + "." + source.GoName(text)}] != nil
}

// typeRemedy returns what to write for a slip in a built-in type, or "" to look among the declared ones.
func (b *builder) typeRemedy(text string) string {
	if b.declares(text) {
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
	if !b.entries(buffer, f["entries"].Value) {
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
	it.Resource.GoType, it.Resource.Was = n.Text, b.was(it, f)
	sources := access{builder: b}
	it.Resource.From = sources.list(f["from"], desc.ClassFragment, desc.ClassSingleton, desc.ClassBuffer, desc.ClassAsset)
	return it.Resource
}

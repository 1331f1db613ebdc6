package asset

import (
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Shape is a piece of a JSON Schema, draft 7, as encoding/json takes it.
type Shape map[string]any

// A Describer makes the shapes of one schema's data files, for a [Section].
type Describer struct {
	Schema      *desc.Schema
	definitions map[string]Shape
}

// JSONSchema describes the files that l reads, for editors. It knows keys, fragments, fields, enum values
// and the ranges of numbers. It accepts every file that loads, but cannot tell which templates other files
// declare, nor which fragments a template inherits.
func (l Loader) JSONSchema() []byte {
	d := &Describer{Schema: l.Schema, definitions: map[string]Shape{}}
	keys := map[string]Shape{}
	for _, s := range l.allSections() {
		if s.Describe == nil {
			keys[s.Key] = Shape{}
		} else if shape := s.Describe(d); shape != nil {
			keys[s.Key] = shape
		}
	}
	root := object(Shape{"properties": keys, "additionalProperties": false})
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", "A data file of "+l.Schema.Root.Name
	root["definitions"] = d.definitions
	text, err := json.MarshalIndent(root, "", " ")
	if err != nil {
		panic("asset: a section's Describe returned what is not JSON: " + err.Error())
	}
	return append(text, '\n')
}

// Templates returns the shape of a map from names to templates, which take further keys beside their usual ones.
func (d *Describer) Templates(further map[string]Shape) Shape {
	isToggle := func(r *desc.Record) bool { return r.Toggle }
	fragments := d.define("fragments", func() Shape { return oneOrMore(oneOf(d.fragmentNames(nil))) })
	toggles := d.define("toggles", func() Shape { return oneOrMore(oneOf(d.fragmentNames(isToggle))) })
	keys := map[string]Shape{
		"from":      described("The archetype or template to start from.", d.Value(desc.Builtin("template"))),
		"without":   described("Inherited fragments to leave out.", fragments),
		"fragments": described("Its fragments, after the inherited ones.", fragments),
		"defaults":  described("Partial values by fragment.", d.define("defaults", d.defaults)),
		"off":       described("Toggles that start off.", toggles),
		"on":        described("Undoes an inherited off.", toggles),
		"was":       described("Earlier names, which old saves use.", oneOrMore(anyName)),
	}
	for key, shape := range further {
		keys[key] = Shape{"anyOf": []Shape{shape, {"type": "null"}}} // an empty key counts as absent
	}
	return object(Shape{"additionalProperties": object(Shape{"properties": keys, "additionalProperties": false})})
}

func (d *Describer) fragmentNames(keep func(*desc.Record) bool) (names []name) {
	for _, r := range d.Schema.Fragments {
		if keep == nil || keep(r) {
			names = append(names, d.declared(r.Name))
		}
	}
	return names
}

func (d *Describer) defaults() Shape {
	values := map[name]Shape{}
	for _, r := range d.Schema.Fragments {
		values[d.declared(r.Name)] = d.Value(r.Type)
	}
	return byName(values)
}

func describeTemplates(d *Describer) Shape { return d.Templates(nil) }

func describeAssets(d *Describer) Shape {
	values := map[name]Shape{}
	for _, a := range d.Schema.Assets {
		if a.Entries != nil {
			values[d.declared(a.Name)] = d.byEnum(a.Entries)
			continue
		}
		values[d.declared(a.Name)] = Shape{
			"type": []string{"array", "object", "null"}, "items": d.Value(a.Type),
			"required": []string{"part"}, "additionalProperties": false, "properties": map[string]Shape{
				"part":  described("Where these items go among those of other files.", d.number("integer", 0, maxPart)),
				"items": {"type": []string{"array", "null"}, "items": d.Value(a.Type)},
			},
		}
	}
	return byName(values)
}

// Value returns the shape of a value of type t.
func (d *Describer) Value(t *desc.Type) Shape {
	switch t.Kind {
	case desc.KindString:
		return Shape{"type": []string{"string", "number", "boolean", "null"}, "maxLength": t.Len}
	case desc.KindList:
		return Shape{"type": []string{"array", "null"}, "items": d.Value(t.Elem), "maxItems": t.Len}
	case desc.KindArray:
		if t.Index != nil {
			return orList(d.byEnum(t), d.Value(t.Elem), t.Len)
		}
		return Shape{"type": "array", "items": d.Value(t.Elem), "minItems": t.Len, "maxItems": t.Len}
	default:
		return d.define(t.Name, func() Shape { return d.namedType(t) })
	}
}

func (d *Describer) namedType(t *desc.Type) Shape {
	switch width := 8 * t.Size; t.Kind {
	case desc.KindBool:
		return Shape{"type": []string{"boolean", "string"}, "pattern": "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]" + d.constants(true) + ")$"}
	case desc.KindInt:
		return d.number("integer", int64(-1)<<(width-1), int64(math.MaxInt64)>>(64-width))
	case desc.KindUint:
		return d.number("integer", 0, uint64(math.MaxUint64)>>(64-width))
	case desc.KindFloat:
		return d.number("number", nil, nil)
	case desc.KindEntity:
		return Shape{"enum": []any{"none", nil}}
	case desc.KindTemplate:
		known := []string{"none"}
		for _, template := range d.Schema.Templates {
			known = append(known, d.declared(template.Name).text)
		}
		return Shape{"type": []string{"string", "boolean", "null"}, "examples": known}
	case desc.KindEnum:
		return oneOf(valueNames(t.Enum))
	case desc.KindFlags:
		return oneOrMore(oneOf(valueNames(t.Enum)))
	default:
		return d.record(t)
	}
}

func (d *Describer) record(t *desc.Type) Shape {
	fields := map[name]Shape{}
	for _, f := range t.Record.Fields {
		shape := described(f.Type.String(), d.Value(f.Type))
		if len(f.Range) == 2 {
			shape["minimum"], shape["maximum"] = f.Range[0], f.Range[1]
		}
		fields[member(f.Name)] = shape
	}
	if desc.Builtin(t.Name) != nil {
		return orList(byName(fields), d.Value(t.Record.Fields[0].Type), len(fields))
	}
	return byName(fields)
}

func (d *Describer) byEnum(t *desc.Type) Shape {
	elements := map[name]Shape{}
	for _, n := range valueNames(t.Index) {
		elements[n] = d.Value(t.Elem)
	}
	return byName(elements)
}

// number takes text too, which is what YAML makes of a constant's name and of 1_000. The bounds may be nil.
func (d *Describer) number(kind string, least, most any) Shape {
	text := d.define("numberText", func() Shape { return Shape{"pattern": `^[-+]?(\.?[0-9].*|\.(inf|Inf|INF)` + d.constants(false) + ")$"} })
	shape := Shape{"type": []string{kind, "string"}, "allOf": []Shape{text}}
	if least != nil {
		maps.Copy(shape, Shape{"minimum": least, "maximum": most})
	}
	return shape
}

// constants returns further alternatives for a pattern: the names of the bool constants, or of the others.
func (d *Describer) constants(bools bool) string {
	var pattern strings.Builder
	for _, m := range d.Schema.Modules {
		for _, c := range m.Constants {
			if bools == (c.Value == "true" || c.Value == "false") {
				pattern.WriteString("|" + d.declared(c.Name).pattern)
			}
		}
	}
	return pattern.String()
}

// define returns a reference to a shape, which it makes the first time.
func (d *Describer) define(key string, shape func() Shape) Shape {
	if d.definitions[key] == nil {
		d.definitions[key] = shape()
	}
	return Shape{"$ref": "#/definitions/" + url.PathEscape(key)}
}

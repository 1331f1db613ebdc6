package asset

import (
	"maps"
	"strings"
	"unicode"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A name is what an editor completes, and a regular expression for all the spellings that load.
type name struct{ text, pattern string }

// member returns the name of a field or an enum's value. Its pattern is the inverse of source.GoName.
func member(goName string) name {
	var pattern strings.Builder
	for i, r := range goName {
		upper, lower := string(r), string(unicode.ToLower(r))
		switch {
		case i == 0:
			pattern.WriteString("(_[_-]*)?[" + upper + lower + "]")
		case unicode.ToUpper(r) == r: // it may start a word
			pattern.WriteString("([_-]*" + upper + "|[_-]+" + lower + ")")
		default:
			pattern.WriteRune(r)
		}
	}
	return name{goName, pattern.String() + "[_-]*"}
}

// declared returns the name of a declaration, which needs no qualifier in the schema's own module.
func (d *Describer) declared(qualified string) name {
	module, local := desc.ModuleOf(qualified), member(desc.Local(qualified))
	if module == d.Schema.Root.Name {
		return name{local.text, "(" + module + `\.)?` + local.pattern}
	}
	return name{qualified, module + `\.` + local.pattern}
}

func valueNames(e *desc.Enum) (names []name) {
	for _, v := range e.Values {
		names = append(names, member(v.Name))
	}
	return names
}

// anyName has bools, because YAML makes one of the name True.
var anyName = Shape{"type": []string{"string", "boolean"}}

func oneOf(names []name) Shape {
	if len(names) == 0 {
		return Shape{"not": Shape{}}
	}
	var values []any
	var patterns []string
	for _, n := range names {
		values, patterns = append(values, n.text), append(patterns, n.pattern)
		if value, isLiteral := map[string]any{"True": true, "False": false, "Null": nil}[n.text]; isLiteral {
			values = append(values, value)
		}
	}
	return Shape{"anyOf": []Shape{{"enum": values}, {"type": "string", "pattern": "^(" + strings.Join(patterns, "|") + ")$"}}}
}

func oneOrMore(item Shape) Shape {
	return Shape{"anyOf": []Shape{{"type": []string{"array", "null"}, "items": item}, item}}
}

// object gives a shape the type of a map, for which an empty value or list may stand.
func object(shape Shape) Shape {
	shape["type"], shape["maxItems"] = []string{"object", "null", "array"}, 0
	return shape
}

// byName returns the shape of a map that may have these keys.
func byName(values map[name]Shape) Shape {
	listed, spelt := map[string]Shape{}, map[string]Shape{}
	for n, shape := range values {
		listed[n.text], spelt["^"+n.pattern+"$"] = shape, shape
	}
	return object(Shape{"properties": listed, "patternProperties": spelt, "additionalProperties": false})
}

// orList lets a list of n items stand for a map.
func orList(shape, item Shape, n int) Shape {
	maps.Copy(shape, Shape{"items": item, "minItems": n, "maxItems": n})
	return shape
}

// described wraps its shape, because draft 7 ignores whatever stands beside a reference.
func described(text string, shape Shape) Shape {
	return Shape{"description": text, "allOf": []Shape{shape}}
}

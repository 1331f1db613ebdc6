package listing

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A shape is the part of a JSON Schema that names keys and words.
type shape struct {
	Ref                  string `json:"$ref"`
	Definitions          map[string]*shape
	Properties           map[string]*shape
	AdditionalProperties *shape
	Items                *shape
	AllOf, AnyOf, OneOf  []*shape
	Enum                 []any
}

// UnmarshalJSON also takes true and false, which are schemas that name nothing.
func (s *shape) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	type plain shape
	return json.Unmarshal(data, (*plain)(s))
}

// Keys returns a sorted line for each key that a JSON Schema allows, and for each word of
// a fixed choice. In a path, * is any name.
func Keys(jsonSchema []byte) ([]string, error) {
	var root shape
	if err := json.Unmarshal(jsonSchema, &root); err != nil {
		return nil, err
	}
	var lines []string
	var walk func(s *shape, path string, within []*shape)
	walk = func(s *shape, path string, within []*shape) {
		if s == nil || slices.Contains(within, s) {
			return
		}
		within = append(within, s)
		for key, value := range s.Properties {
			key = strings.TrimPrefix(path+"."+key, ".")
			lines = append(lines, "schema key "+key)
			walk(value, key, within)
		}
		for _, word := range s.Enum {
			if word, ok := word.(string); ok {
				lines = append(lines, fmt.Sprintf("schema key %s, word %s", path, word))
			}
		}
		walk(s.AdditionalProperties, path+".*", within)
		for _, same := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*shape{s.Items, root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]}) {
			walk(same, path, within)
		}
	}
	walk(&root, "", nil)
	slices.Sort(lines)
	return slices.Compact(lines), nil
}

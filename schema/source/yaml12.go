package source

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// This file reads forms of YAML 1.2 that yaml.v3 predates. Those that it leaves are explained in syntax.go.

var (
	versionDirective = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\n|%TAG.*\n)*%YAML[ \t]+1\.)2\b`)
	jsonString       = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// jsonEscape matches a surrogate pair or else any escape, so that the second half of \\ starts none.
	jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)
)

// forYAMLv3 respells a file so that yaml.v3 accepts it. Every key and value keeps its line and column.
func forYAMLv3(content string) string {
	if json.Valid([]byte(content)) { // only then is it certain, without parsing, where the strings are
		return jsonString.ReplaceAllStringFunc(content, withoutJSONEscapes)
	}
	return versionDirective.ReplaceAllString(content, "${1}1") // the versions differ in the types of scalars, which stay text here
}

// withoutJSONEscapes writes out the \/ and the surrogate pairs of a quoted string, and pads it to its old length.
func withoutJSONEscapes(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted
	}
	out := jsonEscape.ReplaceAllStringFunc(quoted, func(escape string) string {
		var character string
		if escape != `\/` && len(escape) == 2 || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character
	})
	return out + strings.Repeat(" ", utf8.RuneCountInString(quoted)-utf8.RuneCountInString(out))
}

// trimColon mends a key of {X:, Y:}, whose colon yaml.v3 takes for a part of it.
func trimColon(mapping, key, value *yaml.Node) {
	if mapping.Style&yaml.FlowStyle != 0 && key.Style == 0 && value.Kind == yaml.ScalarNode && value.Style == 0 && value.Value == "" {
		key.Value = strings.TrimSuffix(key.Value, ":")
	}
}

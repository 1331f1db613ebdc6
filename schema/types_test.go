package schema

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestFaultsInValuesEntriesAndFragmentTypesNameTheirCause(t *testing.T) {
	for _, c := range [][2]string{
		{"enums: {E: [{name: A, value: 1}]}", "E has no value 0"},
		{"enums: {E: [A, B, {name: C, value: 1}]}", "C has the same value as B"},
		{"enums: {E: [A, {name: B, value: -1}]}", "use a number from 0 to 4294967295"},
		{"enums: {E: [A, {name: B, value: 0xffffffff}, C]}", "C follows the greatest value"},
		{"flags: {E: [{name: A, value: 3}]}", "write a power of two"},
		{"flags: {E: [{name: A, value: 0}]}", "write a power of two"},
		{"enums: {E: [A, {name: B, value: 65535}]}\nstructs: {S: {fields: {V: {type: int8, count: E}}}}", "an index must be below 65535"},
		{"assets: {Stats: {type: int8, entries: [A, B]}}", "declare this list under enums"},
		{"flags: {E: [A]}\nassets: {Stats: {type: int8, entries: E}}", "name an enum here"},
		{"fragments: {Tag: {}, F: {fields: {V: Tag}}}", "Tag is a tag"},
		{"fragments: {F: {fields: {V: S}}}\nstructs: {S: {fields: {V: F}}}", "contains itself"},
		{"fragments: {F: {fields: {V: R}}, R: {fields: {To: {type: entity, relation: clear}}}}", "R.To is a relation"},
		{"fragments: {F: {fields: {V: {type: ivec2, default: [1, 2.5]}}}}", "not a whole number"},
		{"fragments: {F: {fields: {V: Vector2Int}}}", "use ivec2"},
	} {
		_, errs := Load(files(c[0]), Options{Package: "game"})
		if len(errs) != 1 || !strings.Contains(fmt.Sprint(errs), c[1]) {
			t.Errorf("%s\ngave %v, want %q", c[0], errs, c[1])
		}
	}
}

func TestOnlyLaterTypesRaiseTheDescriptorsVersion(t *testing.T) {
	for text, version := range map[string]int{
		"structs: {ivec2: {fields: {A: int8}}}\nfragments: {F: {fields: {V: ivec2}}}": 1,
		"enums: {E: [{name: B, value: 1}, {name: A, value: 0}]}":                      1,
		"enums: {E: [A, {name: B, value: 2}]}":                                        2,
		"enums: {E: [A]}\nassets: {S: {type: int8, entries: E}}":                      2,
		"fragments: {F: {fields: {V: ivec2}}}":                                        2,
		"fragments: {F: {fields: {V: G}}, G: {fields: {V: int8}}}":                    2,
	} {
		m, errs := Load(files(text), Options{Package: "game"})
		if len(errs) > 0 {
			t.Fatal(errs)
		}
		if !bytes.HasPrefix(m.Schema.Encoded, fmt.Appendf(nil, `{"version":%d,`, version)) {
			t.Errorf("%s\ngave %s, want version %d", text, m.Schema.Encoded, version)
		}
	}
}

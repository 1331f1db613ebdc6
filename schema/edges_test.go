package schema

import (
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestPulsesAndEdgesAreRefusedWhereTheyMeanNothing(t *testing.T) {
	for content, want := range map[string]string{
		"input: {fields: {A: {type: int32, pulse: true}}}":                            "a pulse is a bool",
		"input: {fields: {A: {type: bool, max: 2, pulse: true}}}":                     "a pulse is a bool",
		"input: {fields: {A: {type: bool, default: true, pulse: true}}}":              "remove its default",
		"structs: {S: {fields: {A: {type: bool, pulse: true}}}}":                      "move the field to the input",
		"commands: {C: {fields: {A: {type: bool, pulse: true}}}}":                     "only a field of the input",
		"input: {fields: {A: {type: vec2, edges: true}}}":                             "a button is a bool",
		"input: {fields: {A: {type: string, max: 3, edges: true}}}":                   "a button is a bool",
		"input: {fields: {A: {type: bool, pulse: true, edges: true}}}":                "remove edges or pulse",
		"structs: {S: {fields: {A: {type: bool, edges: true}}}}":                      "only a field of the input",
		"input: {fields: {A: {type: bool, edges: true}}}\nfragments: {InputHeld: {}}": "rename this fragment",
	} {
		if _, errs := Load(files(content), Options{Package: "g"}); len(errs) != 1 || !strings.Contains(errs[0].Message, want) {
			t.Errorf("%s: got %v", content, errs)
		}
	}
}

func TestOnlyAnInputWithEdgesHasStateForThem(t *testing.T) {
	if s := mustLoad(t, "package: g\ninput: {fields: {A: {type: bool, pulse: true}}}").Schema; s.Held != nil || len(s.Root.Singletons) > 0 {
		t.Error("an input without edges has state")
	}
	s := mustLoad(t, "package: g\ninput: {fields: {A: bool, B: {type: bool, count: 3, edges: true}}}").Schema
	decoded, err := desc.DecodeSchema(s.Encoded)
	if err != nil || decoded.Held.Type.Size != 3*64 {
		t.Fatalf("error %v", err)
	}
	if _, err := desc.DecodeSchema([]byte(strings.Replace(string(s.Encoded), `"count":64`, `"count":6`, 1))); err == nil {
		t.Error("a descriptor with too little room for the seats was read")
	}
}

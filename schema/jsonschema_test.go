package schema

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// corpus returns valid schemas: the examples of the reference, and some more.
func corpus(t testing.TB) []string {
	t.Helper()
	var out []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(t, "../docs/schema.md"), -1) {
		out = append(out, match[1])
	}
	if len(out) == 0 {
		t.Fatal("the reference has no examples")
	}
	return append(out, readFile(t, "testdata/game.yaml"), prelude, "",
		"imports: core\ninput:\nenums: {One: Only, Odd: [true, null]}\nevents: []\nfragments:\n  A: {toggle: 'true', was: ~, fields: &f {X: {type: bool, count: '2'}}}\n"+
			"  B: {fields: {<<: *f, Y: bool}}\nsystems: {S: , T: {lookup: A, every: 1e1}}")
}

// keysByDefinition gives the parser's keys for each map of the JSON Schema.
func keysByDefinition() map[string][]string {
	keys := map[string][]string{"": fileKeys, "field": fieldKeys, "enumValue": enumValueKeys, "lookup": lookupKeys, "near": nearKeys, "systemQuery": termKeys,
		"replicate": replicateKeys, "moduleMarks": marksKeys, "mark": markKeys, "fieldMark": fieldMarkKeys}
	for class, known := range classKeys {
		name := string(class)
		switch class {
		case desc.ClassStruct, desc.ClassInput, desc.ClassCommand:
			name = "record"
		case desc.ClassFlags:
			name = "enum"
		}
		keys[name] = append(keys[name], known...)
	}
	return keys
}

func TestTheJSONSchemaAndTheReferenceHaveTheParsersKeys(t *testing.T) {
	type definition struct {
		Properties  map[string]json.RawMessage
		Definitions map[string]definition
	}
	var root definition
	if err := json.Unmarshal(JSONSchema(), &root); err != nil {
		t.Fatal(err)
	}
	root.Definitions[""] = definition{Properties: root.Properties}
	reference := readFile(t, "../docs/schema.md")
	for name, keys := range keysByDefinition() {
		want := slices.Compact(slices.Sorted(slices.Values(keys)))
		if got := slices.Sorted(maps.Keys(root.Definitions[name].Properties)); !slices.Equal(got, want) {
			t.Errorf("definition %q has %v, want %v", name, got, want)
		}
		for _, key := range want {
			if !strings.Contains(reference, "`"+key+"`") && !strings.Contains(reference, "`"+key+":") {
				t.Errorf("the reference does not describe %s", key)
			}
		}
	}
}

func validator(t *testing.T) func(content string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSONSchema()))
	if err != nil {
		t.Fatal(err)
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource("ecsgen.json", document); err != nil {
		t.Fatal(err)
	}
	compiled := c.MustCompile("ecsgen.json")
	return func(content string) error {
		var value any
		if err := yaml.Unmarshal([]byte(content), &value); err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(value)
	}
}

func TestExamplesLoadAndPassTheJSONSchema(t *testing.T) {
	validate := validator(t)
	for _, content := range corpus(t) {
		mustLoad(t, content)
		if err := validate(content); err != nil {
			t.Errorf("%s\n%v", content, err)
		}
	}
}

func TestTheJSONSchemaRefusesWrongKeysAndShapes(t *testing.T) {
	validate := validator(t)
	for _, content := range []string{
		"fragmnts: {}", "fragments: [A]", "fragments: {A: {feilds: {}}}", "fragments: {A: {layout: wide}}", "structs: {A: {toggle: true}}",
		"fragments: {A: {fields: {X: {count: 2}}}}", "fragments: {A: {fields: {X: {type: bool, max: 0}}}}", "enums: {E: []}",
		"buffers: {B: {length: 1}}", "queries: {Q: {changed: [A]}}", "systems: {S: {despawn: 1}}", "systems: {S: {lookup: {with: [A]}}}",
	} {
		if _, errs := Load(files(content), Options{Package: "game"}); len(errs) == 0 || validate(content) == nil {
			t.Errorf("%s is accepted by the parser or the JSON Schema", content)
		}
	}
}

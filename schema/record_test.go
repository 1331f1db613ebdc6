package schema

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestSelfIsEachTemplatesOwnID(t *testing.T) {
	m := mustLoad(t, `
package: g
fragments:
  Origin:
    fields: {Label: {type: string, max: 8, default: ab}, Kind: {type: template, default: self}, Other: template}
templates:
  Base: {fragments: [Origin], defaults: {Origin: {Other: Base}}}
  Heir: {from: Base, defaults: {Origin: {Label: longer}}}
  Fake: {from: Heir, defaults: {Origin: {Kind: Base}}}
  Last: {from: Fake}
`)
	for name, kind := range map[string]string{"g.Base": "g.Base", "g.Heir": "g.Heir", "g.Fake": "g.Base", "g.Last": "g.Last"} {
		wire := m.Schema.Lookup(name).Template.Parts[0].Value
		ids := wire[len(wire)-8:]
		if binary.LittleEndian.Uint32(ids) != desc.ID(kind) || binary.LittleEndian.Uint32(ids[4:]) != desc.ID("g.Base") {
			t.Errorf("%s has % x, want the IDs of %s and g.Base", name, ids, kind)
		}
	}
}

func TestSelfIsRefusedOutsideASingleFieldOfAFragment(t *testing.T) {
	for _, content := range []string{
		"events: {A: {fields: {Kind: {type: template, default: self}}}}",
		"structs: {A: {fields: {Kind: {type: template, default: self}}}}",
		"fragments: {A: {fields: {Kind: {type: template, max: 2, default: self}}}}",
	} {
		if _, errs := Load(files(content), Options{Package: "g"}); len(errs) != 1 || !strings.Contains(errs[0].Message, "default to self") {
			t.Errorf("%s: got %v", content, errs)
		}
	}
}

func TestARangeRefusesWhatIsWrittenOutsideIt(t *testing.T) {
	const ranged = "constants: {Top: 9}\nstructs: {S: {fields: {N: {type: int8, range: [-2, Top]}}}}\n" +
		"fragments: {A: {fields: {X: {type: float32, default: 0.5, range: [0.1, 0.7]}, L: {type: S, max: 2}}}}\n"
	with := func(values string) string {
		return ranged + "templates: {T: {fragments: [A], defaults: {A: " + values + "}}}"
	}
	field := func(keys string) string { return "fragments: {A: {fields: {X: {" + keys + "}}}}" }
	for content, want := range map[string]string{
		with("{X: 0.1, L: [{N: -2}, {N: 9}]}"):         "",
		with("{X: 0.7}"):                               "",
		with("{X: 0.71}"):                              ":4:51: 0.71 is out of range for X: use a number from 0.1 to 0.7",
		with("{X: .inf}"):                              "from 0.1 to 0.7",
		with("{X: fast}"):                              "fast",
		with("{L: [{N: 10}]}"):                         "from -2 to 9",
		field("type: int8, range: [1, 2], default: 3"): "from 1 to 2",
		field("type: int8, range: [1, 2]"):             "give it a default",
		field("type: int8, range: [2, 1]"):             "[least, greatest]",
		field("type: int8, range: 2"):                  "[least, greatest]",
		field("type: int8, range: [0, 200]"):           "-128 to 127",
		field("type: float64, range: [0, .inf]"):       "finite",
		field("type: vec2, range: [0, 1]"):             "single number",
		field("type: int8, count: 2, range: [0, 1]"):   "single number",
	} {
		_, errs := Load(files(content), Options{Package: "g"})
		if len(errs) != min(len(want), 1) || want != "" && !strings.Contains(errs.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, errs, want)
		}
	}
	ranges, none := mustLoad(t, "package: g\n"+field("type: int8, range: [0, 1]")), mustLoad(t, "package: g\n"+field("type: int8"))
	if ranges.Schema.Fingerprint != none.Schema.Fingerprint {
		t.Error("a range changes the fingerprint")
	}
}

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

package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

const flagModule = `module: lib
fragments:
  Flag: {fields: {Team: uint8, Code: uint32, Timer: uint16, At: vec2}}
  Orders: {fields: {Goal: uint8, Plan: uint8}}
events:
  Taken: {fields: {By: entity, From: entity}}
`

const flagMarks = `marks:
  fragments:
    Flag: {always: true, fields: {Team: , Code: {to: owner}, At: , At.Y: {to: owner}}}
    Orders: {to: owner}
  events:
    Taken: {subject: By, to: owner}
`

func loadOverLibrary(t *testing.T, lib, game string) (*desc.Schema, string) {
	t.Helper()
	imported := mustLoad(t, lib).Module
	m, errs := Load(files("imports: [example.com/lib]\n"+game), Options{Package: "game", Import: func(string) (*desc.Module, error) { return imported, nil }})
	if len(errs) > 0 {
		return nil, errs[0].Message
	}
	return m.Schema, ""
}

// audiences lists the numbers that are sent, with a ! after the owner's.
func audiences(s *desc.Schema) string {
	var out []string
	var walk func(c *desc.Coding, name, suffix string)
	walk = func(c *desc.Coding, name, suffix string) {
		if c.Width > 0 && c.Parts == nil {
			out = append(out, name+suffix)
		}
		for i, part := range c.Parts {
			walk(part, c.Type.Record.Fields[i].Name, suffix)
		}
	}
	for _, p := range s.Replication.Pieces {
		walk(p.Root, "", map[bool]string{true: "!"}[p.Private])
	}
	return strings.Join(out, " ")
}

func TestAGamesMarkWidensAModulesOnlyWhereAFieldSaysSo(t *testing.T) {
	const asModule = "Team X Code! Y! Goal! Plan! By! From!"
	for marks, want := range map[string]string{
		"": asModule,
		"fragments: {lib.Flag: , lib.Orders: {to: everyone}}, events: {lib.Taken: }":  asModule,
		"fragments: {lib.Flag: {to: owner}}":                                          "Team! Code! X! Y! Goal! Plan! By! From!",
		"fragments: {lib.Flag: {fields: {Code: {range: [0, 9]}, At: }}}":              "X Code! Y! Goal! Plan! By! From!",
		"fragments: {lib.Flag: {fields: {Code: {to: everyone}, Timer: {to: owner}}}}": "Code Timer! Goal! Plan! By! From!",
		"fragments: {lib.Orders: {fields: {Goal: {to: everyone}, Plan: }}}":           "Team X Code! Y! Goal Plan! By! From!",
		"fragments: {lib.Flag: {fields: {Timer: }}}":                                  "module lib does not send lib.Flag.Timer",
		"events: {lib.Taken: {subject: From}}":                                        "module lib says whose lib.Taken is",
		"events: {lib.Taken: {always: true}}":                                         "only an entity can be out of range",
		"extents: [lib.Flag.Team]":                                                    "an extent must name",
	} {
		s, got := loadOverLibrary(t, flagModule+flagMarks, fmt.Sprintf("replicate: {owner: lib.Flag.Team, %s}", marks))
		if s != nil {
			decoded, err := desc.DecodeSchema(s.Encoded)
			if err != nil || decoded.Fingerprint != s.Fingerprint || !decoded.Replication.Marks[0].Always {
				t.Fatalf("%s does not survive encoding: %v", marks, err)
			}
			got = audiences(decoded)
		}
		if got, _, _ = strings.Cut(got, ":"); got != want && (s != nil || !strings.HasPrefix(got, want)) {
			t.Errorf("%s gives %q, want %q", marks, got, want)
		}
	}
}

func TestAModulesMarksCountOnlyUnderAReplicateSection(t *testing.T) {
	plain, _ := loadOverLibrary(t, flagModule, "")
	marked, _ := loadOverLibrary(t, flagModule+flagMarks, "")
	if marked.Replication != nil || marked.Fingerprint != plain.Fingerprint {
		t.Error("marks change a world that does not ask for state sync")
	}
	for _, section := range []string{"replicate: {}", "replicate: {fragments: {lib.Orders: }}"} {
		if s, fault := loadOverLibrary(t, flagModule+flagMarks, section); s == nil || len(s.Replication.Marks) != 3 {
			t.Errorf("%s lacks the module's marks: %s", section, fault)
		}
	}
}

func TestCodersOfOtherMarksAreRefused(t *testing.T) {
	s, _ := loadOverLibrary(t, flagModule+flagMarks, "replicate: {}")
	_, err := desc.Link(s.Root, mustLoad(t, flagModule).Module)
	if err == nil || !strings.Contains(err.Error(), "run go generate") {
		t.Errorf("got %v", err)
	}
}

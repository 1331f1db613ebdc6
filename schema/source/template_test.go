package source

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// readTemplates reads a data file of templates against a linked schema.
func readTemplates(t *testing.T, s *desc.Schema, content string) ([]Draft, Errors) {
	t.Helper()
	var errs Errors
	var drafts []Draft
	scope := NewScope(&errs, "g", s.Modules...)
	for _, e := range mustParse(t, content).entries {
		name, _ := scope.Qualify(e.Key)
		fields, _ := e.Value.Fields(&errs, TemplateKeys()...)
		d := Draft{&desc.Template{Name: name}, fields}
		scope.Declare(name, desc.Decl{Class: desc.ClassTemplate, Template: d.Template})
		drafts = append(drafts, d)
	}
	scope.Templates(drafts...)
	return drafts, errs
}

func TestTemplatesInheritInAnyOrderAndLeaveTheSchemaAlone(t *testing.T) {
	s := testSchema(t)
	drafts, errs := readTemplates(t, s, `
Elite: {from: Veteran, on: Health, defaults: {Health: {Now: 0, Most: 9}}}
Veteran: {from: Unit, fragments: [Tag, Health], defaults: {Health: {Now: 5}}}`)
	got := [][]desc.Part{drafts[0].Template.Parts, drafts[1].Template.Parts, s.Templates[0].Parts}
	want := [][]desc.Part{
		{{Fragment: "g.Health"}, {Fragment: "g.Tag"}},
		{{Fragment: "g.Health", Value: []byte{5, 2}, Off: true}, {Fragment: "g.Tag"}},
		{{Fragment: "g.Health", Value: []byte{1, 2}, Off: true}},
	}
	if errs != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v (%v)", got, want, errs)
	}
}

func TestWithoutRemovesAnInheritedFragmentAndItsValues(t *testing.T) {
	s := testSchema(t)
	drafts, errs := readTemplates(t, s, `
Tagged: {from: Unit, fragments: Tag}
Ghost: {from: Tagged, without: Health}
Reborn: {from: Ghost, fragments: Health}`)
	got := [][]desc.Part{drafts[0].Template.Parts, drafts[1].Template.Parts, drafts[2].Template.Parts}
	want := [][]desc.Part{
		{{Fragment: "g.Health", Value: []byte{1, 2}, Off: true}, {Fragment: "g.Tag"}},
		{{Fragment: "g.Tag"}},
		{{Fragment: "g.Tag"}, {Fragment: "g.Health"}},
	}
	if errs != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v (%v)", got, want, errs)
	}
}

func TestABadTemplateGivesOneError(t *testing.T) {
	s := testSchema(t)
	for content, cause := range map[string]string{
		"A: {from: A}": "cycle",
		"A: {from: B, off: Health}\nB: {from: A}":               "cycle",
		"A: {from: Unti, off: Health}":                          "did you mean Unit",
		"A: {fragments: Helth}\nB: {from: A, off: Health}":      "did you mean Health",
		"A: {fragments: [Tag, tag]}":                            "twice",
		"A: {from: Unit, without: Tag}":                         "does not inherit Tag",
		"A: {from: Unti, without: Health}":                      "did you mean Unit",
		"A: {from: Unit, without: Health, fragments: Health}":   "twice in fragments and without",
		"A: {from: Unit, without: Health, on: Health}":          "A is without Health",
		"A: {fragments: Tag, off: Tag}":                         "toggle: true",
		"A: {from: Unit, off: Health, on: Health}":              "twice",
		"A: {fragments: Tag, defaults: {Health: {Now: 1}}}":     "add it to fragments",
		"A: {fragment: Health, defaults: {Health: {Now: 1}}}":   "did you mean fragments",
		"A: {fragments: Health, defaults: {Health: {Now: -1}}}": "0 to 255",
	} {
		if _, errs := readTemplates(t, s, content); len(errs) != 1 || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s: got %q, want %q", content, errs.Error(), cause)
		}
	}
}

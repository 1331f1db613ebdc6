package schema

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

const nearDeclarations = `
constants: {Reach: 2.5}
fragments:
  Boid: {fields: {At: vec2, Range: float32, Wide: float64, Turn: quat}}
  Star: {layout: packed, fields: {At: vec3}}
  Flat: {fields: {X: float32, Y: float32}}
  Mood: {fields: {V: int32}}
singletons: {Rules: {fields: {Sight: float32}}}
`

func TestNearReadsWhatItNames(t *testing.T) {
	model := mustLoad(t, nearDeclarations, `systems: {S: {near: {
  a: {at: Flat, to: Boid.at, within: Rules.Sight, most: 3, read: [Mood]}, B: {at: Star.At, within: Reach}, C: {at: Flat, within: Boid.Range}}}}`)
	decoded, err := desc.DecodeSchema(model.Schema.Encoded)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(string(decoded.Encoded), `{"version":2`) {
		t.Error("a reader that does not know near would accept the descriptor")
	}
	s, m := decoded.Systems[0], model.Module.Name+"."
	a, b, c := s.Near[0], s.Near[1], s.Near[2]
	got := []any{s.Read, s.Query.Read, a.Name, a.Most, a.Axes(), *a.Query, a.To, b.Within, b.Axes(), *c.WithinField}
	want := []any{
		[]string{m + "Rules"}, []string{m + "Flat", m + "Star", m + "Boid"}, "A", 3, 2, desc.Query{Read: []string{m + "Mood"}, With: []string{m + "Boid"}},
		desc.Member{Fragment: m + "Boid", Path: "At"}, float32(2.5), 3, desc.Member{Fragment: m + "Boid", Path: "Range"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestNearNamesItsFaults(t *testing.T) {
	for _, c := range []string{
		"{within: 2} => has no at", "{at: Boid.At} => has no within", "{at: Boid.Ta, within: 2} => Boid has no field Ta",
		"{at: Boid.Range, within: 2} => not a position", "{at: Boid.Turn, within: 2} => not a position", "{at: Rules.Sight, within: 2} => singleton",
		"{at: Boid.At, to: Star.At, within: 2} => has 2 axes", "{at: Boid.At, within: -1} => 0 or more", "{at: Boid.At, within: .inf} => finite",
		"{at: Boid.At, within: Boid.Wide} => float32 field", "{at: Boid.At, within: Raech} => did you mean Reach?", "{at: Boid.At, within: [1]} => expected a number",
		"{at: Boid.At, within: 2, most: 0} => from 1", "{at: Boid.At, within: 2, write: [Boid]} => unknown key",
		"{at: Boid.At, within: 2, without: [Boid]} => remove the fragment from without", "{at: Flat, within: 2} => from its optional",
	} {
		near, want, _ := strings.Cut(c, " => ")
		_, errs := Load(files(nearDeclarations, "systems: {S: {optional: [Flat], near: {N: "+near+"}}}"), Options{Package: "game"})
		if len(errs) != 1 || !strings.Contains(errs.Err().Error(), want) {
			t.Errorf("%s: got %v", c, errs.Err())
		}
	}
}

func TestNearKeepsSystemsApart(t *testing.T) {
	const near = "near: {N: {at: Flat, to: Boid.At, within: 1}}"
	for _, systems := range []string{
		"{A: {write: [Boid], kernel: Boid.Range++}, B: {write: [Mood], kernel: Mood.V++, " + near + "}}",
		"{A: {write: [Mood], kernel: Mood.V++, " + near + "}, B: {write: [Boid], kernel: Boid.Range++}}",
		"{A: {write: [Boid], kernel: Boid.Range++}, B: {write: [Mood], strict: true, parallel: true, " + near + "}}",
	} {
		if stages := mustLoad(t, nearDeclarations, "systems: "+systems).Schema.Stages(true); len(stages) != 2 {
			t.Errorf("%s is one stage", systems)
		}
	}
}

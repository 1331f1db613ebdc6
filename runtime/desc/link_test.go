package desc

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

// wideModule has n fragments of MaxColumns each, in a short encoding.
func wideModule(n int) *Module {
	m, inner := &Module{Name: "g"}, "bool"
	for i := range 10 {
		r := &Record{Name: fmt.Sprint("g.S", i), Fields: []*Field{{Name: "A", TypeName: inner}, {Name: "B", TypeName: inner}}}
		m.Structs, inner = append(m.Structs, r), r.Name
	}
	for i := range n {
		m.Fragments = append(m.Fragments, &Record{Name: fmt.Sprint("g.F", i), Fields: []*Field{{Name: "X", TypeName: inner}}})
	}
	return m
}

func TestLinkRefusesWhatAWorldCannotRelyOn(t *testing.T) {
	for cause, edit := range map[string]func(*Module){
		"name is taken":       func(m *Module) { m.Buffers[0].Name = "g.Unit" },
		"not of module g":     func(m *Module) { m.Buffers[0].Name = "h.Tiles" },
		"contains itself":     func(m *Module) { m.Structs[1].Fields[1].TypeName = "g.Leg" },
		"needs a field":       func(m *Module) { m.Structs[1].Fields = nil },
		"name has 1025 bytes": func(m *Module) { m.Structs[1].Fields[1].Name = strings.Repeat("x", 1025) },
		"int is not a type":   func(m *Module) { m.Structs[1].Fields[1].TypeName = "int" },
		"declared twice":      func(m *Module) { m.Structs[1].Fields[1].Name = "Side" },
		"either count or max": func(m *Module) { m.Structs[1].Fields[1].Count = math.MaxInt },
		"field Stops":         func(m *Module) { m.Fragments[0].Fields[4].Max = -1 },
		"move the bulk":       func(m *Module) { m.Fragments[0].Fields[4].Max = 5000 },
		"a relation is":       func(m *Module) { m.Fragments[0].Fields[0].Relation = RelationClear },
		"its default":         func(m *Module) { m.Structs[1].Fields[0].Default = []byte{3} },
		"its identity":        func(m *Module) { m.Events[0].Identity[0] = "Whom" },
		"its length":          func(m *Module) { m.Buffers[0].Length = MaxBufferSize + 1 },
		"capacity":            func(m *Module) { m.Templates[0].Capacity = -1 },
		"being a toggle":      func(m *Module) { m.Templates[0].Parts[0].Off = true },
		"the value of g.Unit": func(m *Module) { m.Templates[0].Parts[0].Value = []byte{0} },
		"not a fragment":      func(m *Module) { m.Systems[0].Query.Read = []string{"g.Died"} },
		"every":               func(m *Module) { m.Systems[0].Every = -1 },
		"which is missing":    func(m *Module) { m.Imports = []Import{{Name: "core"}} },
		"run go generate":     func(m *Module) { m.Requires = []Requirement{{Name: "g.Unit", Shape: 1}} },
		"65536 columns":       func(m *Module) { *m = *wideModule(MaxFragments) },
	} {
		m := game()
		edit(m)
		var fault *Error
		if _, err := Link(m); !errors.As(err, &fault) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestModulesJoinInOrderOfName(t *testing.T) {
	module := func(name string) *Module { return &Module{Name: name, Fragments: []*Record{{Name: name + ".F"}}} }
	s := mustLink(t, module("m"), module("z"), module("a"))
	for i, name := range []string{"a.F", "m.F", "z.F"} {
		if r := s.Fragment(name); r != s.Fragments[i] || r.Index != i {
			t.Errorf("%s has index %d, want %d", name, r.Index, i)
		}
	}
	if other := mustLink(t, module("m"), module("a"), module("z")); other.Fingerprint != s.Fingerprint {
		t.Error("the order of the imports changes the fingerprint")
	}
	if _, err := Link(module("m"), module("m")); err == nil {
		t.Error("two modules may share a name")
	}
	var many []*Module
	for i := range MaxModules {
		many = append(many, module(fmt.Sprint("m", i)))
	}
	mustLink(t, many[0], many[1:]...)
	if _, err := Link(module("z"), many...); err == nil {
		t.Error("there is no limit on modules")
	}
}

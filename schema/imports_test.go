package schema

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A library holds generated modules by import path.
type library struct {
	encoded map[string][]byte
	calls   map[string]int
}

func (l *library) load(importPath, content string) (*Model, error) {
	l.calls = map[string]int{}
	m, errs := Load(files(content), Options{Package: path.Base(importPath), Import: func(p string) (*desc.Module, error) {
		if l.calls[p]++; l.encoded[p] == nil {
			return nil, errors.New("no such package")
		}
		return desc.DecodeModule(l.encoded[p])
	}})
	return m, errs.Err()
}

// newLibrary generates pairs of an import path and a schema, in order.
func newLibrary(t *testing.T, pairs ...string) *library {
	t.Helper()
	l := &library{encoded: map[string][]byte{}}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		m, err := l.load(pairs[0], pairs[1])
		if err != nil {
			t.Fatal(err)
		}
		l.encoded[pairs[0]] = desc.EncodeModule(m.Module)
	}
	return l
}

func TestADiamondLinksEachModuleOnce(t *testing.T) {
	l := newLibrary(t,
		"x/base", `
imports: core
constants: {Slots: 3}
structs: {Item: {fields: {N: uint8}}, Unused: {fields: {N: uint8}}}
fragments: {Armor: {fields: {N: uint8}}, Spawned: {}}
singletons: {Timer: {fields: {On: bool}}}
input: {fields: {Go: bool}}
archetypes: {Unit: {fragments: [core.Transform, Armor], defaults: {Armor: {N: 4}}}, Spark: {fragments: Spawned}}`,
		"x/left", "imports: x/base", "x/right", "imports: [x/base, core]")
	m, err := l.load("game", `
imports: [x/right, x/left]
fragments: {Bag: {fields: {Items: {type: base.Item, count: base.Slots}}}}
archetypes: {Hero: {from: base.Unit, fragments: Bag}}
systems: {Steer: {read: input, spawn: base.Spark, when: base.Timer.On}}`)
	if err != nil {
		t.Fatal(err)
	}
	var required []string
	for _, r := range m.Module.Requires {
		required = append(required, r.Name)
	}
	got := []any{l.calls, m.Paths["base"], m.Paths["core"], m.Module.Imports, required, m.Module.Templates[0].Parts, m.Module.Fragments[0].Type.Size}
	want := []any{
		map[string]int{"x/base": 1, "x/left": 1, "x/right": 1}, "x/base", generatedPath + "core",
		[]desc.Import{{Name: "left", Path: "x/left"}, {Name: "right", Path: "x/right"}},
		[]string{"base.Item", "base.Armor", "base.Spawned", "base.Timer", "base.Input", "base.Unit", "core.Transform", "base.Slots"},
		[]desc.Part{{Fragment: "core.Transform"}, {Fragment: "base.Armor", Value: []byte{4}}, {Fragment: "game.Bag"}}, 3,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestABadImportGivesOneError(t *testing.T) {
	l := newLibrary(t,
		"x/game", "", "x/back", "imports: x/game", "x/lib", "", "y/lib", "", "x/core", "",
		"x/logic", "systems: {Think: {}}", "x/pad", "input: {fields: {Go: bool}}",
		"x/base", "fragments: {A: {}}", "x/stale", "imports: x/base\nqueries: {Q: {with: base.A}}", "x/base", "fragments: {A: {toggle: true}}",
		"x/steps", "constructor: New\nsystems: {A: {}, B: {after: A}}")
	l.encoded["x/loop"] = desc.EncodeModule(&desc.Module{Name: "loop", Imports: []desc.Import{{Name: "loop", Path: "x/loop"}}})
	for content, cause := range map[string]string{
		"imports: x/gone\nqueries: {Q: {read: gone.A}}": "a:1:10: cannot import x/gone: no such package",
		"imports: x/back":                            "a:1:10: import cycle: x/back imports x/game",
		"imports: x/loop":                            "a:1:10: import cycle (x/loop imports x/loop)",
		"imports: [x/lib, y/lib]":                    "a:1:18: two modules are named lib",
		"imports: [core, x/core]":                    "a:1:17: two modules are named core",
		"imports: x/logic":                           "a:1:10: module logic has systems written in Go but no constructor",
		"imports: x/stale":                           "base.A has changed since module stale was generated",
		"imports: x/pad\ninput: {fields: {A: bool}}": "a:2:1: module pad declares the input already",
		"imports: x/steps\nsystems: {C: {after: steps.B, before: steps.A}}": "a:2:11: system steps.A: the order has a cycle",
	} {
		if m, err := l.load("game", content); m == nil || err == nil || strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", content, err, cause)
		}
	}
}

func TestAnImporterIsStaleOnceAnEnumThatItUsesChanges(t *testing.T) {
	const base = "enums: {Item: [%s]}\nfragments: {Load: {fields: {Kind: Item}}, Bag: {fields: {N: {type: int8, count: Item}}}, Age: {fields: {N: uint8}}}"
	for importer, uses := range map[string]bool{
		"singletons: {Bank: {fields: {Stock: {type: int8, count: base.Item}}}}":         true,
		"singletons: {Bank: {fields: {Best: {type: base.Item, default: Gas}}}}":         true,
		"templates: {Cart: {fragments: base.Load, defaults: {base.Load: {Kind: Gas}}}}": true,
		"queries: {Bags: {read: base.Bag}}":                                             true,
		"systems: {S: {write: base.Age, kernel: Age.N = uint8(base.item_gas)}}":         true,
		"queries: {Aged: {read: base.Age}}":                                             false,
	} {
		for _, values := range []string{"Gas, Ore", "Wood, Ore, Gas"} {
			l := newLibrary(t, "x/base", fmt.Sprintf(base, "Ore, Gas"), "x/user", "imports: x/base\n"+importer, "x/base", fmt.Sprintf(base, values))
			_, err := l.load("game", "imports: x/user")
			if uses != (err != nil) || uses && !strings.Contains(err.Error(), "base.Item has changed since module user was generated") {
				t.Errorf("%s, then [%s]: got %v", importer, values, err)
			}
		}
	}
}

func TestAnImporterIsStaleOnceAFunctionThatItInlinesChanges(t *testing.T) {
	const base = "fragments: {Age: {fields: {N: uint8}}}\nconstants: {Most: %d}\n" +
		"functions: {Outer: 'func() uint8 { return Inner() }', Inner: 'func() uint8 { return Most + %d }', Other: 'func() uint8 { return 1 }'}"
	for importer, uses := range map[string]bool{
		"systems: {S: {write: base.Age, kernel: Age.N = base.outer()}}": true,
		"functions: {Own: 'func() uint8 { return base.Outer() }'}":      true,
		"systems: {S: {write: base.Age, kernel: Age.N = base.Other()}}": false,
	} {
		for _, changed := range []string{fmt.Sprintf(base, 2, 1), fmt.Sprintf(base, 1, 2)} {
			l := newLibrary(t, "x/base", fmt.Sprintf(base, 1, 1), "x/user", "imports: x/base\n"+importer, "x/base", changed)
			_, err := l.load("game", "imports: x/user")
			if uses != (err != nil) || uses && !strings.Contains(err.Error(), "has changed since module user was generated") {
				t.Errorf("%s: got %v", importer, err)
			}
		}
	}
}

func TestAnImporterIsStaleOnceAConstantThatItUsesChanges(t *testing.T) {
	const age = "\nfragments: {Age: {fields: {N: uint8}}}"
	for importer, uses := range map[string]bool{
		"singletons: {Bank: {fields: {Stock: {type: int8, count: base.Most}}}}":  true,
		"singletons: {Bank: {fields: {Open: {type: bool, default: base.Hard}}}}": true,
		"systems: {S: {write: base.Age, kernel: Age.N = base.most}}":             true,
		"queries: {Aged: {read: base.Age}}":                                      false,
	} {
		l := newLibrary(t, "x/base", "constants: {Most: 2, Hard: true}"+age, "x/user", "imports: x/base\n"+importer, "x/base", "constants: {Most: 3, Hard: false}"+age)
		_, err := l.load("game", "imports: x/user")
		if uses != (err != nil) || uses && !strings.Contains(err.Error(), "has changed since module user was generated") {
			t.Errorf("%s: got %v", importer, err)
		}
	}
}

func TestAnImporterIsStaleOnceAValueThatItCopiedChanges(t *testing.T) {
	const base = `
structs: {Plate: {fields: {Depth: {type: uint8, default: %d}, Age: uint8}}}
fragments: {Armor: {fields: {Front: Plate, N: uint8}}, Load: {fields: {N: uint8}}}
templates: {Cart: {fragments: Load, defaults: {Load: {N: %[1]d}}}}`
	for importer, stale := range map[string]string{
		"templates: {Wagon: {from: base.Cart}}":                                      "base.Cart",
		"templates: {Tank: {fragments: base.Armor, defaults: {base.Armor: {N: 1}}}}": "base.Armor",
		"singletons: {Spare: {fields: {Of: {type: base.Plate, default: {Age: 1}}}}}": "base.Plate",
		"queries: {Armored: {read: base.Armor}}":                                     "",
	} {
		l := newLibrary(t, "x/base", fmt.Sprintf(base, 1), "x/user", "imports: x/base\n"+importer, "x/base", fmt.Sprintf(base, 2))
		_, err := l.load("game", "imports: x/user")
		if (stale != "") != (err != nil) || err != nil && !strings.Contains(err.Error(), stale+" has changed since module user was generated") {
			t.Errorf("%s: got %v", importer, err)
		}
	}
}

func TestBuiltInModulesLoadAsTheirOwnPackages(t *testing.T) {
	for name, importPath := range builtinPaths {
		m := mustLoad(t, readFile(t, "modules/"+name+".yaml"))
		if m.Module.Name != name || m.Package != path.Base(importPath) {
			t.Errorf("%s is module %s in package %s", name, m.Module.Name, m.Package)
		}
		if got := mustLoad(t, "imports: "+name).Paths[name]; got != importPath {
			t.Errorf("%s is imported from %q", name, got)
		}
	}
}

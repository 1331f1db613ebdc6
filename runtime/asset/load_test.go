package asset_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

func testSchema(t testing.TB) *desc.Schema {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(`
package: g
imports: [core]
constants: {Plenty: 90}
structs:
  Offer: {fields: {What: template, Cost: {type: uint8, default: 7}, Label: {type: string, max: 8}}}
  Slab: {fields: {Bytes: {type: uint8, count: 65000}}}
fragments:
  Health: {toggle: true, fields: {Now: uint8, Most: {type: uint8, default: 10}}}
  Loot: {fields: {Drop: template}}
  Bulk: {fields: {Slab: Slab}}
assets:
  Shop: {type: Offer}
  Heights: {type: float32}
  Slabs: {type: Slab}
archetypes:
  Unit: {fragments: [Health], defaults: {Health: {Now: 1}}}
`)}}, schema.Options{})
	if errs != nil {
		t.Fatal(errs)
	}
	return model.Schema
}

// files names its arguments a.yaml, b.yaml and so on.
func files(contents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i, content := range contents {
		fsys[fmt.Sprintf("%c.yaml", 'a'+i)] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func mustLoad(t *testing.T, l asset.Loader, contents ...string) *ecs.World {
	t.Helper()
	assets, err := l.Load(files(contents...))
	if err != nil {
		t.Fatal(err)
	}
	return ecs.NewWorld(l.Schema, ecs.WithAssets(assets))
}

// spawned describes an entity made from the named template.
func spawned(w *ecs.World, name string) string {
	e, d := w.Spawn(ecs.TemplateNamed(name)), w.Dynamic()
	var parts []string
	for r := range d.Fragments(e) {
		wire, _ := d.AppendFragment(nil, e, r)
		parts = append(parts, fmt.Sprint(r.Type.Format(wire), d.On(e, r)))
	}
	return strings.Join(parts, " ")
}

const (
	elite = `templates:
  elite: {from: Veteran, fragments: Loot, off: Health, defaults: {Loot: {Drop: Chest}}}
assets:
  Shop:
    - {What: Chest, Label: été}
    - {What: Unit, Cost: Plenty}
`
	veteran = `templates:
  Veteran: {from: Unit, defaults: {Health: {Most: 20}}}
  Chest: {fragments: [Loot], defaults: {Loot: {Drop: Elite}}}
`
)

func TestNamesResolveAcrossFilesInAnyOrder(t *testing.T) {
	s := testSchema(t)
	w := mustLoad(t, asset.Loader{Schema: s}, elite, veteran)
	offer := func(i int) string {
		return s.TypeNamed("g.Offer").Format(w.Dynamic().AppendValue(nil, "g.Shop", i))
	}
	got := []string{spawned(w, "g.Elite"), spawned(w, "g.Chest"), spawned(w, "g.Unit"), offer(0), offer(1)}
	want := []string{
		fmt.Sprintf("{Now: 1, Most: 20}false {Drop: %#08x}true", desc.ID("g.Chest")),
		fmt.Sprintf("{Drop: %#08x}true", desc.ID("g.Elite")),
		"{Now: 1, Most: 10}true",
		fmt.Sprintf(`{What: %#08x, Cost: 7, Label: "été"}`, desc.ID("g.Chest")),
		fmt.Sprintf(`{What: %#08x, Cost: 90, Label: ""}`, desc.ID("g.Unit")),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if mustLoad(t, asset.Loader{Schema: s}, veteran, elite).Assets().Hash() != w.Assets().Hash() {
		t.Error("the order of the files changed the hash")
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	l := asset.Loader{Schema: testSchema(t)}
	want := mustLoad(t, l, elite, veteran).Assets().Hash()
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(elite)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, content := range []string{"\ufeff" + elite, strings.ReplaceAll(elite, "\n", "\r\n"), elite + "  Heights:\n---\n", string(wide)} {
		if mustLoad(t, l, content, veteran, "", "assets:\n").Assets().Hash() != want {
			t.Errorf("%q reads differently", content)
		}
	}
}

func TestAnAssetOutgrowsAList(t *testing.T) {
	const n = 70_000
	w := mustLoad(t, asset.Loader{Schema: testSchema(t)}, "assets: {Heights: ["+strings.Repeat("0, ", n-1)+"1.5]}")
	if d := w.Dynamic(); d.Len("g.Heights") != n || desc.Builtin("float32").Format(d.AppendValue(nil, "g.Heights", n-1)) != "1.5" {
		t.Errorf("%d values, want %d that end in 1.5", d.Len("g.Heights"), n)
	}
}

func TestPartsJoinByNumberWhicheverFileHoldsThem(t *testing.T) {
	l := asset.Loader{Schema: testSchema(t)}
	want := mustLoad(t, l, "assets: {Heights: [1, 2, 3, 4]}").Assets().Hash()
	parts := []string{"{part: 0, items: [1, 2]}", "{part: 9, items: [3]}", "{part: 10, items: [4]}", "{part: 5}"}
	for range parts {
		parts = append(parts[1:], parts[0])
		var contents []string
		for _, part := range parts {
			contents = append(contents, "assets: {Heights: "+part+"}")
		}
		if mustLoad(t, l, contents...).Assets().Hash() != want {
			t.Errorf("%q give another list", parts)
		}
	}
}

func repeated(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// collision returns two names with one ID.
func collision() (string, string) {
	seen := map[uint32]string{}
	for i := 0; ; i++ {
		name := fmt.Sprint("T", i)
		id := desc.ID("g." + name)
		if seen[id] != "" {
			return seen[id], name
		}
		seen[id] = name
	}
}

func TestEachFaultGivesOneErrorWithItsPlaceAndRemedy(t *testing.T) {
	s := testSchema(t)
	first, second := collision()
	for _, c := range []struct{ a, b, place, cause string }{
		{"template: {A: {}}", "", "a.yaml:1:1", "did you mean templates?"},
		{"[A]", "templates: {B: {from: A}}", "a.yaml:1:1", "expected a map"},
		{"templates:\n\tA: {}", "templates: {B: {from: A}}", "a.yaml:2:1", "tab"},
		{"templates: {A: {}}", "templates: {a: {}}", "b.yaml:1:13", "first at a.yaml:1:13"},
		{"templates: {Unit: {from: Unit}}", "", "a.yaml:1:13", "choose another name"},
		{"templates: {Health: {fragments: Health}}", "", "a.yaml:1:13", "the fragment Health"},
		{"templates: {none: {}}", "", "a.yaml:1:13", "no template"},
		{"templates: {mod.A: {}}", "", "a.yaml:1:13", "no module mod"},
		{"templates: {" + first + ": {}}", "templates: {" + second + ": {}}", "b.yaml:1:13", "same ID"},
		{"templates: {A: {from: B}, C: {from: A}}", "templates: {B: {from: A}}", "b.yaml:1:23", "cycle"},
		{"templates: {A: {from: Veterna, off: Health}}", "templates: {Veteran: {}}", "a.yaml:1:23", "did you mean Veteran?"},
		{"templates: {A: {from: 3x}}", "", "a.yaml:1:23", "not a name"},
		{"templates: {A: {capacity: 3}}", "", "a.yaml:1:17", "unknown key"},
		{"templates: {A: {was: B}}", "templates: {B: {}}", "a.yaml:1:22", "still declared"},
		{"templates: {A: {was: C}}", "templates: {B: {was: C}}", "b.yaml:1:22", "already an old name"},
		{"assets: {Shop: [{What: Chets}]}", "templates: {Chest: {}}", "a.yaml:1:24", "did you mean Chest?"},
		{"assets: {Shop: [{Cost: 256}]}", "", "a.yaml:1:24", "0 to 255"},
		{"assets: {Shops: []}", "", "a.yaml:1:10", "did you mean Shop?"},
		{"assets: {Shop: {Cost: 1}}", "", "a.yaml:1:16", "expected a list"},
		{"assets: {Heights: [1,5, 2]}", "", "a.yaml:1:20", "decimal comma"},
		{"assets: {Heights: [1]}", "assets: {heights: [2]}", "b.yaml:1:10", "given twice"},
		{"assets: {Heights: {part: 1, items: [1]}}", "assets: {Heights: [2]}", "a.yaml:1:10", "whole at b.yaml:1:10"},
		{"assets: {Heights: {part: 1, items: [1]}}", "assets: {Heights: {part: 1, items: [1]}}", "b.yaml:1:10", "part 1 of Heights is given twice"},
		{"assets: {Heights: {items: [1]}}", "", "a.yaml:1:10", "have no part"},
		{"assets: {Heights: {part: 1, item: [1]}}", "", "a.yaml:1:29", "did you mean items?"},
		{"assets: {Heights: {part: -1, items: [1]}}", "", "a.yaml:1:26", "out of range"},
		{"assets: {Slabs: [" + strings.Repeat("{}, ", 5000) + "]}", "", "a.yaml:1:17", "256 MiB"},
		{"templates:\n" + repeated(5000, "  T%d: {fragments: Bulk}\n"), "", "a.yaml:4131:3", "256 MiB"},
		{strings.Repeat("#", source.MaxFileSize+9), "", "a.yaml:1:1", "split it"},
	} {
		assets, err := asset.Load(s, files(c.a, c.b))
		var errs source.Errors
		if !errors.As(err, &errs) || assets != nil || len(errs) != 1 || errs[0].Pos.String() != c.place || !strings.Contains(errs[0].Message, c.cause) {
			t.Errorf("%.60q: got %v, want %q at %s", c.a, err, c.cause, c.place)
		}
	}
}

func TestAllFaultsComeAtOnce(t *testing.T) {
	_, err := asset.Load(testSchema(t), files("assets: {Heights: [x, .nan]}\ntemplates: {A: {from: Z}}", "templates: {A: {fragments: Z}}"))
	var errs source.Errors
	errors.As(err, &errs)
	var places []string
	for _, e := range errs {
		places = append(places, e.Pos.String())
	}
	if want := []string{"a.yaml:1:20", "a.yaml:1:23", "a.yaml:2:23", "b.yaml:1:13", "b.yaml:1:28"}; !slices.Equal(places, want) {
		t.Errorf("got %v, want faults at %v", err, want)
	}
}

func TestASectionMakesTemplatesThatOthersInheritAndName(t *testing.T) {
	s := testSchema(t)
	monsters := asset.Section{Key: "monsters", Declare: func(r *asset.Reader, n *source.Node) {
		entries, _ := n.Entries(r.Errors)
		for _, e := range entries {
			fields, _ := e.Value.Fields(r.Errors, append(source.TemplateKeys(), "drops")...)
			r.AddTemplate(e.Key, fields, func(t *desc.Template) {
				if wire, ok := r.Scope.Value(fields["drops"].Value, desc.Builtin("template"), nil); ok {
					t.Parts = append(t.Parts, desc.Part{Fragment: "g.Loot", Value: wire})
				}
			})
		}
	}}
	var parts []int
	level := asset.Section{Key: "level", Read: func(r *asset.Reader, n *source.Node) {
		for _, item := range n.Items() {
			if _, d, ok := r.Scope.Resolve(item, desc.ClassTemplate); ok {
				parts = append(parts, len(d.Template.Parts))
			}
		}
	}}
	l := asset.Loader{Schema: s, Sections: []asset.Section{level, monsters}}
	w := mustLoad(t, l, "level: [Boss, Unit]\ntemplates: {Boss: {from: Orc, off: Health}}", "monsters: {Orc: {from: Unit, drops: Boss}}")
	want := fmt.Sprintf("{Now: 1, Most: 10}false {Drop: %#08x}true", desc.ID("g.Boss"))
	if got := spawned(w, "g.Boss"); got != want || !slices.Equal(parts, []int{2, 1}) {
		t.Errorf("got %s and a level of %v parts, want %s and [2 1]", got, parts, want)
	}
	if _, err := l.Load(files("level: [Bos]")); err == nil {
		t.Error("a section's fault did not fail the load")
	}
}

func FuzzLoad(f *testing.F) {
	s := testSchema(f)
	f.Add(elite, veteran)
	f.Add("templates: {A: &a {from: B, fragments: [core.Parent]}, B: *a}", "assets: {Heights: [1.5, Plenty, .inf]}")
	f.Fuzz(func(t *testing.T, a, b string) {
		assets, err := asset.Load(s, files(a, b))
		if err != nil {
			if !errors.As(err, new(source.Errors)) {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		w := ecs.NewWorld(s, ecs.WithAssets(assets))
		for _, name := range assets.TemplateNames() {
			if !w.Alive(w.Spawn(ecs.TemplateNamed(name))) {
				t.Fatalf("%s does not spawn", name)
			}
		}
		if err := w.Dynamic().Verify(); err != nil {
			t.Fatal(err)
		}
	})
}

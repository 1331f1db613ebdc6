package schema

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// files names the contents a, b and so on.
func files(contents ...string) []source.File {
	var out []source.File
	for i, content := range contents {
		out = append(out, source.File{Name: string(rune('a' + i)), Data: []byte(content)})
	}
	return out
}

func mustLoad(t *testing.T, contents ...string) *Model {
	t.Helper()
	m, errs := Load(files(contents...), Options{Package: "game"})
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return m
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func arena(names ...string) []string {
	for i := range names {
		names[i] = "arena." + names[i]
	}
	return names
}

func TestEveryKeyReachesTheModule(t *testing.T) {
	m := mustLoad(t, readFile(t, "testdata/game.yaml"))
	type fields = []*desc.Field
	health := arena("Health")
	want := &desc.Module{
		Name: "arena", Constructor: "NewSystems", Phases: []string{"Orders", "Update"},
		Imports:  []desc.Import{{Name: "core", Path: generatedPath + "core"}, {Name: "sync", Path: generatedPath + "syncdata"}},
		Requires: []desc.Requirement{{Name: "core.Transform", Shape: m.Schema.Fragment("core.Transform").Shape(), Defaults: m.Schema.Fragment("core.Transform").DefaultsShape()}},
		Constants: []*desc.Constant{
			{Name: "arena.MaxStops", Value: "8"}, {Name: "arena.Half", Value: "2.0"}, {Name: "arena.Debug", Value: "false"},
			{Name: "arena.Gravity", TypeName: "float32", Value: "9.8"},
		},
		Enums: []*desc.Enum{
			{Name: "arena.Team", Values: []desc.EnumValue{{Name: "Neutral"}, {Name: "Blue", Was: []string{"Navy"}}}},
			{Name: "arena.Mode", Was: arena("Kind"), Values: []desc.EnumValue{{Name: "A"}, {Name: "B"}}},
		},
		Flags: []*desc.Enum{{Name: "arena.Buttons", Values: []desc.EnumValue{{Name: "Jump"}, {Name: "Fire"}}}},
		Structs: []*desc.Record{
			{Name: "arena.Leg", Fields: fields{{Name: "To", TypeName: "arena.Waypoint"}}},
			{Name: "arena.Waypoint", Fields: fields{{Name: "Wait", TypeName: "uint8", Default: []byte{3}}, {Name: "Side", TypeName: "arena.Team"}}},
		},
		Fragments: []*desc.Record{
			{Name: "arena.Health", Was: []string{"arena.Life", "old.Health"}, Fields: fields{
				{Name: "Current", Was: []string{"HP"}, TypeName: "int16", Default: []byte{100, 0}}, {Name: "Most", TypeName: "int16"},
			}},
			{Name: "arena.Route", Packed: true, Fields: fields{
				{Name: "Legs", TypeName: "arena.Leg", Max: 8, Default: []byte{1, 0, 3, 1}}, {Name: "Ammo", TypeName: "uint16", Count: 2},
				{Name: "Label", TypeName: "string", Max: 24, Default: []byte("\x02\x00hi")},
			}},
			{Name: "arena.Target", Fields: fields{{Name: "Who", TypeName: "entity", Relation: desc.RelationClear, Cycles: true}}},
			{Name: "arena.Frozen"}, {Name: "arena.Stunned", Toggle: true},
		},
		Singletons: []*desc.Record{{Name: "arena.Score", Fields: fields{
			{Name: "Red", TypeName: "int32"}, {Name: "Next", TypeName: "template", Default: binary.LittleEndian.AppendUint32(nil, desc.ID("arena.Veteran"))},
		}}},
		Events:    []*desc.Record{{Name: "arena.Died", Identity: []string{"Who"}, Fields: fields{{Name: "Who", TypeName: "entity"}}}},
		Input:     &desc.Record{Name: "arena.Input", Fields: fields{{Name: "Held", TypeName: "arena.Buttons"}}},
		Commands:  []*desc.Record{{Name: "arena.Build", Fields: fields{{Name: "At", TypeName: "vec2"}}}},
		Buffers:   []*desc.Buffer{{Name: "arena.Tiles", TypeName: "uint8", Length: 1024}},
		Assets:    []*desc.Buffer{{Name: "arena.Stops", TypeName: "arena.Waypoint"}},
		Resources: []*desc.Resource{{Name: "arena.Paths", GoType: "example.com/nav.Cache"}},
		Templates: []*desc.Template{
			{Name: "arena.Soldier", Was: arena("Trooper"), Archetype: true, Capacity: 64, Parts: []desc.Part{
				{Fragment: "core.Transform"}, {Fragment: "arena.Health", Value: []byte{50, 0, 0, 0}}, {Fragment: "arena.Stunned", Off: true},
			}},
			{Name: "arena.Veteran", Parts: []desc.Part{
				{Fragment: "core.Transform"}, {Fragment: "arena.Health", Value: []byte{50, 0, 80, 0}}, {Fragment: "arena.Stunned"},
			}},
		},
		Queries: []*desc.Query{{Name: "arena.Awake", Read: health, Without: arena("Frozen")}},
		Systems: []*desc.System{
			{Name: "arena.Heal", Query: &desc.Query{Write: health}, Read: arena("Score"), After: arena("Build"), Every: 10, Kernel: "Health.Current += 1\n"},
			{
				Name: "arena.Build", Was: arena("Make"), When: "Score.Red < 10",
				Query: &desc.Query{
					Write: health, Read: arena("Route"), With: arena("Stunned"), Without: arena("Frozen"),
					Optional: arena("Target"), Changed: health, Added: arena("Route"),
				},
				Queries: []*desc.Query{{Name: "Others", Read: health, Without: arena("Frozen")}, {Name: "Hurt", Changed: health}},
				Read:    arena("Tiles", "Stops", "Died", "Build", "Input"), Write: arena("Score", "Paths"),
				LookupRead: arena("Route"), LookupWrite: health, Removed: health, Emit: arena("Died"),
				Spawn: arena("Soldier"), SpawnAny: true, Despawn: true, Add: arena("Frozen"), Remove: arena("Target"),
			},
			{Name: "arena.Plan", Query: &desc.Query{Write: arena("Route")}, LookupRead: health, Phase: "Orders", Before: arena("Heal"), Parallel: true},
		},
	}
	got, err := desc.DecodeModule(desc.EncodeModule(m.Module))
	if diff := cmp.Diff(want, got); err != nil || diff != "" || m.Package != "game" {
		t.Errorf("package %s, error %v, difference:\n%s", m.Package, err, diff)
	}
}

func TestPartsKnowTheirPlaceAndComment(t *testing.T) {
	m := mustLoad(t, readFile(t, "testdata/game.yaml"))
	health, heal, build := m.Module.Fragments[0], m.Module.Systems[0], m.Module.Systems[1]
	var got []string
	for _, node := range []any{m.Module, health, health.Fields[0], &m.Module.Enums[0].Values[1], build.Query, build.Queries[0], m.Schema.Fragment("core.Transform")} {
		got = append(got, fmt.Sprint(m.Pos(node), " ", m.Doc(node)))
	}
	got = append(got, m.KernelPos(heal, 1, 16).String(), m.WhenPos(build, 1, 7).String(), m.WhenPos(heal, 1, 1).String())
	want := []string{
		"a:2:1 Package game uses every key.", "a:24:3 Health is in points.", "a:27:7 Never negative.", "a:15:14 Blue attacks.",
		"a:73:3 ", "a:84:7 Others are awake.", "a:2:1 ", "a:71:22", "a:92:17", "a:66:3",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSpellingsOfOneSchemaEncodeAlike(t *testing.T) {
	want := mustLoad(t, "imports: [core, sync]\nfragments: {MaxHp: {fields: {X: uint8}}}\nsystems: {S: {write: [MaxHp]}}")
	for _, contents := range [][]string{
		{"imports: [sync, core, core]\ninput:\ncommands: {}\nenums: []\nfragments: {max_hp: {layout: columns, toggle: false, fields: {x: {type: byte, default: 0}}}}\n" +
			"systems: {s: {write: game.maxHp, read: [], phase: update, every: 1, kernel: }} # A comment."},
		{"imports: " + generatedPath + "core\nsystems: {S: {write: [MaxHp]}}", "", "imports: sync\npackage: game\nfragments: {MaxHp: {fields: {X: uint8}}}"},
	} {
		if got := desc.EncodeModule(mustLoad(t, contents...).Module); !bytes.Equal(got, desc.EncodeModule(want.Module)) {
			t.Errorf("%q gives %s", contents, got)
		}
	}
}

func TestFilesOfAModuleMustAgree(t *testing.T) {
	for content, cause := range map[string]string{
		"package: %s": "must agree", "phases: [%s]": "merge them", "fragments: {A: {}} # %s": "taken by the fragment A at a:1:13",
		"input: {fields: {%s: bool}}": "Input is taken",
	} {
		_, errs := Load(files(fmt.Sprintf(content, "x"), fmt.Sprintf(content, "y")), Options{Package: "game"})
		if len(errs) != 1 || errs[0].Pos.File != "b" || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s: got %q, want %q", content, errs.Error(), cause)
		}
	}
}

func TestAFolderThatCannotNameAPackageGetsARemedy(t *testing.T) {
	for _, folder := range []string{"my-game", "2048", "go", "_", ""} {
		if m, errs := Load(files(""), Options{Package: folder}); m == nil || !strings.Contains(errs.Error(), "package: game") {
			t.Errorf("%q: %v", folder, errs)
		}
	}
}

func bigSchema(n int, typeName string) string {
	var fragments, archetypes, systems strings.Builder
	for i := range n {
		fmt.Fprintf(&fragments, "  # Comment.\n  F%d: {fields: {X: vec3, Y: {type: %s, default: 1}}}\n", i, typeName)
		fmt.Fprintf(&archetypes, "  A%d: {fragments: [F%[1]d], defaults: {F%[1]d: {Y: 2}}}\n", i)
		fmt.Fprintf(&systems, "  S%d: {write: [F%[1]d], kernel: F%[1]d.Y += 1}\n", i)
	}
	return "fragments:\n" + fragments.String() + "archetypes:\n" + archetypes.String() + "systems:\n" + systems.String()
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestTenTimesTheSchemaAllocatesAboutTenTimesAsMuch(t *testing.T) {
	for _, typeName := range []string{"int32", "Missing"} {
		cost := func(n int) uint64 {
			input := files(bigSchema(n, typeName))
			return allocated(func() { _, _ = Load(input, Options{Package: "game"}) })
		}
		if small, large := cost(200), cost(2000); large > 14*small {
			t.Errorf("with %s: %d bytes, then %d", typeName, small, large)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{300, 3000} {
		input := files(bigSchema(n, "int32"))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, errs := Load(input, Options{Package: "game"}); len(errs) > 0 {
					b.Fatal(errs)
				}
			}
		})
	}
}

func FuzzLoad(f *testing.F) {
	for _, content := range slices.Concat(corpus(f), faulty) {
		f.Add(strings.ReplaceAll(strings.Split(content, " => ")[0], "^", ""))
	}
	f.Fuzz(func(t *testing.T, content string) {
		m, errs := Load(files(content), Options{Package: "game"})
		if m == nil {
			if len(errs) == 0 {
				t.Fatal("there is neither a model nor an error")
			}
			return
		}
		if s, err := desc.DecodeSchema(m.Schema.Encoded); err != nil || s.Fingerprint != m.Schema.Fingerprint {
			t.Fatalf("the model does not survive encoding: %v", err)
		}
	})
}

package kernel_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// record declares fields written as "Name type", "Name type count" or "Name type -max".
func record(name string, fields ...string) *desc.Record {
	r := &desc.Record{Name: name}
	for _, field := range fields {
		words := append(strings.Fields(field), "0")
		n, _ := strconv.Atoi(words[2])
		r.Fields = append(r.Fields, &desc.Field{Name: words[0], TypeName: words[1], Count: max(n, 0), Max: max(-n, 0)})
	}
	return r
}

func enum(name string, values ...string) *desc.Enum {
	e := &desc.Enum{Name: name}
	for _, v := range values {
		e.Values = append(e.Values, desc.EnumValue{Name: v})
	}
	return e
}

// everyType has two fields of each scalar type: Int8A, Int8B and so on.
func everyType(name string) *desc.Record {
	var fields []string
	for _, t := range scalarTypes {
		stem := strings.ToUpper(desc.Local(t)[:1]) + desc.Local(t)[1:]
		fields = append(fields, stem+"A "+t, stem+"B "+t)
	}
	return record(name, append(fields, "Flat vec2", "Solid vec3", "Turn quat", "Cell ivec2", "Cube ivec3")...)
}

var scalarTypes = []string{
	"float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"bool", "entity", "template", "game.Team", "game.Buttons", "core.Mode",
}

var (
	schema   = makeSchema()
	system   = schema.Root.Systems[0]
	bindings = spec("", "").Bindings
)

func binding(name string) kernel.Binding {
	return bindings[slices.IndexFunc(bindings, func(b kernel.Binding) bool { return b.Record.Name == name })]
}

// makeSystem declares all that the fixture's kernels may reach.
func makeSystem() *desc.System {
	return &desc.System{
		Name: "game.Think", Kernel: "return",
		Query: &desc.Query{
			Write: []string{"game.Out", "game.Body", "game.Position", "game.Gear", "game.Route", "game.Target", "game.Notes", "game.Shield", "core.Transform", "core.Body"},
			Read:  []string{"game.In", "game.Velocity"},
		},
		Near: []*desc.Near{
			{
				Name: "Mates", Query: &desc.Query{Read: []string{"game.In"}}, Within: 1,
				At: desc.Member{Fragment: "game.In", Path: "Flat"}, To: desc.Member{Fragment: "game.In", Path: "Flat"},
			},
			{
				Name: "Few", Query: &desc.Query{Read: []string{"game.Post", "game.Card"}}, Within: 1, Most: 3,
				At: desc.Member{Fragment: "game.In", Path: "Solid"}, To: desc.Member{Fragment: "game.Post", Path: "At"},
			},
		},
		Read:       []string{"game.Kinds", "game.Chart", "game.Rules", "core.Match"},
		Write:      []string{"game.Tally", "game.Heat", "game.Grid", "game.Racks"},
		LookupRead: []string{"game.In", "game.Post", "game.Card", "game.Marked"}, LookupWrite: []string{"game.Cloak"},
		Emit: []string{"game.Died", "game.Hit"}, Spawn: []string{"game.Grunt"}, SpawnAny: true, Despawn: true,
		Add: []string{"game.Velocity", "game.Marked"}, Remove: []string{"game.Marked"},
	}
}

func makeSchema(functions ...*desc.Function) *desc.Schema {
	card := record("game.Card", "Level int8", "Far float64", "Heat float32 3", "Lit bool", "Who entity", "Cell ivec2", "Trail game.Stop -2")
	shield, cloak, tally := record("game.Shield", "Power float32"), record("game.Cloak"), everyType("game.Tally")
	card.Packed, shield.Toggle, cloak.Toggle = true, true, true
	tally.Fields = append(tally.Fields, record("", "Counts int32 3", "Sums float32 2").Fields...)
	route := record("game.Route", "Speed float32", "Ammo uint16 4", "At vec3", "Label string -8")
	route.Packed = true
	target := record("game.Target", "Who entity", "Range float32")
	target.Fields[0].Relation = desc.RelationClear
	game := &desc.Module{
		Name: "game", Imports: []desc.Import{{Name: "core"}},
		Constants: []*desc.Constant{
			{Name: "game.MaxUnits", Value: "64"}, {Name: "game.Drag", Value: "-0.25"}, {Name: "game.Hard", Value: "true"},
			{Name: "game.Gravity", TypeName: "float32", Value: "9.8"}, {Name: "game.Slot", TypeName: "uint8", Value: "2"},
		},
		Enums: []*desc.Enum{enum("game.Team", "Neutral", "Red", "Blue")},
		Flags: []*desc.Enum{enum("game.Buttons", "Jump", "Fire", "Duck")},
		Structs: []*desc.Record{
			record("game.Stop", "Wait uint8", "Far float64", "At vec2"),
			record("game.GruntParts", "Body game.Body", "Position game.Position"),
			record("game.Board", "Lit bool", "Text string -3", "Size int8", "Marks float64 -1", "Who entity"),
		},
		Fragments: []*desc.Record{
			everyType("game.Out"), everyType("game.In"), route, target,
			record("game.Body", "Location vec3", "Motion vec3", "Life float32"),
			record("game.Position", "X float64", "Y float64"), record("game.Velocity", "X float64", "Y float64"),
			record("game.Gear", "Ammo uint16 3", "Lit bool 2", "Heat float32 5", "Stops game.Stop 2", "Home game.Stop", "Turn quat", "MaxHp int32"),
			record("game.Notes", "Items int32 -4", "Many uint8 300", "Signs game.Board 2", "Long int16 -20"),
			record("game.Post", "At vec3", "Counts uint64 2", "Signs game.Board -2", "Home game.Stop"), card, shield, cloak,
			record("game.Hidden", "X float32"), record("game.Frozen"), record("game.Marked"),
		},
		Singletons: []*desc.Record{
			everyType("game.Rules"), tally, record("game.Score", "Red int32", "Blue int32"),
			record("game.Chart", "Worth int32 20", "Stops game.Stop -3", "Name string -4"),
		},
		Events: []*desc.Record{record("game.Died", "Who entity"), record("game.Hit", "Level int8", "At vec3", "Stop game.Stop")},
		Buffers: []*desc.Buffer{
			{Name: "game.Heat", TypeName: "float32", Length: 7}, {Name: "game.Grid", TypeName: "game.In", Length: 7}, {Name: "game.Racks", TypeName: "game.Gear", Length: 7},
		},
		Assets: []*desc.Buffer{{Name: "game.Kinds", TypeName: "game.Post"}},
		Templates: []*desc.Template{
			{Name: "game.Soldier"}, {Name: "game.Grunt", Archetype: true, Parts: []desc.Part{{Fragment: "game.Body"}, {Fragment: "game.Position"}}},
		},
		Functions: functions, Systems: []*desc.System{makeSystem()},
	}
	core := &desc.Module{
		Name:       "core",
		Constants:  []*desc.Constant{{Name: "core.Limit", Value: "7"}},
		Functions:  []*desc.Function{{Name: "core.Half", Source: "func(x float32) float32 { return x / 2 }"}},
		Enums:      []*desc.Enum{enum("core.Mode", "Walk", "Swim")},
		Fragments:  []*desc.Record{record("core.Transform", "Location vec3"), record("core.Body", "Mass float32")},
		Singletons: []*desc.Record{record("core.Match", "Mode core.Mode", "Wind vec3")},
	}
	s, err := desc.Link(game, core)
	if err != nil {
		panic(err)
	}
	return s
}

func spec(name, source string) kernel.Spec { return specIn(schema, name, source) }

// specIn binds what the system declares, after the handles and two toggles.
func specIn(schema *desc.Schema, name, source string) kernel.Spec {
	y := schema.Root.Systems[0]
	s := kernel.Spec{
		Name: name, Source: source, Schema: schema, Module: "game", Paths: map[string]string{"core": "example.com/game/core"},
		System: y, Addresses: offToggle + 1,
	}
	writes := slices.Concat(y.Query.Write, y.Write)
	for _, name := range slices.Concat(y.Query.Write, y.Query.Read, []string{"game.Tally", "game.Chart", "game.Rules", "core.Match"}) {
		d := schema.Lookup(name)
		s.Bindings = append(s.Bindings, kernel.Binding{Record: d.Record, Singleton: d.Class == desc.ClassSingleton, Write: slices.Contains(writes, name), Column: s.Addresses})
		s.Addresses += max(d.Record.Width(), 1)
	}
	return s
}

func compile(t testing.TB, s kernel.Spec) *kernel.Kernel {
	t.Helper()
	k, errs := kernel.Compile(s)
	if errs != nil {
		t.Fatalf("%s\n%v", s.Source, errs)
	}
	return k
}

func emit(t testing.TB, sources ...string) map[string][]byte {
	t.Helper()
	var specs []kernel.Spec
	for i, source := range sources {
		specs = append(specs, spec(fmt.Sprint("k", i), source))
	}
	return emitSpecs(t, specs)
}

func emitSpecs(t testing.TB, specs []kernel.Spec) map[string][]byte {
	t.Helper()
	var kernels []*kernel.Kernel
	for _, s := range specs {
		kernels = append(kernels, compile(t, s))
	}
	files, err := kernel.Emit("game", header, kernels)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const header = "Code generated by ecsgen. DO NOT EDIT."

const move = `Position.X += Velocity.X
Position.Y += Velocity.Y
`

const fly = `Body.Motion.Z -= 9.8 * dt
speed := length(Body.Motion)
if speed > 50 {
  Body.Motion *= 50 / speed
}
Body.Location += Body.Motion * dt
Body.Life -= dt
`

func conditionSpec(name, source string) kernel.Spec {
	s := spec(name, source)
	s.Bindings, s.System = nil, nil
	for _, r := range schema.Singletons {
		s.Bindings = append(s.Bindings, kernel.Binding{Record: r, Singleton: true})
	}
	return s
}

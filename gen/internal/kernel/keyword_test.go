package kernel_test

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// compiled returns the code for a kernel or condition that may use all the module's fragments and singletons.
func compiled(t *testing.T, m *desc.Module, source string, condition bool) (string, []kernel.Error) {
	t.Helper()
	linked, err := desc.Link(m)
	if err != nil {
		t.Fatal(err)
	}
	s := kernel.Spec{Name: "k", Source: source, Schema: linked, Module: m.Name}
	for _, r := range m.Singletons {
		s.Bindings = append(s.Bindings, kernel.Binding{Record: r, Singleton: true})
	}
	if condition {
		code, errs := kernel.Condition(s)
		return fmt.Sprintf("%#v", code), errs
	}
	column := 1
	for _, r := range m.Fragments {
		s.Bindings = append(s.Bindings, kernel.Binding{Record: r, Write: true, Column: column})
		column += len(r.Columns)
	}
	k, errs := kernel.Compile(s)
	if errs != nil {
		return "", errs
	}
	files, err := kernel.Emit("game", header, []*kernel.Kernel{k})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s", files), nil
}

func TestANameMayBeSpeltAsAGoKeyword(t *testing.T) {
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		word := tok.String()
		name := strings.ToUpper(word[:1]) + word[1:]
		unit := func() []*desc.Record { return []*desc.Record{record("game.Unit", name+" float32", "At vec2")} }
		named := func() []*desc.Record { return []*desc.Record{record("game."+name, name+" float32")} }
		constant := []*desc.Constant{{Name: "game." + name, Value: "2"}}
		for _, c := range []struct {
			module    desc.Module
			source    string
			condition bool
		}{
			{desc.Module{Fragments: unit()}, "x := Unit.@ // why\nif x > Unit.@ {\n Unit.@++\n} else {\n Unit = Unit{@: x}\n}\nx = Unit.@\nUnit.@ -= x", false},
			{desc.Module{Fragments: named()}, "@.@ = 1\nvar old = @\nif @ == old { @ = old }", false},
			{desc.Module{Fragments: unit(), Constants: constant}, "Unit.At = vec2{@, -@}\nUnit.At.X = @\nUnit.At.Y = min(@, dt) * @", false},
			{desc.Module{Fragments: unit(), Structs: []*desc.Record{record("game."+name, "X float32")}}, "var v @\nv = @{X: dt}\nUnit.At.X = v.X", false},
			{desc.Module{Fragments: unit(), Constants: constant}, "for range (@) { Unit.@++ }\nfor range @ {\nswitch @ {\ndefault:\nUnit.@--\ncase @, -@:\n}\n}", false},
			{desc.Module{Singletons: named()}, "@.@ > 1 && 2 > @.@", true},
			{desc.Module{Constants: []*desc.Constant{{Name: "game." + name, Value: "true"}}}, "@", true},
		} {
			c.module.Name = "game"
			source := strings.ReplaceAll(c.source, "@", word)
			want, _ := compiled(t, &c.module, strings.ReplaceAll(c.source, "@", name), c.condition)
			for _, text := range []string{source, kernel.Format(source)} {
				got, errs := compiled(t, &c.module, text, c.condition)
				if diff := cmp.Diff(want, got); errs != nil || diff != "" {
					t.Errorf("%s\n%v\n%.300s", text, errs, diff)
				}
			}
		}
	}
}

// A released schema may declare any of these names.
func TestASchemasNamesHideTheLaterBuiltIns(t *testing.T) {
	words := "self len random sin cos tan asin acos atan atan2 exp log pow round ceil sign axisAngle conjugate emit spawn despawn add remove toggle ivec2 ivec3"
	for word := range strings.FieldsSeq(words) {
		name := "game." + strings.ToUpper(word[:1]) + word[1:]
		unit := func() []*desc.Record { return []*desc.Record{record("game.Unit", "X float32", "N int32")} }
		for source, m := range map[string]*desc.Module{
			"@.X = 2":                         {Fragments: []*desc.Record{record(name, "X float32")}},
			"Unit.X *= @":                     {Fragments: unit(), Constants: []*desc.Constant{{Name: name, Value: "2"}}},
			"Unit.N = int32(@(300 + Unit.N))": {Fragments: unit(), Enums: []*desc.Enum{enum(name, "A", "B")}},
			"Unit.X = @(1, Unit.X).B + 1":     {Fragments: unit(), Structs: []*desc.Record{record(name, "A float32", "B float32")}},
			"Unit.X = @(Unit.X)":              {Fragments: unit(), Functions: []*desc.Function{{Name: name, Source: "func(x float32) float32 { return x + 7 }"}}},
		} {
			m.Name = "game"
			want, _ := compiled(t, m, strings.ReplaceAll(source, "@", desc.Local(name)), false)
			if got, errs := compiled(t, m, strings.ReplaceAll(source, "@", word), false); errs != nil || got != want {
				t.Errorf("%s for %s: %v\n%.300s", source, word, errs, cmp.Diff(want, got))
			}
		}
	}
}

func TestBuiltInsKeepTheirMeaningWhateverASchemaDeclares(t *testing.T) {
	const source = "Unit.X = pow(sin(Unit.X), random()) + round(Unit.X)"
	m := &desc.Module{Name: "game", Fragments: []*desc.Record{record("game.Unit", "X float32")}}
	want, _ := compiled(t, m, source, false)
	m.Structs = []*desc.Record{record("game.T", "X int8"), record("game.Bits", "X int8")}
	for _, name := range []string{"game.Exp", "game.Log", "game.SinCos", "game.Mix"} {
		m.Functions = append(m.Functions, &desc.Function{Name: name, Source: "func(x float32) float32 { return 7 }"})
	}
	if got, errs := compiled(t, m, source, false); errs != nil || got != want {
		t.Errorf("%v\n%.300s", errs, cmp.Diff(want, got))
	}
}

func TestAnEnumArrayTakesOnlyItsEnum(t *testing.T) {
	bag := record("game.Bag", "Stock int32 2", "Plain int32 2", "Kind game.Item")
	bag.Fields[0].IndexName = "game.Item"
	m := &desc.Module{Name: "game", Enums: []*desc.Enum{enum("game.Item", "Ore", "Gas"), enum("game.Team", "Red", "Blue")}, Fragments: []*desc.Record{bag}}
	for source, cause := range map[string]string{
		"Bag.Stock[1]++":            "of type Item: write one such as ItemOre",
		"Bag.Stock[TeamBlue]++":     "of type Item",
		"Bag.Stock[Bag.Plain[0]]++": "of type Item",
		"Bag.Stock = Bag.Plain":     "[game.Item]int32",
	} {
		if _, errs := compiled(t, m, source, false); len(errs) != 1 || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s: got %v, want %q", source, errs, cause)
		}
	}
	if _, errs := compiled(t, m, "Bag.Stock[Bag.Kind]++", false); errs != nil {
		t.Error(errs)
	}
	got, errs := compiled(t, m, "Bag.Stock[ItemGas]++", false)
	bag.Fields[0].IndexName = ""
	if want, _ := compiled(t, m, "Bag.Stock[1]++", false); errs != nil || got != want {
		t.Errorf("ItemGas is not element 1: %v\n%s", errs, cmp.Diff(want, got))
	}
}

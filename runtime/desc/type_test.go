package desc

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func mustLink(t testing.TB, root *Module, imports ...*Module) *Schema {
	t.Helper()
	s, err := Link(root, imports...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func enumOf(name string, n int) *Enum {
	e := &Enum{Name: name}
	for i := range n {
		e.Values = append(e.Values, EnumValue{Name: fmt.Sprint("V", i)})
	}
	return e
}

// game returns a module with most kinds of declaration.
func game() *Module {
	return &Module{
		Name: "g", Constants: []*Constant{{Name: "g.N", Value: "1"}},
		Enums: []*Enum{enumOf("g.Team", 3)}, Flags: []*Enum{enumOf("g.Keys", 9)},
		Structs: []*Record{
			{Name: "g.Leg", Fields: []*Field{{Name: "Stop", TypeName: "g.Stop"}}},
			{Name: "g.Stop", Fields: []*Field{{Name: "Side", TypeName: "g.Team", Default: []byte{2}}, {Name: "Wait", TypeName: "int64"}}},
		},
		Fragments: []*Record{
			{Name: "g.Unit", Fields: []*Field{
				{Name: "On", TypeName: "bool"}, {Name: "Who", TypeName: "entity"}, {Name: "Leg", TypeName: "g.Leg"},
				{Name: "Keys", TypeName: "g.Keys"}, {Name: "Stops", TypeName: "g.Stop", Max: 2}, {Name: "Label", TypeName: "string", Max: 3},
				{Name: "Legs", TypeName: "g.Leg", Count: 3}, {Name: "Turn", TypeName: "quat"},
			}},
			{Name: "g.Tag", Toggle: true},
		},
		Events:    []*Record{{Name: "g.Died", Identity: []string{"Who"}, Fields: []*Field{{Name: "Who", TypeName: "entity"}}}},
		Buffers:   []*Buffer{{Name: "g.Tiles", TypeName: "uint8", Length: 4}},
		Resources: []*Resource{{Name: "g.Paths", GoType: "Cache"}},
		Templates: []*Template{{Name: "g.Soldier", Parts: []Part{{Fragment: "g.Unit"}, {Fragment: "g.Tag", Off: true}}}},
		Systems:   []*System{{Name: "g.Move", Query: &Query{Write: []string{"g.Unit"}}, Kernel: "x := 1"}, {Name: "g.Died", Emit: []string{"g.Died"}}},
	}
}

func checkLayout(t *testing.T, got *Type, want reflect.Type) {
	t.Helper()
	if got.Size != int(want.Size()) || got.Align != want.Align() {
		t.Fatalf("%s has size %d and alignment %d, want %d and %d", want, got.Size, got.Align, want.Size(), want.Align())
	}
	switch got.Kind {
	case KindStruct:
		for i, f := range got.Record.Fields {
			if checkLayout(t, f.Type, want.Field(i).Type); f.Offset != int(want.Field(i).Offset) {
				t.Fatalf("%s of %s is at %d, want %d", f.Name, want, f.Offset, want.Field(i).Offset)
			}
		}
	case KindList, KindString:
		if got.ItemsOffset() != int(want.Field(1).Offset) {
			t.Fatalf("the items of %s are at %d", want, got.ItemsOffset())
		}
	}
}

func TestLayoutAndColumnsAreTheCompilers(t *testing.T) {
	type stop struct {
		Side uint8
		Wait int64
	}
	type leg struct{ Stop stop }
	type unit struct {
		On    bool
		Who   struct{ Index, Gen uint32 }
		Leg   leg
		Keys  uint16
		Stops struct {
			N     uint16
			Items [2]stop
		}
		Label struct {
			N     uint16
			Items [3]byte
		}
		Legs [3]leg
		Turn struct{ X, Y, Z, W float32 }
	}
	r := mustLink(t, game()).Fragments[0]
	checkLayout(t, r.Type, reflect.TypeFor[unit]())
	var names []string
	for _, c := range r.Columns {
		at, offset := reflect.TypeFor[unit](), 0
		for _, step := range c.Path {
			f, _ := at.FieldByName(step.Name)
			at, offset = f.Type, offset+int(f.Offset)
		}
		if names = append(names, c.Name(".")); c.Offset != offset {
			t.Errorf("%s is at %d, want %d", c.Name("."), c.Offset, offset)
		}
	}
	if want := []string{"On", "Who", "Leg.Stop.Side", "Leg.Stop.Wait", "Keys", "Stops", "Label", "Legs", "Turn.X", "Turn.Y", "Turn.Z", "Turn.W"}; !slices.Equal(names, want) {
		t.Errorf("got columns %v, want %v", names, want)
	}
}

func TestRandomStructsAreLaidOutAsReflectDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		m := &Module{Name: "g"}
		names := []string{"bool", "int16", "float32", "uint64"}
		types := []reflect.Type{reflect.TypeFor[bool](), reflect.TypeFor[int16](), reflect.TypeFor[float32](), reflect.TypeFor[uint64]()}
		for i := range 3 {
			r := &Record{Name: fmt.Sprint("g.S", i)}
			var fields []reflect.StructField
			for j := range 1 + random.IntN(4) {
				pick, n := random.IntN(len(names)), 1+random.IntN(3)
				f, goType := &Field{Name: fmt.Sprint("F", j), TypeName: names[pick]}, types[pick]
				switch random.IntN(3) {
				case 0:
					f.Count, goType = n, reflect.ArrayOf(n, goType)
				case 1:
					f.Max, goType = n, reflect.StructOf([]reflect.StructField{{Name: "N", Type: reflect.TypeFor[uint16]()}, {Name: "Items", Type: reflect.ArrayOf(n, goType)}})
				}
				r.Fields, fields = append(r.Fields, f), append(fields, reflect.StructField{Name: f.Name, Type: goType})
			}
			m.Structs, names, types = append(m.Structs, r), append(names, r.Name), append(types, reflect.StructOf(fields))
		}
		checkLayout(t, mustLink(t, m).TypeNamed("g.S2"), types[len(types)-1])
	}
}

func TestEnumsAndFlagsTakeTheSmallestSizeThatFits(t *testing.T) {
	for _, c := range []struct{ values, enum, flags int }{{8, 1, 1}, {9, 1, 2}, {17, 1, 4}, {33, 1, 8}, {64, 1, 8}, {256, 1, 0}, {257, 2, 0}, {MaxEnumValues, 2, 0}} {
		e := enumOf("g.E", c.values)
		if mustLink(t, &Module{Name: "g", Enums: []*Enum{e}}); e.Type.Size != c.enum {
			t.Errorf("an enum of %d takes %d bytes", c.values, e.Type.Size)
		}
		if _, err := Link(&Module{Name: "g", Flags: []*Enum{e}}); (err != nil) != (c.flags == 0) || err == nil && e.Type.Size != c.flags {
			t.Errorf("%d flags take %d bytes (%v)", c.values, e.Type.Size, err)
		}
	}
}

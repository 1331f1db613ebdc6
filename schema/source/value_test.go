package source

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func testSchema(t *testing.T) *desc.Schema {
	t.Helper()
	values := []desc.EnumValue{{Name: "Red"}, {Name: "Blue"}, {Name: "Null"}}
	var fields []*desc.Field
	for _, name := range strings.Fields("bool int8 int64 uint8 uint64 float32 float64 vec2 vec3 quat entity template g.Team g.Keys g.Stop") {
		fields = append(fields, &desc.Field{Name: GoName(desc.Local(name)), TypeName: name})
	}
	s, err := desc.Link(&desc.Module{
		Name: "g",
		Constants: []*desc.Constant{
			{Name: "g.Five", Value: "5"}, {Name: "g.Minus", Value: "-2"}, {Name: "g.Yes", Value: "true"}, {Name: "g.Tenth", TypeName: "float32", Value: "0.1"},
		},
		Enums: []*desc.Enum{{Name: "g.Team", Values: values}},
		Flags: []*desc.Enum{{Name: "g.Keys", Values: values}},
		Structs: []*desc.Record{{Name: "g.Stop", Fields: []*desc.Field{
			{Name: "A", TypeName: "uint8", Default: []byte{7}}, {Name: "B", TypeName: "int16"},
		}}},
		Fragments: []*desc.Record{
			{Name: "g.All", Fields: append(fields,
				&desc.Field{Name: "Array", TypeName: "g.Stop", Count: 2}, &desc.Field{Name: "List", TypeName: "g.Stop", Max: 2},
				&desc.Field{Name: "ByTeam", TypeName: "g.Stop", Count: 3, IndexName: "g.Team"},
				&desc.Field{Name: "Ints", TypeName: "uint8", Max: 4}, &desc.Field{Name: "Text", TypeName: "string", Max: 4})},
			{Name: "g.Health", Toggle: true, Fields: []*desc.Field{{Name: "Now", TypeName: "uint8"}, {Name: "Most", TypeName: "uint8", Default: []byte{9}}}},
			{Name: "g.Tag"},
		},
		Templates: []*desc.Template{{Name: "g.Unit", Parts: []desc.Part{{Fragment: "g.Health", Value: []byte{1, 2}, Off: true}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func readField(t *testing.T, s *desc.Schema, entry string, base []byte) ([]byte, Errors) {
	t.Helper()
	var errs Errors
	e := mustParse(t, entry).entries[0]
	wire, ok := NewScope(&errs, "g", s.Modules...).Value(e.Value, s.Fragment("g.All").Field(e.Key.Text).Type, base)
	if ok != (errs == nil) {
		t.Errorf("%s: ok is %t with errors %v", entry, ok, errs)
	}
	return wire, errs
}

func TestAnEnumArrayIsAPartialMapOverWhatItReplaces(t *testing.T) {
	s, base := testSchema(t), []byte{1, 2, 0, 3, 4, 0, 5, 6, 0}
	for value, want := range map[string]string{
		"":                             "{Red: {A: 1, B: 2}, Blue: {A: 3, B: 4}, Null: {A: 5, B: 6}}",
		"{null: {A: 9}, blue: {B: 8}}": "{Red: {A: 1, B: 2}, Blue: {A: 3, B: 8}, Null: {A: 9, B: 6}}",
		"[{A: 9}, {}, {B: 8}]":         "{Red: {A: 9, B: 2}, Blue: {A: 3, B: 4}, Null: {A: 5, B: 8}}",
		"{Bleu: {}}":                   "f:1:10: Team has no value Bleu: did you mean Blue?",
		"{Red: {}, red: {}}":           "f:1:19: Red is set twice: remove one",
		"[{}]":                         "f:1:9: [g.Team]g.Stop takes 3 values, not 1: give them all",
	} {
		wire, errs := readField(t, s, "ByTeam: "+value, base)
		got := errs.Error()
		if errs == nil {
			got = s.Fragment("g.All").Field("ByTeam").Type.Format(wire)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", value, got, want)
		}
	}
}

func TestValuesEncodeAsEncodingBinaryDoes(t *testing.T) {
	s := testSchema(t)
	for entry, value := range map[string]any{
		"Bool: True": true, "Bool: 'false'": false, "Bool: yes": true, // the constant Yes
		"Int8: -128": int8(-128), "Int8: -five": int8(-5), "Int8: -Minus": int8(2), "Int8: +1e2": int8(100), "Int8: '3.0'": int8(3),
		"Int64: -9223372036854775808": int64(math.MinInt64), "Uint64: 18_446_744_073_709_551_615": uint64(math.MaxUint64),
		"Uint8: 0xfF": uint8(255), "Uint8: 0o17": uint8(15), "Uint8: 0b101": uint8(5), "Uint8: g.Five": uint8(5),
		"Float32: .1": float32(0.1), "Float32: 0x10": float32(16), "Float32: -.inf": float32(math.Inf(-1)),
		"Float32: 1.00000005960464477539062500001": float32(1.0000001), // rounded once, not through float64
		"Float64: 2.5e-3":                          2.5e-3, "Float64: Tenth": float64(float32(0.1)),
		"Vec2: [1,5]": []float32{1, 5}, "Vec3: [1, -2, Five]": []float32{1, -2, 5}, "Quat: {x: 2}": []float32{2, 0, 0, 1},
		"Entity: none": uint64(0), "Template: none": uint32(0), "Template: unit": desc.ID("g.Unit"),
		"Team: blue": uint8(1), "Team: null": uint8(2), "Keys: Blue": uint8(2), "Keys: [Red, Null]": uint8(5), "Keys: []": uint8(0),
		"Stop: {b: -1}": []byte{7, 255, 255}, "Stop:": []byte{7, 0, 0}, "Array: [{A: 1}, {}]": []byte{1, 0, 0, 7, 0, 0},
		"List: [{B: 2}]": []byte{1, 0, 7, 2, 0}, "List:": uint16(0), "Ints: [1,2, 3,4]": []byte{4, 0, 1, 2, 3, 4},
		"Text: 010": []byte("\x03\x00010"), "Text: éé": []byte("\x04\x00éé"), "Text: 'null'": []byte("\x04\x00null"), "Text: ~": uint16(0),
	} {
		want, err := binary.Append(nil, binary.LittleEndian, value)
		if got, errs := readField(t, s, entry, nil); err != nil || errs != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %v, want %v (%v %v)", entry, got, want, errs, err)
		}
	}
}

func TestPartialValuesKeepTheBaseButListsStartAfresh(t *testing.T) {
	s := testSchema(t)
	for _, c := range []struct {
		entry      string
		base, want []byte
	}{
		{"Array: [{A: 9}, {B: 9}]", []byte{1, 2, 0, 3, 4, 0}, []byte{9, 2, 0, 3, 9, 0}},
		{"List: [{B: 9}]", []byte{2, 0, 1, 2, 0, 3, 4, 0}, []byte{1, 0, 7, 9, 0}},
	} {
		if got, errs := readField(t, s, c.entry, c.base); !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v (%v)", c.entry, got, c.want, errs)
		}
	}
}

func TestBadValuesNameTheirCause(t *testing.T) {
	s := testSchema(t)
	for entry, cause := range map[string]string{
		"Bool: 1": "true or false", "Bool: on": "true or false", "Bool: Five": "true or false", "Bool:": "true or false",
		"Int8: 128": "-128 to 127", "Uint8: -1": "0 to 255", "Uint64: 1e20": "out of range", "Int8: 1.5": "whole", "Int8: .inf": "whole",
		"Int8: 010": "leading zero", "Int8: Fiv": "did you mean Five", "Int8: Yes": "name a number", "Int8: true": "not a number",
		"Int8:": "not a number", "Int8: [1]": "not a number", "Int8: Team": "declared as an enum",
		"Float32: 1,5": "write 1.5", "Float32: 1e39": "out of range", "Float32: .nan": "not a number", "Float32: 5m": "no unit",
		"Vec3: [1,5, 2]": "decimal comma", "Vec2: [1,5,2,5]": "decimal comma", "Vec3: [1, 2]": "3 values, not 2", "Vec3: 1": "[x, y, z]",
		"Entity: 3": "none", "Template: Unt": "did you mean Unit", "Team: Bleu": "did you mean Blue", "Keys: [Red, Green]": "Red, Blue, Null",
		"Stop: {C: 1}": "no field C", "Stop: {a: 1, A: 2}": "twice", "Stop: [1, 2]": "expected a map",
		"Array: [{}]": "2 values, not 1", "List: [{}, {}, {}]": "raise max", "Ints: 1": "brackets", "Text: ééa": "5 bytes", "Text: [a]": "expected text",
	} {
		if _, errs := readField(t, s, entry, nil); len(errs) != 1 || !strings.Contains(errs[0].Message, cause) {
			t.Errorf("%s: got %q, want %q", entry, errs.Error(), cause)
		}
	}
}

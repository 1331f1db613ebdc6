package ecs_test

import (
	"strings"
	"testing"
)

func TestLoadKeepsTheElementsOfAnEnumArrayByName(t *testing.T) {
	const (
		two    = "Item: [Ore, Gas]"
		three  = "Item: [Wood, Ore, Gas]"
		byItem = "type: int8, count: Item"
		plain  = "type: int8, count: "
	)
	for _, c := range []struct {
		name                           string
		oldEnums, from, newEnums, into string
		value                          []byte
		want, loss                     string
	}{
		{"a value at the front", two, byItem, three, byItem + ", default: {Wood: 7, Gas: 9}", []byte{1, 2}, "{Wood: 7, Ore: 1, Gas: 2}", ""},
		{"reordered and renamed", two, byItem, "Item: [{name: Fuel, was: Gas}, Ore]", byItem, []byte{1, 2}, "{Fuel: 2, Ore: 1}", ""},
		{"removed at its old default", three, byItem + ", default: {Wood: 7}", two, byItem, []byte{7, 1, 2}, "{Ore: 1, Gas: 2}", ""},
		{"removed in use", three, byItem + ", default: {Wood: 7}", two, byItem, []byte{0, 1, 2}, "{Ore: 1, Gas: 2}", "game.Item.Wood"},
		{"narrower elements", two, "type: int16, count: Item", three, byItem, []byte{0, 1, 2, 0}, "{Wood: 0, Ore: 127, Gas: 2}", "game.A.V"},
		{"new fields in the elements", two, "type: vec2, count: Item", "Item: [Gas, Ore]", "type: vec3, count: Item, default: {Ore: {Z: 5}}",
			wireOf([4]float32{1, 2, 3, 4}), "{Gas: {X: 3, Y: 4, Z: 0}, Ore: {X: 1, Y: 2, Z: 5}}", ""},
		{"another enum", two, byItem, two + ", Fuel: [Oil, Gas]", "type: int8, count: Fuel", []byte{1, 2}, "{Oil: 0, Gas: 2}", "game.Fuel.Ore"},
		{"from a number", two, plain + "2", three, byItem, []byte{1, 2}, "{Wood: 0, Ore: 1, Gas: 2}", ""},
		{"from a number, and renamed", two, plain + "2", "Good: {was: Item, values: [Gas, Ore]}", "type: int8, count: Good", []byte{1, 2}, "{Gas: 2, Ore: 1}", ""},
		{"from a number with room to spare", two, plain + "4", three, byItem, []byte{1, 2, 0, 0}, "{Wood: 0, Ore: 1, Gas: 2}", ""},
		{"from a number with its spare room in use", two, plain + "3", three, byItem, []byte{1, 2, 3}, "{Wood: 0, Ore: 1, Gas: 2}", "game.A.V"},
		{"from a number, and the enum is new", "", plain + "2", three, byItem, []byte{1, 2}, "{Wood: 1, Ore: 2, Gas: 0}", ""},
		{"to a number", two, byItem, three, plain + "3", []byte{1, 2}, "[0, 1, 2]", ""},
		{"to a number that is too small", two, byItem, three, plain + "2", []byte{1, 2}, "[0, 1]", "game.A.V"},
		{"to a number, and the enum is gone", two, byItem, "", plain + "2", []byte{1, 2}, "[1, 2]", ""},
		{"to a list", two, byItem, two, "type: int8, max: 4", []byte{1, 2}, "[1, 2]", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			from := worldOf(t, "enums: {"+c.oldEnums+"}\nfragments: {A: {fields: {V: {"+c.from+"}}}}")
			to := worldOf(t, "enums: {"+c.newEnums+"}\nfragments: {A: {fields: {V: {"+c.into+"}}}}")
			e := from.set(from.spawn(), "A", c.value)
			wantLosses(t, from, to, strings.Fields(c.loss)...)
			if got := to.text(e, "A"); got != "{V: "+c.want+"}" {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

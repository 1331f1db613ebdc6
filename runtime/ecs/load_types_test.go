package ecs_test

import (
	"strings"
	"testing"
)

func TestLoadFollowsNamesWhenNumbersAndTypesChange(t *testing.T) {
	const (
		plain  = "enums: {E: [A, B, C]}"
		spread = "enums: {E: [A, {name: C, value: 2}, {name: B, value: 4}]}"
		bits   = "flags: {E: [{name: A, value: 4}, {name: B, value: 0x100}]}"
		asset  = "\nassets: {Stats: {type: int8, entries: E}}"
		array  = "{type: int8, count: E}"
	)
	for _, c := range []struct {
		name, old, from, now, into string
		value                      []byte
		want, loss                 string
	}{
		{"numbers are given", plain, "E", spread, "E", []byte{1}, "B", ""},
		{"numbers are taken away", spread, "E", plain, "E", []byte{4}, "B", ""},
		{"a number needs more bytes", spread, "E", "enums: {E: [A, C, {name: B, value: 100000}]}", "E", []byte{4}, "B", ""},
		{"a number goes to another name", spread, "E", "enums: {E: [A, C, {name: D, value: 4}]}", "E", []byte{4}, "A", "game.E.B"},
		{"bits move", bits, "E", "flags: {E: [B, X, {name: A, value: 0x80}]}", "E", []byte{4, 1}, "[B, A]", ""},
		{"a bit goes to another name", bits, "E", "flags: {E: [B, {name: X, value: 4}]}", "E", []byte{4, 1}, "[B]", "game.E.A"},
		{"an array gains gaps", plain, array, spread, array, []byte{1, 2, 3}, "{A: 1, C: 3, B: 2}", ""},
		{"an array loses its gaps", spread, array, plain, array, []byte{1, 0, 3, 0, 2}, "{A: 1, B: 2, C: 3}", ""},
		{"a gap in use stays", spread, array, spread, "{type: int16, count: E}", []byte{1, 9, 3, 0, 2}, "{A: 1, 1: 9, C: 3, B: 2}", ""},
		{"entries are reordered and renamed", plain + asset, "E", "enums: {E: [C, A, {name: D, was: B}]}" + asset, "E", []byte{1}, "D", ""},
		{"an entry is removed", plain + asset, "E", "enums: {E: [A, C]}" + asset, "E", []byte{1}, "A", "game.E.B"},
		{"a vector gains an axis", "", "ivec2", "", "ivec3", wireOf([2]int32{3, -4}), "{X: 3, Y: -4, Z: 0}", ""},
		{"a vector is rounded", "", "vec2", "", "ivec2", wireOf([2]float32{3, 4.25}), "{X: 3, Y: 4}", "game.A.V.Y"},
		{"a struct becomes a fragment", "structs: {S: {fields: {N: int8}}}", "S", "", "Held", []byte{5}, "{M: 6, N: 5}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			const fragments = "\nfragments: {Held: {fields: {M: {type: int8, default: 6}, N: int8}}, A: {fields: {V: "
			from, to := worldOf(t, c.old+fragments+c.from+"}}}"), worldOf(t, c.now+fragments+c.into+"}}}")
			e := from.set(from.spawn(), "A", c.value)
			wantLosses(t, from, to, strings.Fields(c.loss)...)
			if got := to.text(e, "A"); got != "{V: "+c.want+"}" {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

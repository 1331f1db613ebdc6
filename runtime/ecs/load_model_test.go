package ecs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An evolution invents two versions of a schema together, so that it knows what
// every value becomes without pairing any names.
type evolution struct {
	*rand.Rand
	enums, structs [2][]string
	names          int
	lost           []string
}

// An evolved type has its YAML before and after, and draws one value in both forms.
type evolved struct {
	yaml [2]string
	draw func(path string) (before, after []byte)
}

func (g *evolution) shuffled(items []string) string {
	items = slices.Clone(items)
	g.Shuffle(len(items), func(i, k int) { items[i], items[k] = items[k], items[i] })
	return strings.Join(items, ", ")
}

// name returns a name before and after, and the `was` that links them.
func (g *evolution) name() (before, after, was string) {
	g.names++
	if before = fmt.Sprint("N", g.names); g.IntN(2) == 0 {
		return before, before, ""
	}
	return before, fmt.Sprint("R", g.names), "was: " + before + ", "
}

func widened[A, B int8 | uint8 | int16 | uint32 | int64 | float32 | float64](g *evolution) evolved {
	return evolved{[2]string{fmt.Sprintf("type: %T", A(0)), fmt.Sprintf("type: %T", B(0))}, func(string) ([]byte, []byte) {
		v := A(g.Int32() - 1<<30)
		return wireOf(v), wireOf(B(v))
	}}
}

func (g *evolution) element(depth int) evolved {
	before, after, was := g.name()
	names := [2]string{"type: " + before, "type: " + after}
	switch g.IntN(4) {
	case 0:
		order, values := g.Perm(4), make([]string, 4)
		for i, v := range []string{"A", "{name: Z, was: B}", "C", "D"} {
			values[order[i]] = v
		}
		g.enums[0] = append(g.enums[0], before+": [A, B, C]")
		g.enums[1] = append(g.enums[1], after+": {"+was+"values: ["+strings.Join(values, ", ")+"]}")
		return evolved{names, func(string) ([]byte, []byte) { v := g.IntN(3); return []byte{byte(v)}, []byte{byte(order[v])} }}
	case 1:
		if depth < 2 {
			r := g.record(depth + 1)
			g.structs[0], g.structs[1] = append(g.structs[0], before+": {"+r.yaml[0]+"}"), append(g.structs[1], after+": {"+was+r.yaml[1]+"}")
			return evolved{names, r.draw}
		}
	}
	return []func(*evolution) evolved{
		widened[int8, int64], widened[uint8, int16], widened[int16, float32], widened[uint32, float64], widened[float32, float64], widened[int64, int64],
	}[g.IntN(6)](g)
}

func (g *evolution) field(depth int) evolved {
	e, kind, room := g.element(depth), g.IntN(4), g.IntN(3)
	if kind > 1 {
		return e
	}
	suffix := [][2]string{{", count: 2", ", count: 2"}, {", max: 2", fmt.Sprint(", max: ", 2+room)}}[kind]
	return evolved{[2]string{e.yaml[0] + suffix[0], e.yaml[1] + suffix[1]}, func(path string) (before, after []byte) {
		n := 2
		if kind == 1 {
			n = g.IntN(3)
			before, after = wireOf(uint16(n)), wireOf(uint16(n))
		}
		for range n {
			b, a := e.draw(path)
			before, after = append(before, b...), append(after, a...)
		}
		return before, after
	}}
}

// record keeps some fields in another order, removes one and adds one.
func (g *evolution) record(depth int) evolved {
	n := 1 + g.IntN(3)
	order, kept, names := g.Perm(n+1), make([]evolved, n), make([]string, n)
	old, now := []string{"Gone: {type: uint8, default: 1}"}, make([]string, n+1)
	now[order[n]] = "Fresh: {type: int16, default: -7}"
	for i := range kept {
		before, after, was := g.name()
		kept[i], names[i] = g.field(depth), after
		old, now[order[i]] = append(old, before+": {"+kept[i].yaml[0]+"}"), after+": {"+was+kept[i].yaml[1]+"}"
	}
	text := [2]string{"fields: {" + strings.Join(old, ", ") + "}", "fields: {" + strings.Join(now, ", ") + "}"}
	return evolved{text, func(path string) ([]byte, []byte) {
		before, after := []byte{1}, make([][]byte, n+1)
		if g.IntN(100) == 0 {
			before[0], g.lost = 0, append(g.lost, path+".Gone")
		}
		after[order[n]] = wireOf(int16(-7))
		for i, f := range kept {
			b, a := f.draw(path + "." + names[i])
			before, after[order[i]] = append(before, b...), a
		}
		return before, slices.Concat(after...)
	}}
}

func TestLoadAgreesWithAModelOnRandomSchemaChanges(t *testing.T) {
	for seed := range uint64(150) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { migrateAtRandom(t, &evolution{Rand: rand.New(rand.NewPCG(seed, 1))}) })
	}
}

func migrateAtRandom(t *testing.T, g *evolution) {
	var names [4][2]string
	var types [4]evolved
	declared := [2][]string{{"Dropped: {}"}, {"Added: {}"}}
	for i := range types {
		before, after, was := g.name()
		names[i], types[i] = [2]string{before, after}, g.record(0)
		for v, extra := range []string{"", was} {
			layout := []string{"columns", "packed"}[g.IntN(2)]
			declared[v] = append(declared[v], fmt.Sprintf("%s: {%slayout: %s, toggle: true, %s}", names[i][v], extra, layout, types[i].yaml[v]))
		}
	}
	var worlds [2]yamlWorld
	for v := range worlds {
		worlds[v] = worldOf(t, fmt.Sprintf("enums: {%s}\nstructs: {%s}\nfragments: {%s}", g.shuffled(g.enums[v]), g.shuffled(g.structs[v]), g.shuffled(declared[v])))
	}
	from, to := worlds[0], worlds[1]
	type fragment struct {
		wire []byte
		on   bool
	}
	model := map[ecs.Entity][4]fragment{}
	var doomed []ecs.Entity
	for range 20 {
		e, want := from.spawn(), [4]fragment{}
		if g.IntN(4) == 0 {
			doomed = append(doomed, e)
			continue
		}
		for i := range want {
			if g.IntN(2) == 0 {
				before, after := types[i].draw("game." + names[i][1])
				want[i] = fragment{after, g.IntN(2) == 0}
				from.Dynamic().SetOn(from.set(e, names[i][0], before), from.record(names[i][0]), want[i].on)
			}
		}
		if model[e] = want; g.IntN(20) == 0 {
			from.set(e, "Dropped")
			g.lost = append(g.lost, "game.Dropped")
		}
	}
	for _, e := range doomed {
		from.Despawn(e)
	}
	to.spawn() // a used world
	wantLosses(t, from, to, g.lost...)
	for e, fragments := range model {
		for i, want := range fragments {
			r := to.record(names[i][1])
			if got, _ := to.Dynamic().AppendFragment(nil, e, r); !bytes.Equal(got, want.wire) || to.Dynamic().On(e, r) != want.on {
				t.Fatalf("%s of %v is %s, want %s and on %t", r.Name, e, r.Type.Format(got), r.Type.Format(want.wire), want.on)
			}
		}
	}
	if to.Len() != len(model) {
		t.Errorf("%d entities, want %d", to.Len(), len(model))
	}
	for range len(doomed) + 1 {
		if got, want := to.spawn(), from.spawn(); got != want {
			t.Fatalf("the next handle is %v, want %v", got, want)
		}
	}
}

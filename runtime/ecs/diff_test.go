package ecs_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestDiffNamesTheValueWithBothSides(t *testing.T) {
	a, all := busyWorld(t)
	for want, change := range map[string]func(w yamlWorld){
		"no differences": func(yamlWorld) {},
		"fragment game.Route.Stops[0].At.Y of 0v1: 2 != 2.0000002\nfragment game.Route.Ammo[1] of 0v1: 5 != 6": func(w yamlWorld) {
			w.set(all[0], "Route", uint16(1), uint8(3), float32(1), float32(2.0000002), [2]uint8{4, 6})
		},
		"fragment game.Route.Stops of 0v1: length 1 != length 0\nfragment game.Route.Stops[0] of 0v1: {Wait: 3, At: {X: 1, Y: 2}} != absent": func(w yamlWorld) {
			w.set(all[0], "Route", uint16(0), [2]uint8{4, 5})
		},
		"fragment game.Link.Kind of 1v1: game.Blank != none":                func(w yamlWorld) { w.set(all[1], "Link", all[0], all[5], uint32(0)) },
		"fragment game.Blank0 of 1v1: {} != absent":                         func(w yamlWorld) { w.Dynamic().RemoveFragment(all[1], w.record("Blank0")) },
		"toggle game.Health of 3v1: off != on":                              func(w yamlWorld) { w.Dynamic().SetOn(all[3], w.record("Health"), true) },
		"buffer game.Tiles[2]: 0 != 1":                                      func(w yamlWorld) { w.check(w.Dynamic().SetValue("game.Tiles", 2, []byte{1})) },
		"singleton game.Score.Points: 0 != -0":                              func(w yamlWorld) { w.check(w.Dynamic().SetValue("game.Score", 0, wireOf(uint32(1<<31), false))) },
		"event game.Ping: length 1 != length 2":                             func(w yamlWorld) { w.check(w.Dynamic().Emit(w.record("Ping"), nil)) },
		"entity 5v2: absent != {game.Blank0}\nfree list [0]: 5v2 != absent": func(w yamlWorld) { w.spawn() },
		"row order {game.Blank0, game.Health}[1]: 4v1 != 2v1": func(w yamlWorld) {
			w.Dynamic().RemoveFragment(all[4], w.record("Blank0"))
			w.set(all[4], "Blank0")
		},
	} {
		b := yamlWorld{a.Clone(), t}
		change(b)
		if got := ecs.Diff(a.World, b.World).String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestDiffNamesAnElementByItsEnumValue(t *testing.T) {
	a := worldOf(t, "enums: {Item: [Ore, Gas]}\nsingletons: {Bank: {fields: {Stock: {type: int8, count: Item}}}}")
	b := yamlWorld{a.Clone(), t}
	b.check(b.Dynamic().SetValue("game.Bank", 0, []byte{0, 5}))
	if got, want := ecs.Diff(a.World, b.World).String(), "singleton game.Bank.Stock[Gas]: 0 != 5"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDiffNamesBookkeepingAndStopsAtItsLimit(t *testing.T) {
	a, _ := busyWorld(t)
	b := yamlWorld{a.Clone(), t}
	b.step(nil)
	whole := ecs.Diff(a.World, b.World)
	for _, want := range []string{
		"tick: 2 != 3", "event game.Hit for game.Watch: 0 read != 2 read", "shadow game.Health.Now of 2v1 for game.Watch: 2 != -2",
		"removal game.Health[0] for game.Greet: 5v1 != absent",
	} {
		if !strings.Contains(whole.String(), want) {
			t.Errorf("%q is not in\n%v", want, whole)
		}
	}
	if d := ecs.Diff(a.World, b.World, ecs.WithMaxEntries(2)); len(d.Entries) != 2 || d.Omitted != len(whole.Entries)-2 {
		t.Errorf("limited to 2 of %d:\n%v", len(whole.Entries), d)
	}
	if d := ecs.Diff(a.World, worldOf(t, "").World); len(d.Entries) != 1 || d.Entries[0].Kind != ecs.DiffSchema {
		t.Error(d)
	}
}

func TestDiffFindsEveryFlippedBit(t *testing.T) {
	a, _ := busyWorld(t)
	a.check(a.Dynamic().SetValue("game.Score", 0, wireOf(uint32(0x7fc00000), true))) // so that some flips give another NaN
	b, accepted := a.Clone(), 0
	descriptor, state := splitSnapshot(a.save())
	for bit := range 8 * len(state) {
		flipped := bytes.Clone(state)
		flipped[bit/8] ^= 1 << (bit % 8)
		if b.Restore(sealSnapshot(descriptor, flipped)) != nil {
			continue
		}
		if accepted++; ecs.Diff(a.World, b).Empty() || ecs.Diff(b, a.World).Empty() || a.Checksum() == b.Checksum() {
			t.Fatalf("bit %d of byte %d shows in no diff or checksum", bit%8, bit/8)
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d flips gave a valid state", accepted)
	}
}

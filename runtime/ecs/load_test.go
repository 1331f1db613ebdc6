package ecs_test

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// wantLosses loads from into to, which must be refused for exactly these names and
// change nothing, and then loads it with them allowed.
func wantLosses(t *testing.T, from, to yamlWorld, want ...string) {
	t.Helper()
	before, err := to.save(), to.Load(from.save())
	var names []string
	if loss := new(ecs.LossError); errors.As(err, &loss) {
		breaks, _ := ecs.BreakingChanges(from.Schema(), to.Schema())
		for _, l := range loss.Losses {
			if names = append(names, l.Name); !slices.Contains(breaks, l.Change) {
				t.Errorf("Load refuses %v, which BreakingChanges does not list", l.Change)
			}
		}
		if !bytes.Equal(to.save(), before) {
			t.Error("a refused load changed the world")
		}
		if to.Load(from.save(), ecs.AllowLoss(names[0][:len(names[0])-1]+"?", "gam")) == nil {
			t.Error("other names allowed the loss")
		}
		to.check(to.Load(from.save(), ecs.AllowAnyLoss()))
		err = to.Load(from.save(), ecs.AllowLoss(names...))
	}
	to.check(err)
	to.check(to.Dynamic().Verify())
	slices.Sort(names)
	if slices.Sort(want); !slices.Equal(slices.Compact(names), slices.Compact(want)) {
		t.Fatalf("lost %v, want %v", names, want)
	}
}

func TestLoadConvertsAFieldOrNamesWhatItLoses(t *testing.T) {
	const field = "game.A.V"
	for _, c := range []struct {
		from, to, want, loss string
		value                []byte
	}{
		{"int32", "int8", "-128", "", wireOf(int32(-128))},
		{"int32", "int8", "-128", field, wireOf(int32(-129))},
		{"int8", "uint64", "0", field, wireOf(int8(-1))},
		{"int32", "float32", "1.6777216e+07", field, wireOf(int32(1<<24 + 1))},
		{"float64", "float32", "0.1", field, wireOf(0.1)},
		{"float64", "float32", "NaN", "", wireOf(math.NaN())},
		{"float32", "int32", "0", field, wireOf(float32(math.NaN()))},
		{"vec2", "vec3", "{X: 1, Y: 2, Z: 0}", "", wireOf([2]float32{1, 2})},
		{"vec3", "vec2", "{X: 1, Y: 2}", field + ".Z", wireOf([3]float32{1, 2, 3})},
		{"vec2", "{type: vec3, default: [7, 8, 9]}", "{X: 1, Y: 2, Z: 9}", "", wireOf([2]float32{1, 2})},
		{"{type: vec2, count: 2}", "{type: vec3, count: 2, default: [[0, 0, 5], [0, 0, 6]]}", "[{X: 1, Y: 2, Z: 5}, {X: 3, Y: 4, Z: 6}]", "", wireOf([4]float32{1, 2, 3, 4})},
		{"{type: int8, count: 1}", "{type: int8, count: 3, default: [4, 5, 6]}", "[1, 5, 6]", "", []byte{1}},
		{"{type: int8, count: 3, default: [4, 5, 6]}", "{type: int8, count: 2}", "[1, 2]", "", []byte{1, 2, 6}},
		{"{type: int8, count: 3}", "{type: int8, count: 2}", "[1, 2]", field, []byte{1, 2, 6}},
		{"{type: int8, count: 2}", "{type: int16, max: 3}", "[1, 2]", "", []byte{1, 2}},
		{"{type: int8, max: 3}", "{type: int8, count: 2}", "[1, 0]", field, []byte{1, 0, 1}},
		{"{type: int8, max: 3}", "{type: int8, max: 1}", "[1]", "", []byte{1, 0, 1}},
		{"{type: int8, max: 3}", "{type: int8, max: 1}", "[1]", field, []byte{2, 0, 1, 0}},
		{"{type: string, max: 8}", "{type: string, max: 4}", `"ét"`, field, wireOf("été")},
		{"{type: string, max: 8}", "{type: string, max: 5}", `"été"`, "", wireOf("été")},
		{"int8", "{type: bool, default: true}", "true", "", []byte{0}},
		{"int8", "bool", "false", field, []byte{1}},
		{"Team", "Side", "Navy", "", []byte{1}},
		{"Team", "{type: Side, default: Navy}", "Navy", "game.Side.Green", []byte{2}},
		{"Team", "Side", "200", "", []byte{200}},
		{"Keys", "Held", "[Fire, Leap]", "", []byte{0b101}},
		{"Keys", "Held", "[Leap]", "game.Held.Duck", []byte{0b011}},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			from := worldOf(t, "enums: {Team: [Red, Blue, Green]}\nflags: {Keys: [Jump, Duck, Fire]}\nfragments: {A: {fields: {V: "+c.from+"}}}")
			to := worldOf(t, "enums: {Side: {was: Team, values: [Grey, Red, {name: Navy, was: Blue}]}}\n"+
				"flags: {Held: {was: Keys, values: [Fire, {name: Leap, was: Jump}]}}\nfragments: {A: {fields: {V: "+c.to+"}}}")
			e := from.set(from.spawn(), "A", c.value)
			wantLosses(t, from, to, strings.Fields(c.loss)...)
			if got := to.text(e, "A"); got != "{V: "+c.want+"}" {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestLoadCarriesAllStateThroughRenamesAndBack(t *testing.T) {
	from, all := busyWorld(t)
	to := worldOf(t, `
package: arena
enums: {Team: [Green, Blue, Red]}
flags: {Keys: [Down, Up]}
structs: {Halt: {was: Stop, fields: {At: vec3, Wait: float64}}}
fragments: {
  Link: {toggle: true, fields: {Kind: template, Other: entity, To: {type: entity, relation: despawn}}},
  Path: {was: Route, fields: {Ammo: {type: uint16, count: 3}, Stops: {type: Halt, max: 5}}},
  Life: {was: Health, layout: packed, toggle: true, fields: {Label: {type: string, max: 9}, Held: Keys, Side: Team, Hp: {type: int64, was: Now}, Armor: {type: int8, default: 3}}}}
singletons: {Extra: {fields: {N: {type: int8, default: 4}}}, Tally: {was: Score, fields: {Over: bool, Points: float64}}}
buffers: {Fog: {type: bool, length: 2}, Map: {was: Tiles, type: int32, length: 99}}
events: {Ping: {}, Blow: {was: Hit, fields: {Power: int32}}}
systems:
  Late: {read: [Blow]}
  Meet: {was: Greet, added: [Path], removed: [Life], read: [Ping, Blow]}
  Spy: {was: Watch, changed: [Life], read: [Blow], every: 2}
`)
	wantLosses(t, from, to)
	if got := to.text(all[1], "Life"); got != `{Label: "a", Held: [Up], Side: Blue, Hp: 1, Armor: 3}` {
		t.Error(got)
	}
	if got, _ := to.Dynamic().AppendFragment(nil, all[1], to.record("Link")); !bytes.Equal(got, wireOf(ecs.TemplateNamed("arena.Blank"), all[5], all[0])) {
		t.Error(to.text(all[1], "Link"))
	}
	if d := to.Dynamic(); d.Len("arena.Fog") != 2 || d.Len("arena.Map") != 3 || d.AppendValue(nil, "arena.Extra", 0)[0] != 4 {
		t.Error("a new buffer or singleton lacks its defaults, or an old buffer its length")
	}

	back := worldOf(t, strings.NewReplacer("Health: {", "Health: {was: Life, ", "Now: int16", "Now: {type: int16, was: Hp}", "Route: {", "Route: {was: Path, ",
		"Score: {", "Score: {was: Tally, ", "Tiles: {", "Tiles: {was: Map, ", "Hit: {", "Hit: {was: Blow, ", "Watch: {", "Watch: {was: Spy, ", "Greet: {", "Greet: {was: Meet, ").Replace(busySchema))
	wantLosses(t, to, back)
	if !bytes.Equal(back.save(), from.save()) {
		t.Errorf("there and back again:\n%v", ecs.Diff(from.World, back.World))
	}

	var late, spy []int32
	var changed int
	var removed []ecs.Entity
	to.step(map[string]func(*schedule.System){
		"Late": func(s *schedule.System) { late = slices.Clone(store.Unread[int32](s.Access(), 0)) },
		"Spy": func(s *schedule.System) {
			spy, changed = slices.Clone(store.Unread[int32](s.Access(), 0)), store.Count(s.Spans())
		},
		"Meet": func(s *schedule.System) { removed, _ = store.Removed[byte](s.Access(), 0) },
	})
	if !slices.Equal(late, []int32{10}) || !slices.Equal(spy, []int32{9, 10}) || changed != 1 || !slices.Equal(removed, all[5:]) {
		t.Errorf("the new reader saw %v, the old one %v and %d changes; removed %v", late, spy, changed, removed)
	}
}

func TestLoadKeepsWhatAWatcherHasSeenWhenItsTermChanges(t *testing.T) {
	const text = "fragments: {A: {fields: {V: int8}}}\nsystems: {Old: {%: [A]}"
	for _, terms := range [][2]string{{"added", "changed"}, {"changed", "added"}} {
		from := worldOf(t, strings.Replace(text, "%", terms[0], 1)+"}")
		to := worldOf(t, strings.Replace(text, "%", terms[1], 1)+", New: {changed: [A]}}")
		from.set(from.spawn(), "A", int8(1))
		from.step(nil)
		from.set(from.spawn(), "A", int8(2))
		wantLosses(t, from, to)
		var old, fresh int
		to.step(map[string]func(*schedule.System){
			"Old": func(s *schedule.System) { old = store.Count(s.Spans()) },
			"New": func(s *schedule.System) { fresh = store.Count(s.Spans()) },
		})
		if old != 1 || fresh != 2 {
			t.Errorf("%v: the old system saw %d rows and the new one %d", terms, old, fresh)
		}
	}
}

func TestLoadRefusesEveryRemovalAtOnceUnlessItIsEmpty(t *testing.T) {
	const text = `
fragments: {Tag: {}, Switch: {toggle: true}, Maker: {fields: {Of: template}}}
templates: {Gone: {fragments: [Tag]}, Old: {fragments: [Tag]}}
singletons: {Score: {fields: {N: {type: int8, default: 2}}}}
buffers: {Tiles: {type: uint8, length: 2}}
events: {Ping: {}}`
	from := worldOf(t, text)
	to := worldOf(t, "fragments: {Switch: {}, Maker: {fields: {Of: template}}}\ntemplates: {New: {was: Old, fragments: [Switch]}}")
	a := from.set(from.set(from.spawn(), "Switch"), "Maker", ecs.TemplateNamed("game.Old"))
	b := from.set(from.spawn(), "Maker", ecs.TemplateNamed("mod.Asset"))
	wantLosses(t, from, to)
	for e, want := range map[ecs.Entity]string{a: "game.New", b: "mod.Asset"} {
		if got, _ := to.Dynamic().AppendFragment(nil, e, to.record("Maker")); !bytes.Equal(got, wireOf(ecs.TemplateNamed(want))) {
			t.Errorf("%v does not hold the ID of %s", e, want)
		}
	}
	d := from.Dynamic()
	d.SetOn(a, from.record("Switch"), false)
	from.set(from.set(b, "Tag"), "Maker", ecs.TemplateNamed("game.Gone"))
	from.check(errors.Join(d.SetValue("game.Score", 0, []byte{0}), d.SetValue("game.Tiles", 1, []byte{1}), d.Emit(from.record("Ping"), nil)))
	wantLosses(t, from, to, "game.Tag", "game.Switch", "game.Gone", "game.Score", "game.Tiles", "game.Ping")
	if to.text(b, "Maker") != "{Of: none}" || !to.Dynamic().On(a, to.record("Switch")) {
		t.Error("the lost template is not none, or the lost toggle is not on")
	}
}

func TestLoadChecksANewRelation(t *testing.T) {
	from := worldOf(t, "fragments: {A: {fields: {To: entity}}}")
	to := worldOf(t, "fragments: {A: {fields: {To: {type: entity, relation: despawn}}}}")
	a, b, c, dead := from.spawn(), from.spawn(), from.spawn(), from.spawn()
	from.Despawn(dead)
	from.set(a, "A", b)
	wantLosses(t, from, to)
	if to.Despawn(b); to.Alive(a) {
		t.Error("the relation's rule did not apply")
	}
	from.set(b, "A", a)
	from.set(c, "A", dead)
	if loss := new(ecs.LossError); !errors.As(to.Load(from.save()), &loss) || len(loss.Losses) != 2 {
		t.Errorf("want the cycle and the dead target, got %v", loss)
	}
	to.check(to.Load(from.save(), ecs.AllowLoss("game.A")))
	if got := to.text(a, "A") + to.text(b, "A") + to.text(c, "A"); got != "{To: 1v1}{To: none}{To: none}" {
		t.Error(got)
	}
}

func TestEveryWayToReadASnapshotGivesItsBytes(t *testing.T) {
	from, _ := busyWorld(t)
	path := filepath.Join(t.TempDir(), "game.sav")
	loaded, read := worldOf(t, busySchema), worldOf(t, busySchema)
	if err := read.LoadFile(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	opened, err := ecs.Open(from.save())
	from.check(errors.Join(err, loaded.Load(from.save()), from.SaveFile(path), read.LoadFile(path)))
	for _, w := range []*ecs.World{opened, opened.Clone(), loaded.World, read.World} {
		if !bytes.Equal(w.AppendSnapshot(nil), from.save()) {
			t.Error(ecs.Diff(from.World, w))
		}
	}
	if err := read.LoadFile(path, ecs.WithMemoryLimit(100)); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("a file above the limit gives %v", err)
	}
	from.check(os.WriteFile(path, from.save()[:len(from.save())-1], 0o600))
	if err := read.LoadFile(path); !errors.Is(err, ecs.ErrDamaged) || !strings.Contains(err.Error(), path) {
		t.Errorf("a file that was cut short gives %v", err)
	}
}

func TestSnapshotHasTheDocumentedBytes(t *testing.T) {
	const text = `
fragments: {A: {toggle: true, fields: {X: int8, S: {type: string, max: 3}}}}
singletons: {G: {fields: {N: {type: uint16, default: 5}}}}
buffers: {B: {type: uint8, length: 2}}
events: {E: {fields: {V: uint8}}}
systems: {S: {changed: [A], removed: [A], read: [E]}}`
	w := worldOf(t, text, ecs.WithSeed(9))
	a, b, c := w.set(w.spawn(), "A", int8(1), "x"), w.set(w.spawn(), "A", int8(2), ""), w.set(w.spawn(), "A", int8(3), "z")
	w.step(nil)
	w.Despawn(c)
	w.set(b, "A", int8(4), "yy")
	w.Dynamic().SetOn(a, w.record("A"), false)
	w.check(w.Dynamic().Emit(w.record("E"), []byte{7}))
	const descriptor = `{"version":1,"modules":[{"name":"game","fragments":[{"name":"game.Blank0"},` +
		`{"name":"game.A","fields":[{"name":"X","type":"int8"},{"name":"S","type":"string","max":3}],"toggle":true}],` +
		`"singletons":[{"name":"game.G","fields":[{"name":"N","type":"uint16","default":"BQA="}]}],` +
		`"events":[{"name":"game.E","fields":[{"name":"V","type":"uint8"}]}],"buffers":[{"name":"game.B","type":"uint8"}],` +
		`"templates":[{"name":"game.Blank","archetype":true,"parts":[{"fragment":"game.Blank0"}]}],` +
		`"systems":[{"name":"game.S","query":{"changed":["game.A"]},"read":["game.E"],"removed":["game.A"]}]}]}`
	state := wireOf(uint64(1), uint64(9), []uint32{60, 3, 1, 2, 2}, // to the end of the dead
		[]uint32{1, 2}, []byte{0, 0, 0, 1}, uint32(2), a, b, []int8{1, 4}, "x", "yy", []bool{true, false},
		[]bool{true, true}, []int8{1, 2}, "x", "", // the shadow
		uint16(5), uint32(2), []byte{0, 0}, uint32(1), uint8(7), []uint32{0, 0, 0}, uint32(1), c, int8(3), "z")
	want := wireOf([]byte("ECSGSNAP"), []uint32{2, uint32(len(descriptor))}, []byte(descriptor), []uint32{4, 0, 2}, uint16(1), state)
	if want = resealed(want); !bytes.Equal(w.save(), want) {
		t.Errorf("got  %q\nwant %q", w.save(), want)
	}
	released := worldOf(t, text)
	released.check(released.Load(sealSnapshot([]byte(descriptor), state)))
	if !bytes.Equal(released.save(), want) {
		t.Errorf("version 1 loads as %q", released.save())
	}
}

func TestLoadFollowsADeclarationIntoAnotherModule(t *testing.T) {
	from := worldOf(t, "imports: [core]\npackage: old\nfragments: {A: {fields: {V: int8}}}")
	to := worldOf(t, "fragments: {Up: {was: core.Parent, fields: {Entity: entity}}, B: {was: [Z, A], fields: {V: int8}}}")
	parent, child := from.set(from.spawn(), "A", int8(3)), from.spawn()
	_, err := from.Dynamic().SetFragment(child, from.Schema().Fragment("core.Parent"), wireOf(parent))
	from.check(err)
	wantLosses(t, from, to)
	if got := to.text(child, "Up") + to.text(parent, "B"); got != "{Entity: 0v1}{V: 3}" {
		t.Error(got)
	}
}

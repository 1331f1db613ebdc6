package ecs_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// gameOf is worldOf with a data file.
func gameOf(t testing.TB, schema, data string) yamlWorld {
	t.Helper()
	w := worldOf(t, schema)
	assets, err := asset.Load(w.Schema(), fstest.MapFS{"data.yaml": {Data: []byte(data)}})
	w.check(err)
	return yamlWorld{ecs.NewWorld(w.Schema(), ecs.WithAssets(assets)), t}
}

func (w yamlWorld) make(template string) ecs.Entity {
	w.t.Helper()
	e := w.Spawn(ecs.TemplateNamed(w.name(template)))
	if e.IsZero() {
		w.t.Fatalf("there is no template %s", template)
	}
	return e
}

// released is the save of the first release, which names no templates.
func (w yamlWorld) released() []byte { return sealSnapshot(splitSnapshot(w.save())) }

func (w yamlWorld) show(e ecs.Entity) string {
	var parts []string
	for r := range w.Dynamic().Fragments(e) {
		name := strings.TrimPrefix(r.Name, "game.")
		text := name + w.text(e, name)
		if !w.Dynamic().On(e, r) {
			text += " off"
		}
		parts = append(parts, text)
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func (w yamlWorld) want(e ecs.Entity, want string) {
	if w.t.Helper(); w.show(e) != want {
		w.t.Errorf("%v is %s, want %s", e, w.show(e), want)
	}
}

func lossOf(t *testing.T, err error) ecs.Loss {
	t.Helper()
	loss, ok := errors.AsType[*ecs.LossError](err)
	if !ok || len(loss.Losses) != 1 {
		t.Fatalf("got %v, want one loss", err)
	}
	return loss.Losses[0]
}

func TestLoadedEntitiesGainWhatTheirTemplateGained(t *testing.T) {
	from := gameOf(t, `
fragments: {Body: {fields: {X: int8}}, Shield: {}, Gun: {fields: {Ammo: int8}}}
templates: {Unit: {fragments: [Body, Shield]}}
systems: {Break: {remove: [Shield]}}`, "templates: {Tank: {from: Unit, fragments: [Gun]}}")
	unit, broken, tank := from.set(from.make("Unit"), "Body", int8(5)), from.make("Unit"), from.make("Tank")
	from.Dynamic().RemoveFragment(broken, from.record("Shield"))
	for _, save := range [][]byte{from.save(), from.released()} {
		to := gameOf(t, `
fragments: {Body: {fields: {X: int8, Mass: {type: int8, default: 1}}}, Shield: {}, Gun: {fields: {Ammo: int8}},
  Morale: {fields: {Level: int8}}, Stunned: {toggle: true}}
templates: {Unit: {fragments: [Body, Shield, Morale, Stunned], off: Stunned, defaults: {Morale: {Level: 2}, Body: {X: 9}}}}
systems: {Break: {remove: [Shield]}, Greet: {added: [Morale], changed: [Morale]}}`,
			"templates: {Tank: {from: Unit, fragments: [Gun], defaults: {Morale: {Level: 7}, Body: {Mass: 60}}}}")
		to.check(to.Load(save))
		to.check(to.Dynamic().Verify())
		to.want(unit, "Body{X: 5, Mass: 1} Morale{Level: 2} Shield{} Stunned{} off")
		to.want(broken, "Body{X: 0, Mass: 1} Morale{Level: 2} Stunned{} off")
		to.want(tank, "Body{X: 0, Mass: 60} Gun{Ammo: 0} Morale{Level: 7} Shield{} Stunned{} off")
		greeted := 0
		to.step(map[string]func(*schedule.System){"Greet": func(s *schedule.System) { greeted = store.Count(s.Access().Queries[0].Spans()) }})
		if greeted != 3 {
			t.Errorf("%d entities were seen to gain Morale", greeted)
		}
	}
}

func TestAPatchOfDataFilesAloneReachesSavedEntities(t *testing.T) {
	const schema = "fragments: {Body: {}, Armor: {fields: {N: int8}}}"
	from := gameOf(t, schema, "templates: {Tank: {fragments: [Body]}, Truck: {fragments: [Body]}}")
	tank, truck, plated := from.make("Tank"), from.make("Truck"), from.set(from.make("Tank"), "Armor", int8(1))
	to := gameOf(t, schema, "templates: {Bike: {}, Panzer: {was: Tank, fragments: [Body, Armor], defaults: {Armor: {N: 4}}}, Truck: {fragments: [Body]}}")
	to.check(to.Load(from.save()))
	to.want(tank, "Armor{N: 4} Body{}")
	to.want(truck, "Body{}")
	to.want(plated, "Armor{N: 1} Body{}")

	to.Dynamic().RemoveFragment(tank, to.record("Armor"))
	next := gameOf(t, schema, "templates: {Panzer: {fragments: [Body, Armor]}, Truck: {fragments: [Body, Armor]}}")
	next.check(next.Load(to.save()))
	next.want(tank, "Body{}")
	next.want(truck, "Armor{N: 0} Body{}")

	forgetful := gameOf(t, schema, "templates: {Panzer: {fragments: [Body, Armor]}, Truck: {fragments: [Body, Blank0]}}")
	if l := lossOf(t, forgetful.Load(from.save())); l.Name != "game.Tank" || l.Count != 1 {
		t.Errorf("a rename without was gives %v", l)
	}
}

func TestAReleasedSaveIsRefusedWhereItsTemplatesAreAmbiguous(t *testing.T) {
	from := worldOf(t, "fragments: {Body: {fields: {Speed: int8}}}\ntemplates: {Unit: {fragments: [Body]}, Rock: {fragments: [Body]}}")
	unit, rock := from.set(from.make("Unit"), "Body", int8(3)), from.make("Rock")
	const patched = "fragments: {Body: {fields: {Speed: int8}}, Morale: {}}\ntemplates: {Unit: {fragments: [Body, Morale]}, Rock: {fragments: [Body]}}"
	choose := ecs.ChooseTemplate(func(old *ecs.World, e ecs.Entity, candidates []ecs.TemplateID) ecs.TemplateID {
		if !slices.Equal(candidates, []ecs.TemplateID{ecs.TemplateNamed("game.Rock"), ecs.TemplateNamed("game.Unit")}) {
			t.Errorf("the candidates are %v", candidates)
		}
		speed, _ := old.Dynamic().Field(e, "game.Body.Speed")
		return candidates[min(speed.Int(), 1)]
	})
	// A build that changed nothing loads it, and must not pass a guess on as knowledge.
	between := from.Clone()
	from.check(between.Load(from.released()))
	for _, save := range [][]byte{from.released(), between.AppendSnapshot(nil)} {
		to := worldOf(t, patched)
		err := to.Load(save)
		if l := lossOf(t, err); !l.Ambiguous || l.Count != 2 || !strings.Contains(err.Error(), "game.Rock or game.Unit") || to.Len() != 0 {
			t.Errorf("got %v", err)
		}
		to.check(to.Load(save, ecs.AllowAnyLoss()))
		to.want(unit, "Body{Speed: 3}")
		to.check(to.Load(save, choose))
		to.want(unit, "Body{Speed: 3} Morale{}")
		to.want(rock, "Body{Speed: 0}")
	}
	to := worldOf(t, patched)
	to.check(to.Load(from.save()))
	to.want(unit, "Body{Speed: 3} Morale{}")
	to.want(rock, "Body{Speed: 0}")
}

func TestTheTemplateOfAReleasedEntityIsInferred(t *testing.T) {
	for name, c := range map[string]struct {
		old, now string
		// remove is taken from the entity, which is a Unit.
		remove, want string
	}{
		"all candidates gain the same": {
			"templates: {Unit: {fragments: [A]}, Twin: {from: Unit}}", "templates: {Unit: {fragments: [A, C]}, Twin: {from: Unit}}", "", "A{} C{}"},
		"no system can have made it of the larger one": {
			"templates: {Unit: {fragments: [A]}, Big: {fragments: [A, B]}}", "templates: {Unit: {fragments: [A]}, Big: {fragments: [A, B, C]}}", "", "A{}"},
		"a system can": {
			"templates: {Unit: {fragments: [A]}, Big: {fragments: [A, B]}}\nsystems: {S: {remove: [B]}}",
			"templates: {Unit: {fragments: [A]}, Big: {fragments: [A, B, C]}}", "", "refused"},
		"the game took a fragment outside its systems": {
			"templates: {Unit: {fragments: [A, B]}}", "templates: {Unit: {fragments: [A, B, C]}}", "B", "A{} C{}"},
		"it gains a fragment that the schema had": {
			"templates: {Unit: {fragments: [A]}}", "templates: {Unit: {fragments: [A, B]}}", "", "A{} B{}"},
		"a field names it": {
			"templates: {Unit: {fragments: [Kind]}, Twin: {from: Unit}}", "templates: {Unit: {fragments: [Kind, C]}, Twin: {fragments: [Kind]}}", "",
			fmt.Sprintf("C{} Kind{Of: %#08x}", uint32(ecs.TemplateNamed("game.Unit")))},
		"a removed template fits as well": {
			"templates: {Unit: {fragments: [A]}, Twin: {from: Unit}}", "templates: {Unit: {fragments: [A, C]}}", "", "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			const fragments = "fragments: {A: {}, B: {}, Kind: {fields: {Of: {type: template, default: self}}}"
			from, to := worldOf(t, fragments+"}\n"+c.old), worldOf(t, fragments+", C: {}}\n"+c.now)
			e := from.make("Unit")
			if c.remove != "" {
				from.Dynamic().RemoveFragment(e, from.record(c.remove))
			}
			if err := to.Load(from.released()); c.want == "refused" {
				lossOf(t, err)
			} else {
				to.check(err)
				to.want(e, c.want)
			}
		})
	}
}

func TestSavedIDsFollowATemplateOfADataFile(t *testing.T) {
	const schema = "fragments: {Gun: {fields: {Shot: template}}}"
	from := gameOf(t, schema, "templates: {Bullet: {}, Rifle: {fragments: [Gun], defaults: {Gun: {Shot: Bullet}}}}")
	rifle := from.make("Rifle")
	for save, name := range map[string]string{string(from.save()): "game.Bullet", string(from.released()): "game.Gun.Shot"} {
		to := gameOf(t, schema, "templates: {Round: {}, Rifle: {fragments: [Gun]}}")
		if l := lossOf(t, to.Load([]byte(save))); l.Name != name {
			t.Errorf("without was: %v", l)
		}
		to.check(to.Load([]byte(save), ecs.AllowLoss(name)))
		to.want(rifle, "Gun{Shot: none}")

		to = gameOf(t, schema, "templates: {Round: {was: [Slug, Bullet]}, Rifle: {fragments: [Gun]}}")
		to.check(to.Load([]byte(save)))
		to.want(rifle, fmt.Sprintf("Gun{Shot: %#08x}", uint32(ecs.TemplateNamed("game.Round"))))
	}

	from.set(rifle, "Gun", uint32(77)) // it never had a template, so nothing is lost
	to := gameOf(t, schema, "templates: {Rifle: {fragments: [Gun]}}")
	to.check(to.Load(from.save()))
	to.want(rifle, "Gun{Shot: 0x0000004d}")
}

// Each template gains a field with its own number, which shows where every entity came from.
func TestAnEntityKeepsItsTemplateThroughAllThatAWorldDoes(t *testing.T) {
	const fragments = "fragments: {A: {fields: {V: {type: int8, max: 3}}}, B: {toggle: true}"
	const systems = "}\nsystems: {Watch: {changed: [A]}}\n"
	names := []string{"S", "T", "U", "V"}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := gameOf(t, fragments+systems+"templates: {S: {fragments: [A]}, T: {fragments: [A, B]}}", "templates: {U: {fragments: [A]}, V: {fragments: [B]}}")
		model := map[ecs.Entity]int{}
		spawn := func() {
			kind := random.IntN(1 + int(seed)%4)
			template := w.Template(ecs.TemplateNamed("game." + names[kind]))
			if random.IntN(4) == 0 {
				template.Remove(w.record("B"))
			}
			model[w.SpawnFrom(template)] = kind
			for _, e := range w.SpawnFromBatch(template, random.IntN(2)*random.IntN(300)) {
				model[e] = kind
			}
		}
		for range 40 {
			spawn()
			all := slices.Collect(w.Entities(nil))
			switch e := all[random.IntN(len(all))]; random.IntN(8) {
			case 0:
				w.Despawn(e)
				delete(model, e)
			case 1:
				w.set(e, "A", uint16(1), int8(7))
			case 2:
				w.Dynamic().RemoveFragment(e, w.record("A"))
			case 3:
				for range w.Entities(nil) {
					spawn()
					break
				}
			case 4:
				w.World = w.Clone()
			case 5:
				opened, err := ecs.Open(w.save())
				w.check(err)
				save := opened.Clone().AppendSnapshot(nil)
				if !bytes.Equal(save, w.save()) {
					t.Fatal("an opened save is written otherwise")
				}
				w.Reset()
				w.check(w.Restore(save))
			case 6:
				w.step(nil)
			}
			w.check(w.Dynamic().Verify())
		}
		to := gameOf(t, fragments+", Tag: {fields: {N: int8}}"+systems+
			"templates: {S: {fragments: [A, Tag]}, T: {fragments: [A, B, Tag], defaults: {Tag: {N: 1}}}}",
			"templates: {First: {}, U: {fragments: [A, Tag], defaults: {Tag: {N: 2}}}, V: {fragments: [B, Tag], defaults: {Tag: {N: 3}}}}")
		to.check(to.Load(w.save()))
		to.check(to.Dynamic().Verify())
		for e, kind := range model {
			to.want(e, strings.TrimSpace(fmt.Sprintf("%s Tag{N: %d}", w.show(e), kind)))
		}
		// Other data files change no state, and so no row's place.
		same := gameOf(t, fragments+systems+"templates: {S: {fragments: [A]}, T: {fragments: [A, B]}}", "templates: {First: {}, U: {fragments: [A]}, V: {fragments: [B]}}")
		restored := same.Clone()
		same.check(errors.Join(same.Load(w.save()), restored.Restore(w.save())))
		if same.Checksum() != w.Checksum() || !bytes.Equal(same.save(), restored.AppendSnapshot(nil)) {
			t.Fatalf("seed %d: Load and Restore differ: %v", seed, ecs.Diff(same.World, restored))
		}
	}
}

func TestAGamesOwnMigrationReadsTheOldValues(t *testing.T) {
	from := worldOf(t, `
enums: {Team: [Red, Blue]}
fragments: {A: {fields: {Feet: float32, Side: Team, Name: {type: string, max: 9}, Path: {type: vec2, max: 3}, Boss: entity, Ok: bool}}}
singletons: {Score: {fields: {N: int16}}}
buffers: {Tiles: {type: uint8, length: 2}}`)
	e := from.spawn()
	from.set(e, "A", float32(10), uint8(1), "Ann", uint16(2), []float32{1, 2, 3, 4}, e, true)
	from.check(from.Dynamic().SetValue("game.Score", 0, wireOf(int16(-3))))
	from.check(from.Dynamic().SetValue("game.Tiles", 1, []byte{200}))
	to := worldOf(t, "fragments: {A: {fields: {Metres: float64}}}")
	convert := ecs.WithMigration(func(old, now *ecs.World) error {
		d := old.Dynamic()
		a, _ := d.Field(e, "game.A")
		score, _ := d.Singleton("game.Score.N")
		tile, _ := d.Element("game.Tiles", 1)
		got := fmt.Sprintln(a.Field("Side"), a.Field("Side").Int(), a.Field("Name"), a.Field("Path").Elements()[1].Field("Y").Float(),
			a.Field("Boss").Entity() == e, a.Field("Ok").Bool(), score.Int(), tile.Float())
		if got != "Blue 1 Ann 4 true true -3 200\n" {
			t.Errorf("the old values are %s", got)
		}
		for _, path := range []string{"game.A.Metres", "game.A.Feet.X", "game.Nothing", "game.Score"} {
			if _, ok := d.Field(e, path); ok {
				t.Errorf("the old world has %s", path)
			}
		}
		feet, _ := d.Field(e, "game.A.Feet")
		yamlWorld{now, t}.set(e, "A", feet.Float()*0.25)
		return nil
	})
	refusal := errors.New("too old")
	refuse := ecs.WithMigration(func(_, _ *ecs.World) error { return refusal })
	if err := to.Load(from.save(), ecs.AllowAnyLoss(), convert, refuse); !errors.Is(err, refusal) || to.Len() != 0 {
		t.Errorf("a failed migration gives %v, and leaves %d entities", err, to.Len())
	}
	to.check(to.Load(from.save(), ecs.AllowAnyLoss(), convert))
	to.want(e, "A{Metres: 2.5} Blank0{}")
}

func TestAGameLoadsWhatItSavedHoweverEmptyItsLists(t *testing.T) {
	const schema = "fragments: {Route: {fields: {Stops: {type: uint8, max: 60000}}}%s}\ntemplates: {Unit: {fragments: [Route]}}"
	from := worldOf(t, fmt.Sprintf(schema, ""))
	from.SpawnBatch(ecs.TemplateNamed("game.Unit"), 4600) // 276 MB in memory, and 46 kB in a save
	save := from.save()
	if _, err := ecs.Open(save); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("without a schema to trust, it gives %v", err)
	}
	from.Reset()
	to := worldOf(t, fmt.Sprintf(schema, ", New: {}"))
	if to.check(to.Load(save)); to.Len() != 4600 {
		t.Errorf("%d entities were loaded", to.Len())
	}

	const rows = 80_000 // 4.8 GB
	descriptor, _ := splitSnapshot(save)
	handles := make([]uint64, rows)
	for i := range handles {
		handles[i] = 1<<32 | uint64(i)
	}
	huge := sealSnapshot(descriptor, wireOf([2]uint64{}, []uint32{60, rows, 0, 1, 1}, []byte{0, 1}, uint32(rows), handles, [rows]uint16{}))
	if err := to.Load(huge); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("a save beyond the ceiling gives %v", err)
	}
}

func TestDamagedOriginsAreRefusedOrSound(t *testing.T) {
	w := gameOf(t, "fragments: {A: {}, B: {}}\ntemplates: {S: {fragments: [A]}}", "templates: {T: {fragments: [A]}, U: {fragments: [A, B]}}")
	for _, name := range []string{"S", "T", "T", "U"} {
		w.make(name)
	}
	save := w.save()
	descriptor, state := splitSnapshot(save)
	refused := 0
	for i := 16 + len(descriptor); i < len(save)-8-len(state); i++ {
		for _, b := range []byte{0, 1, 3, 9, 0xff} {
			damaged := slices.Clone(save[:len(save)-8])
			damaged[i] = b
			damaged = resealed(damaged)
			opened, err := ecs.Open(damaged)
			restored, loaded := w.Clone(), w.Clone()
			errs := []error{err, restored.Restore(damaged), loaded.Load(damaged, ecs.AllowAnyLoss())}
			for k, world := range []*ecs.World{opened, restored, loaded} {
				if errs[k] == nil {
					w.check(errors.Join(world.Dynamic().Verify(), w.Clone().Restore(world.AppendSnapshot(nil))))
				} else if refused++; !errors.Is(errs[k], ecs.ErrDamaged) {
					t.Errorf("byte %d as %d: %v", i, b, errs[k])
				}
			}
		}
	}
	if refused < 300 {
		t.Errorf("only %d were refused", refused)
	}
}

package ecs_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// release stands in for the generated NewWorld of one release of a game.
func release(healthFields string) *ecs.World {
	text := "package: game\narchetypes: {Hero: {fragments: [Health]}}\nfragments: {Health: {fields: {" + healthFields + "}}}"
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(text)}}, schema.Options{})
	if err := errs.Err(); err != nil {
		log.Fatal(err)
	}
	return ecs.NewWorld(model.Schema)
}

// setHealth stands in for the generated SetHealth.
func setHealth(w *ecs.World, e ecs.Entity, wire ...byte) {
	if _, err := w.Dynamic().SetFragment(e, w.Schema().Fragment("game.Health"), wire); err != nil {
		log.Fatal(err)
	}
}

func printHealth(w *ecs.World, e ecs.Entity) {
	health := w.Schema().Fragment("game.Health")
	wire, _ := w.Dynamic().AppendFragment(nil, e, health)
	fmt.Println(e, health.Type.Format(wire))
}

func ExampleWorld_SaveFile() {
	dir, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "slot1.sav")

	old := release("Hp: {type: uint8, default: 80}")
	hero := old.Spawn(ecs.TemplateNamed("game.Hero"))
	fmt.Println(old.SaveFile(path))

	w := release("Current: {type: int32, was: Hp}, Max: {type: int32, default: 100}")
	fmt.Println(w.LoadFile(path))
	printHealth(w, hero)
	// Output:
	// <nil>
	// <nil>
	// 0v1 {Current: 80, Max: 100}
}

func ExampleAllowLoss() {
	old := release("Hp: uint8, Armor: uint8")
	hero := old.Spawn(ecs.TemplateNamed("game.Hero"))
	setHealth(old, hero, 80, 5)
	save := old.AppendSnapshot(nil)

	w := release("Hp: uint8")
	fmt.Println(w.Load(save))
	fmt.Println(w.Load(save, ecs.AllowLoss("game.Health.Armor")))
	printHealth(w, hero)
	// Output:
	// loading would lose data; if a name changed add `was:` to the schema or data file, or else pass it to AllowLoss:
	//   game.Health.Armor: the field was removed (1 in this save)
	// <nil>
	// 0v1 {Hp: 80}
}

func ExampleOpen() {
	game := release("Hp: {type: uint8, default: 80}")
	game.Spawn(ecs.TemplateNamed("game.Hero"))

	w, err := ecs.Open(game.AppendSnapshot(nil), ecs.WithMemoryLimit(16<<20))
	if err != nil {
		log.Fatal(err)
	}
	for e := range w.Entities(nil) {
		printHealth(w, e)
	}
	// Output: 0v1 {Hp: 80}
}

func ExampleDiff() {
	host := release("Hp: uint8, Plates: {type: uint8, count: 2}")
	hero := host.Spawn(ecs.TemplateNamed("game.Hero"))
	guest := host.Clone()
	setHealth(guest, hero, 0, 0, 7)

	fmt.Println(ecs.Diff(host, guest))
	// Output: fragment game.Health.Plates[1] of 0v1: 0 != 7
}

func ExampleBreakingChanges() {
	saves, wire := ecs.BreakingChanges(release("Hp: int32").Schema(), release("Hp: int16").Schema())
	fmt.Println(saves)
	fmt.Println(wire)
	// Output:
	// [game.Health.Hp: int32 does not always fit int16]
	// [game.Health: the fragment changed]
}

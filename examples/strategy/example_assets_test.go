package strategy_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

func Example_load() {
	assets, err := asset.Load(game.Schema(), os.DirFS("."), "data")
	if err != nil {
		log.Fatal(err)
	}
	w := game.NewWorld(ecs.WithAssets(assets))
	tank := w.Spawn(ecs.TemplateNamed("game.Tank"))
	fmt.Println(w.HealthCurrent(tank)) // 300 true
	fmt.Println(len(w.Roster()))       // 3
	// Output:
	// 300 true
	// 3
}

func Example_section() {
	files := fstest.MapFS{"waves.yaml": {Data: []byte("wave: [Unit, Raider]\ntemplates: {Raider: {from: Unit}}")}}
	var wave []ecs.TemplateID
	waves := asset.Section{Key: "wave", Read: func(r *asset.Reader, n *source.Node) {
		for _, item := range n.Items() {
			if name, _, ok := r.Scope.Resolve(item, desc.ClassTemplate); ok {
				wave = append(wave, ecs.TemplateNamed(name))
			}
		}
	}}
	assets, err := asset.Loader{Schema: game.Schema(), Sections: []asset.Section{waves}}.Load(files)
	if err != nil {
		log.Fatal(err)
	}
	w := game.NewWorld(ecs.WithAssets(assets))
	for _, id := range wave {
		w.Spawn(id)
	}
	fmt.Println(w.Units().Count())
	// Output: 2
}

package asset_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func ExampleLoad() {
	files := fstest.MapFS{
		"props.yaml": {Data: []byte(`
templates:
  Boulder:
    from: Spatial
    defaults: {Transform: {Scale: [3, 3, 2]}}
`)},
		"typo.yaml": {Data: []byte("templates: {Pebble: {from: Spacial}}")},
	}
	assets, err := asset.Load(core.Schema(), files, "props.yaml") // a game passes its own Schema()
	if err != nil {
		log.Fatal(err)
	}
	w := core.NewWorld(ecs.WithAssets(assets))
	fmt.Println(w.TransformScale(w.Spawn(ecs.TemplateNamed("core.Boulder"))))

	_, err = asset.Load(core.Schema(), files, "typo.yaml")
	fmt.Println(err)
	// Output:
	// {3 3 2} true
	// typo.yaml:1:28: Spacial is not a template: did you mean Spatial?
}

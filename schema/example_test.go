package schema_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

func ExampleLoad() {
	model, faults := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(`
fragments:
  Body: {fields: {At: vec3}}
systems:
  Draw: {read: [Body], after: [Move]}
  Move: {write: [Body]}
`)}}, schema.Options{Package: "game"})
	if err := faults.Err(); err != nil {
		log.Fatal(err)
	}
	for _, system := range model.Schema.Systems {
		fmt.Println(system.Name, "at", model.Pos(system))
	}
	// Output:
	// game.Move at schema.yaml:6:3
	// game.Draw at schema.yaml:5:3
}

package desc_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A tool reads any world's layout from its Schema. This one is linked by hand.
func Example() {
	s, err := desc.Link(&desc.Module{Name: "game", Fragments: []*desc.Record{{
		Name:   "game.Body",
		Fields: []*desc.Field{{Name: "At", TypeName: "vec2"}, {Name: "Ammo", TypeName: "uint8", Max: 4}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	body := s.Fragment("game.Body")
	for _, field := range body.Fields {
		fmt.Printf("%s takes %d to %d bytes\n", field.Name, field.Type.MinWire, field.Type.MaxWire)
	}
	fmt.Println(body.Field("Ammo").Type.Format([]byte{2, 0, 30, 5}))
	// Output:
	// At takes 8 to 8 bytes
	// Ammo takes 2 to 6 bytes
	// [30, 5]
}

package kernel_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func ExampleCompile() {
	body := &desc.Record{Name: "game.Body", Fields: []*desc.Field{{Name: "At", TypeName: "vec3"}, {Name: "Motion", TypeName: "vec3"}}}
	linked, err := desc.Link(&desc.Module{Name: "game", Fragments: []*desc.Record{body}})
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{"Body.At += Body.Motion * dt", "Body.At += Body.Moton * dt"} {
		compiled, faults := kernel.Compile(kernel.Spec{
			Name: "move", Source: text, Schema: linked, Module: "game",
			Bindings: []kernel.Binding{{Record: linked.Fragment("game.Body"), Write: true}},
		})
		for _, fault := range faults {
			fmt.Printf("%d:%d: %s\n", fault.Line, fault.Col, fault.Message)
		}
		if compiled != nil {
			fmt.Println("vectorized:", compiled.PortableReason() == "")
		}
	}
	// Output:
	// vectorized: true
	// 1:17: Body has no field Moton: did you mean Motion?
}

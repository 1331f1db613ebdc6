package source_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/schema/source"
)

// Reading goes on after a fault, so one run reports them all.
func ExampleParse() {
	var faults source.Errors
	root, _ := source.Parse(source.File{Name: "door.yaml", Data: []byte("name: front_door\nlocked: maybe\nhinge: left\n")}, &faults)
	fields, _ := root.Fields(&faults, "name", "locked", "hinges")
	name, _ := fields["name"].Value.Name(&faults)
	fields["locked"].Value.Bool(&faults)

	fmt.Println(name)
	fmt.Println(faults.Sorted())
	// Output:
	// FrontDoor
	// door.yaml:2:9: "maybe" is not a bool: write true or false
	// door.yaml:3:1: unknown key "hinge": did you mean hinges?
}

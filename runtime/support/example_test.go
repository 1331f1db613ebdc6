package support_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/support"
)

// This is the body of the String method that ecsgen generates for an enum.
func ExampleEnumString() {
	fmt.Println(support.EnumString("Team", 1, "Red", "Blue"))
	fmt.Println(support.EnumString("Team", 7, "Red", "Blue"))
	// Output:
	// Blue
	// Team(7)
}

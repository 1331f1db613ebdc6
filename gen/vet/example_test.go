package vet_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/gen/vet"
)

// Any go/analysis driver, such as multichecker.Main, takes the suite.
func ExampleAnalyzers() {
	for _, analyzer := range vet.Analyzers() {
		fmt.Print(analyzer.Name, " ")
	}
	// Output:
	// allow reach fuse math toint intsize capacity maporder clock random goroutine sort readonly outside
}

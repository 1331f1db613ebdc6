package main

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/cmd/ecsgen/internal/listing"
	"github.com/ecsgen/ecsgen/schema"
)

var updateAPI = flag.Bool("update-api", false, "write additions to docs/exported.txt")

func commandFeatures() (lines []string) {
	for _, c := range commands {
		lines = append(lines, "command "+c.name)
		flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
		c.setup(flags)
		flags.VisitAll(func(f *flag.Flag) {
			lines = append(lines, fmt.Sprintf("command %s, flag -%s, default %q", c.name, f.Name, f.DefValue))
		})
	}
	slices.Sort(lines)
	return lines
}

func TestAPIIsAsListed(t *testing.T) {
	exported, err := listing.Go("../..", modulePath, "benchmarks", "cmd", "examples", "generated/internal")
	if err != nil {
		t.Fatal(err)
	}
	keys, err := listing.Keys(schema.JSONSchema())
	if err != nil {
		t.Fatal(err)
	}
	if err := listing.Check("../../docs/exported.txt", slices.Concat(commandFeatures(), exported, keys), *updateAPI); err != nil {
		t.Errorf("the API is not as docs/exported.txt lists it (see docs/compatibility.md): %v", err)
	}
}

package main

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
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

// promisedOf has the packages that export more than is promised, with the names that are. See docs/compatibility.md.
var promisedOf = map[string]string{
	"gen": "", "schema": "", "runtime/support": "", "runtime/delta": "", "runtime/alloctest": "", "runtime/chromiumtest": "",
	"gen/vet":           "Analyzers",
	"runtime/hierarchy": "NewSystems",
	"runtime/desc": `Schema|Module|Import|Decl|Constant|Enum|EnumValue|Record|Field|Buffer|Resource|Template|Part|Query|System|Type|` +
		`(Class|Kind|Relation)\w*|Phase[A-Z]\w*|Local|ModuleOf|ID|Builtin|Schema\.(Lookup|Fragment|System|Module)|Record\.Field`,
}

// featureName matches a line of the listing: its package, and then a method's receiver, if any, and the name.
var featureName = regexp.MustCompile(`^pkg (\S+), \w+ (?:\(\*?(\w+)\) )?(\w+)`)

func isUnpromised(line string) bool {
	parts := featureName.FindStringSubmatch(line)
	name := strings.TrimPrefix(parts[2]+"."+parts[3], ".")
	promised, partly := promisedOf[parts[1]]
	return strings.HasPrefix(name, "Ecsgen") || partly && !regexp.MustCompile(`^(`+promised+`)$`).MatchString(name)
}

func TestAPIIsAsListed(t *testing.T) {
	exported, err := listing.Go("../..", modulePath, "benchmarks", "cmd", "examples", "generated/internal")
	if err != nil {
		t.Fatal(err)
	}
	exported = slices.DeleteFunc(exported, isUnpromised)
	keys, err := listing.Keys(schema.JSONSchema())
	if err != nil {
		t.Fatal(err)
	}
	if err := listing.Check("../../docs/exported.txt", slices.Concat(commandFeatures(), exported, keys), *updateAPI); err != nil {
		t.Errorf("the API is not as docs/exported.txt lists it (see docs/compatibility.md): %v", err)
	}
}

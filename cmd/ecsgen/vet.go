package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/ecsgen/ecsgen/gen/vet"
)

func vetPackages(flags *flag.FlagSet) action {
	var config vet.Config
	fix := flags.Bool("fix", false, "round the products that may fuse, in the current module's files")
	flags.BoolVar(&config.Tests, "tests", false, "check test files too")
	flags.StringVar(&config.Tags, "tags", "", "build `TAGS`, separated by commas")
	return func(args []string, _, stderr io.Writer) error {
		if len(args) == 0 {
			return usageError("name the packages, such as ./...")
		}
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		findings, err := vet.Check(config, args...)
		if err == nil && *fix {
			var left []vet.Finding
			if left, err = vet.Fix(moduleRoot(dir), findings); err == nil && len(left) < len(findings) {
				findings, err = vet.Check(config, args...)
			}
		}
		if err != nil || len(findings) == 0 {
			return err
		}
		for _, f := range findings {
			if name, err := filepath.Rel(dir, f.Position.Filename); err == nil && filepath.IsLocal(name) {
				f.Position.Filename = name
			}
			fmt.Fprintln(stderr, f)
		}
		return errReported
	}
}

// moduleRoot returns the nearest folder with a go.mod, or else dir.
func moduleRoot(dir string) string {
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Stat(filepath.Join(d, "go.mod")); err == nil {
			return d
		}
	}
	return dir
}

// serveGoVet answers and exits if the caller is go vet -vettool, and otherwise returns.
func serveGoVet(args []string) {
	if len(args) == 0 {
		return
	}
	unit := strings.HasSuffix(args[len(args)-1], ".cfg") && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
	if unit || args[0] == "-V=full" || args[0] == "-flags" {
		unitchecker.Main(vet.Analyzers()...)
	}
}

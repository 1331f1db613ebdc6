package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func check(flags *flag.FlagSet) action {
	var against []string
	flags.Func("against", "list the breaking changes since `OLD`: a save, or a schema file (repeat it for each file)", func(path string) error {
		against = append(against, path)
		return nil
	})
	return withSchema(flags, func(p *gen.Package, stdout, stderr io.Writer) error {
		if len(against) == 0 {
			return nil
		}
		old, err := oldSchema(against, p.Dir)
		if err != nil {
			return err
		}
		saves, wire := ecs.BreakingChanges(old, p.Schema)
		printChanges(stdout, "Saves load without loss.", "Saves that hold this data would lose it:", saves)
		printChanges(stdout, "The wire is unchanged.", "The wire breaks, so old builds and replays cannot play with this one:", wire)
		if len(saves) == 0 {
			return nil
		}
		fmt.Fprintln(stderr, "saves would lose data: if a name changed add `was:`, or else load them with ecs.AllowLoss")
		return errReported
	})
}

// oldSchema reads schema files as if they were in dir, so that a copy kept
// elsewhere has the same package name and imports.
func oldSchema(paths []string, dir string) (*desc.Schema, error) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		switch w, err := ecs.Open(data); {
		case errors.Is(err, ecs.ErrNotSnapshot):
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case len(paths) > 1:
			return nil, usageError(path + " is a save, which holds a whole schema: give -against once")
		default:
			return w.Schema(), nil
		}
	}
	p, err := gen.Load(paths, dir)
	if err != nil {
		return nil, err
	}
	return p.Schema, nil
}

func printChanges(w io.Writer, none, some string, changes []ecs.Change) {
	if len(changes) == 0 {
		fmt.Fprintln(w, none)
		return
	}
	fmt.Fprintln(w, some)
	for _, c := range changes {
		fmt.Fprintf(w, "  %v\n", c)
	}
}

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
	var data []string
	flags.Func("data", "validate the data files and maps in `DIR`, or one file (repeat it for more)", func(path string) error {
		data = append(data, path)
		return nil
	})
	loader := loaderFlags(flags)
	return withSchema(flags, func(p *gen.Package, stdout, stderr io.Writer) error {
		if err := checkData(loader(p.Schema), data); err != nil || len(against) == 0 {
			return err
		}
		old, save, err := oldSchema(against, p.Dir)
		if err != nil {
			return err
		}
		saves, wire := ecs.BreakingChanges(old, p.Schema)
		saves = append(saves, ambiguities(save, p.Schema)...)
		printChanges(stdout, "Saves load without loss.", "Saves that hold this data would lose it:", saves)
		printChanges(stdout, "The wire is unchanged.", "The wire breaks, so old builds cannot play with this one, nor their replays be verified:", wire)
		if len(saves) == 0 {
			return nil
		}
		fmt.Fprintln(stderr, "saves would lose data: if a name changed add `was:`, or else load them with ecs.AllowLoss")
		return errReported
	})
}

// oldSchema reads schema files as if they were in dir, so that a copy kept
// elsewhere has the same package name and imports. save is set if the path is one.
func oldSchema(paths []string, dir string) (old *desc.Schema, save []byte, err error) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		switch w, err := ecs.Open(data); {
		case errors.Is(err, ecs.ErrNotSnapshot):
		case err != nil:
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		case len(paths) > 1:
			return nil, nil, usageError(path + " is a save, which holds a whole schema: give -against once")
		default:
			return w.Schema(), data, nil
		}
	}
	p, err := gen.Load(paths, dir)
	if err != nil {
		return nil, nil, err
	}
	return p.Schema, nil, nil
}

// ambiguities returns the entities of a save whose template Load cannot tell. The other losses
// of this load depend on data files, which check does not have.
func ambiguities(save []byte, schema *desc.Schema) (changes []ecs.Change) {
	if save == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*ecs.LossError](ecs.NewWorld(schema).Load(save)); ok {
		for _, l := range refusal.Losses {
			if l.Ambiguous {
				changes = append(changes, ecs.Change{Name: l.Name, Reason: l.Reason + ": decide with ecs.ChooseTemplate"})
			}
		}
	}
	return changes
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

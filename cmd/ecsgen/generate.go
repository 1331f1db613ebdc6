package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"

	"github.com/ecsgen/ecsgen/gen"
)

// withSchema returns an action that loads the schema in its arguments first.
func withSchema(flags *flag.FlagSet, act func(p *gen.Package, stdout, stderr io.Writer) error) action {
	out := flags.String("out", "", "the generated code belongs in `DIR` (default: beside the first schema)")
	return func(args []string, stdout, stderr io.Writer) error {
		if len(args) == 0 {
			return usageError("name the schema's YAML files")
		}
		p, err := gen.Load(args, *out)
		if err != nil {
			return err
		}
		return act(p, stdout, stderr)
	}
}

func generate(flags *flag.FlagSet) action {
	return withSchema(flags, func(p *gen.Package, _, _ io.Writer) error {
		// An interrupt, as from ecsgen watch, would leave half the files and a staging folder.
		_, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return p.Write()
	})
}

func diff(flags *flag.FlagSet) action {
	return withSchema(flags, func(p *gen.Package, stdout, stderr io.Writer) error {
		changes, err := p.Changes()
		if err != nil || len(changes) == 0 {
			return err
		}
		for _, c := range changes {
			state := "out of date"
			if c.Old == nil {
				state = "missing"
			} else if c.New == nil {
				state = "no longer generated"
			}
			fmt.Fprintf(stdout, "%s: %s\n", c.Path, state)
		}
		fmt.Fprintln(stderr, "the generated code is stale: run go generate")
		return errReported
	})
}

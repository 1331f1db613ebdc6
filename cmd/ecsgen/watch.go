package main

import (
	"flag"
	"io"
	"strings"

	"github.com/ecsgen/ecsgen/cmd/ecsgen/internal/watch"
)

func watchGame(flags *flag.FlagSet) action {
	tags := flags.String("tags", "", "build `TAGS`, separated by commas")
	return func(args []string, stdout, stderr io.Writer) error {
		c := watch.Config{Package: ".", Args: args, Tags: *tags, Stdout: stdout, Stderr: stderr}
		if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			c.Package, c.Args = args[0], args[1:]
		}
		return watch.Run(c)
	}
}

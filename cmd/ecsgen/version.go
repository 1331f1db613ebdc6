package main

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

const modulePath = "github.com/ecsgen/ecsgen"

// ownModule returns ecsgen's entry in the build information, whether it was
// built as the main module or as a tool of another.
func ownModule() debug.Module {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == modulePath {
				return *m
			}
		}
	}
	return debug.Module{Path: modulePath, Version: "(devel)"}
}

func version(*flag.FlagSet) action {
	return func(args []string, stdout, _ io.Writer) error {
		if len(args) > 0 {
			return errNoArguments
		}
		_, err := fmt.Fprintln(stdout, "ecsgen", ownModule().Version, runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
		return err
	}
}

package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// demoMain replaces the starter's main.go, which is kept free of stopwatches so that it reads well.
//
//go:embed demo_main.go.txt
var demoMain []byte

func demo(flags *flag.FlagSet) action {
	clone := replaceFlag(flags)
	return func(args []string, stdout, stderr io.Writer) error {
		if len(args) > 0 {
			return errNoArguments
		}
		dir, err := os.MkdirTemp("", "ecsgen-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		fmt.Fprintln(stdout, "generating the starter game (ecsgen init DIR writes one to keep)")
		if err := writeStarter(dir, "example.com/demo", *clone); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "main.go"), demoMain, 0o666); err != nil {
			return err
		}
		fmt.Fprintln(stdout, "building it")
		game := filepath.Join(dir, "demo.exe") // Windows needs the suffix, and others ignore it
		for _, cmd := range []*exec.Cmd{goCommand(dir, outsideWorkspace, "build", "-buildvcs=false", "-o", game, "."), exec.Command(game)} {
			cmd.Stdout, cmd.Stderr = stdout, stderr
			var exit *exec.ExitError
			if err := cmd.Run(); errors.As(err, &exit) && exit.Exited() {
				return errReported
			} else if err != nil {
				return err
			}
		}
		return nil
	}
}

// Buildweb makes the browser build in the folder dist, or in the one that it is given.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed index.html
var page []byte

func main() {
	flag.Parse()
	folder := cmp.Or(flag.Arg(0), "dist")
	if err := build(folder); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("built %s; serve it with: go run ./cmd/server -web %[1]s\n", folder)
}

func build(folder string) error {
	compile := exec.Command("go", "build", "-ldflags=-s -w", "-o", filepath.Join(folder, "skirmish.wasm"), "github.com/ecsgen/ecsgen/examples/skirmish")
	compile.Env, compile.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := compile.Run(); err != nil {
		return err
	}
	// The loader must be that of the Go which compiled the game.
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "wasm_exec.js"), loader, 0o644),
		os.WriteFile(filepath.Join(folder, "index.html"), page, 0o644),
	)
}

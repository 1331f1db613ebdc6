// Buildweb makes the browser build in the folder dist, or in the one that it is given.
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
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
var page string

func main() {
	flag.Parse()
	folder := cmp.Or(flag.Arg(0), "dist")
	if err := build(folder); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("built %s; serve it with: go run ./cmd/server -web %[1]s\n", folder)
}

// build compresses the game itself, so that it is small from any web server. The page unpacks it.
func build(folder string) error {
	game, err := compile()
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(game)
	if err := errors.Join(err, w.Close()); err != nil {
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
	fill := strings.NewReplacer("{{loader}}", string(loader), "{{packed}}", fmt.Sprint(packed.Len()), "{{unpacked}}", fmt.Sprint(len(game)))
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "skirmish.wasm.gz"), packed.Bytes(), 0o644),
		os.WriteFile(filepath.Join(folder, "index.html"), []byte(fill.Replace(page)), 0o644),
	)
}

func compile() ([]byte, error) {
	scratch, err := os.MkdirTemp("", "skirmish")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "skirmish.wasm")
	command := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "github.com/ecsgen/ecsgen/examples/skirmish")
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	if err := command.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

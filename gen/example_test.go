package gen_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/gen"
)

// This is what ecsgen generate does.
func Example() {
	dir, err := os.MkdirTemp("", "game")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "schema.yaml")
	if err := os.WriteFile(path, []byte("package: game\nfragments: {Health: {fields: {Points: int32}}}"), 0o666); err != nil {
		log.Fatal(err)
	}

	p, err := gen.Load([]string{path}, "")
	if err != nil {
		log.Fatal(err)
	}
	if err := p.Write(); err != nil {
		log.Fatal(err)
	}
	code, err := os.ReadFile(filepath.Join(dir, "ecs_types.gen.go"))
	if err != nil {
		log.Fatal(err)
	}
	stale, err := p.Changes()
	fmt.Println(bytes.Contains(code, []byte("type Health struct")), len(stale), err)
	// Output: true 0 <nil>
}

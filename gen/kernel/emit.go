package kernel

import (
	"bytes"
	"fmt"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"

	"github.com/ecsgen/ecsgen/gen/kernel/internal/portable"
)

const (
	portableFile = "ecs_kernels.gen.go"
)

// Emit returns the files of package pkg that hold the kernels, by name. Each
// starts with the comment header. Without kernels there are no files, and without
// a vectorized one there is only ecs_kernels.gen.go.
func Emit(pkg string, header string, kernels []*Kernel) (map[string][]byte, error) {
	files := map[string][]byte{}
	if len(kernels) == 0 {
		return files, nil
	}
	loops := newFile(pkg, header, "")
	for _, k := range kernels {
		w := portable.NewWriter(k.target, k.name, k.program)
		k.target.NameImports(loops)
		loops.Add(w.PlainEntry()).Line()
		loops.Add(w.Loop()).Line()
	}
	var err error
	files[portableFile], err = render(portableFile, loops)
	return files, err
}

func newFile(pkg, header, constraint string) *jen.File {
	f := jen.NewFile(pkg)
	f.NoFormat = true
	f.HeaderComment(header)
	if constraint != "" {
		f.HeaderComment("\n//go:build " + constraint)
	}
	return f
}

// render formats f as goimports does, which also groups its imports.
func render(name string, f *jen.File) ([]byte, error) {
	var raw bytes.Buffer
	if err := f.Render(&raw); err != nil {
		return nil, fmt.Errorf("writing %s: %w", name, err)
	}
	text, err := imports.Process(name, raw.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	if err != nil {
		return nil, fmt.Errorf("formatting %s: %w", name, err)
	}
	return text, nil
}

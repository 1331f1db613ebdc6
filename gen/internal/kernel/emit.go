package kernel

import (
	"bytes"
	"fmt"

	"github.com/dave/jennifer/jen"
	"golang.org/x/tools/imports"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/avx2"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/neon"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/portable"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
)

const (
	portableFile = "ecs_kernels.gen.go"
	vectorFile   = "ecs_kernels_vector.gen.go"
	otherFile    = "ecs_kernels_other.gen.go"

	withAssembly    = "//go:build (amd64 || arm64) && !purego\n\n"
	withoutAssembly = "//go:build !(amd64 || arm64) || purego\n\n"
)

// targets has the back end for each GOARCH that has one.
var targets = map[string]*vector.Target{"amd64": avx2.Target, "arm64": neon.Target}

// Emit returns the files of package pkg that hold the kernels, by name. Each
// starts with the comment header. Without kernels there are no files, and without
// a vectorized one there is only ecs_kernels.gen.go.
func Emit(pkg string, header string, kernels []*Kernel) (map[string][]byte, error) {
	goFiles := map[string]*jen.File{}
	var vectorized []*Kernel
	for _, k := range kernels {
		add := func(name string, declarations ...jen.Code) {
			if goFiles[name] == nil {
				goFiles[name] = jen.NewFile(pkg)
			}
			k.target.NameImports(goFiles[name])
			for _, declaration := range declarations {
				goFiles[name].Add(declaration).Line()
			}
		}
		w := portable.NewWriter(k.target, k.name, k.program)
		if k.HasPlan() {
			add(portableFile, w.Plan(k.needs(), k.uses()))
		}
		if k.vector == nil {
			add(portableFile, w.PlainEntry(), w.Loop())
			continue
		}
		add(portableFile, w.Loop())
		add(otherFile, w.PlainEntry())
		entry, stub := portable.NewWriter(k.target, k.name, k.vector).VectorEntry(vector.Params(k.vector))
		add(vectorFile, entry, stub)
		vectorized = append(vectorized, k)
	}

	files, comment := map[string][]byte{}, "// "+header+"\n\n"
	constraints := map[string]string{vectorFile: withAssembly, otherFile: withoutAssembly}
	var err error
	for name, f := range goFiles {
		if files[name], err = render(name, comment+constraints[name], f); err != nil {
			return nil, err
		}
	}
	if len(vectorized) == 0 {
		return files, nil
	}
	for arch, target := range targets {
		assembly := vector.File{Target: target}
		for _, k := range vectorized {
			assembly.Add(k.name+"KernelVector", k.vector)
		}
		files["ecs_kernels_"+arch+".gen.s"] = assembly.Text(comment + "//go:build " + arch + " && !purego\n\n")
	}
	return files, nil
}

// render formats f as goimports does, which also groups its imports.
func render(name, preamble string, f *jen.File) ([]byte, error) {
	raw := bytes.NewBufferString(preamble)
	f.NoFormat = true
	if err := f.Render(raw); err != nil {
		return nil, fmt.Errorf("writing %s: %w", name, err)
	}
	text, err := imports.Process(name, raw.Bytes(), &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
	if err != nil {
		return nil, fmt.Errorf("formatting %s: %w", name, err)
	}
	return text, nil
}

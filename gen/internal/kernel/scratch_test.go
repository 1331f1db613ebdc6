package kernel_test

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

var scratchDir = flag.String("scratch", "", "keep the generated module in this folder")

var arch = flag.String("arch", "", "run the generated code as this GOARCH; arm64 needs qemu-aarch64")

const modulePath = "github.com/ecsgen/ecsgen"

// A job and an outcome are what testdata/runner.go.txt reads and writes.
type job struct {
	Kernel  int
	Columns [][]byte
	Ranges  [][2]int
}

type outcome struct {
	Changed [][2]map[int][]byte
	Allocs  int
	When    []bool
	Vector  bool
}

func goName(name string) string { return strings.TrimPrefix(name, "game.") }

func goType(t *desc.Type) string {
	switch t.Kind {
	case desc.KindArray:
		return fmt.Sprintf("[%d]%s", t.Len, goType(t.Elem))
	case desc.KindList, desc.KindString:
		return fmt.Sprintf("struct{ n uint16; items [%d]%s }", t.Len, goType(t.Elem))
	}
	return cmp.Or(map[string]string{
		"entity": "ecs.Entity", "template": "ecs.TemplateID", "vec2": "detmath.Vec2", "vec3": "detmath.Vec3", "quat": "detmath.Quat",
	}[t.Name], goName(t.Name))
}

// declarations returns the Go types and constants of a module.
func declarations(m *desc.Module) string {
	var b strings.Builder
	for _, k := range m.Constants {
		fmt.Fprintf(&b, "const %s %s = %s\n", desc.Local(k.Name), k.TypeName, k.Value)
	}
	for _, e := range slices.Concat(m.Enums, m.Flags) {
		fmt.Fprintf(&b, "type %s uint%d\n", desc.Local(e.Name), 8*e.Type.Size)
		for i, v := range e.Values {
			if e.Type.Kind == desc.KindFlags {
				i = 1 << i
			}
			fmt.Fprintf(&b, "const %[1]s%s %[1]s = %[3]d\n", desc.Local(e.Name), v.Name, i)
		}
	}
	for _, r := range m.Records() {
		fmt.Fprintf(&b, "type %s struct {\n", desc.Local(r.Name))
		for _, f := range r.Fields {
			fmt.Fprintln(&b, f.Name, strings.TrimPrefix(goType(f.Type), m.Name+"."))
		}
		b.WriteString("}\n")
	}
	return b.String()
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// scratch writes a module with the kernels k0, k1 and so on, the conditions and a runner.
func scratch(t *testing.T, kernels []*kernel.Kernel, conditions []string) string {
	t.Helper()
	files, err := kernel.Emit("main", header, kernels)
	if err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	table, whens := "var kernels = [][2]kernelFunc{\n", jen.NewFile("main")
	for i := range kernels {
		table += fmt.Sprintf("{k%[1]dKernel, k%[1]dKernelPortable},\n", i)
	}
	table += "}\nvar conditions = []func(*World) bool{\n"
	for i, source := range conditions {
		code, errs := kernel.Condition(conditionSpec(fmt.Sprint("c", i), source))
		if errs != nil {
			t.Fatalf("%s: %v", source, errs)
		}
		whens.Add(code)
		table += fmt.Sprintf("c%dWhen,\n", i)
	}
	detmath := fmt.Sprintf("import %q\n", modulePath+"/runtime/detmath")
	for name, text := range map[string]string{
		"go.mod": strings.Replace(read(t, root+"/go.mod"), modulePath, "example.com/game", 1) +
			fmt.Sprintf("require %[1]s v0.0.0\nreplace %[1]s => %q\n", modulePath, root),
		"go.sum":       read(t, root+"/go.sum"),
		"main.go":      read(t, "testdata/runner.go.txt"),
		"when.go":      whens.GoString(),
		"core/core.go": "package core\n" + detmath + declarations(schema.Module("core")),
		"types.go": fmt.Sprintf("package main\n%simport %q\nimport %q\n%s%s}\n",
			detmath, modulePath+"/runtime/ecs", "example.com/game/core", declarations(schema.Root), table),
	} {
		files[name] = []byte(text)
	}
	dir := cmp.Or(*scratchDir, t.TempDir())
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func goTool(t *testing.T, dir string, stdin *bytes.Buffer, args ...string) *bytes.Buffer {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, stdin, &stdout, &stderr
	cmd.Env = append(os.Environ(), "GOWORK=off", "GOARCH="+*arch)
	if err := cmd.Run(); err != nil {
		t.Fatalf("go %s: %v\n%.4000s", args[0], err, &stderr)
	}
	return &stdout
}

func runJobs(t *testing.T, dir string, jobs []job) []outcome {
	t.Helper()
	var in bytes.Buffer
	encoder := gob.NewEncoder(&in)
	for _, j := range jobs {
		if err := encoder.Encode(j); err != nil {
			t.Fatal(err)
		}
	}
	run := []string{"run", "."}
	if *arch == "arm64" {
		run = []string{"run", "-exec", "qemu-aarch64", "."}
	}
	decoder := gob.NewDecoder(goTool(t, dir, &in, run...))
	outcomes := make([]outcome, len(jobs))
	for i := range outcomes {
		if err := decoder.Decode(&outcomes[i]); err != nil {
			t.Fatal(err)
		}
	}
	return outcomes
}

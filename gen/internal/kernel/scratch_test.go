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
	"runtime"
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

// testdata/runner.go.txt reads a layout, and then answers each job with an outcome.
type (
	layout struct {
		Rows, Addresses int
		Needs           map[desc.Need]int
		Tables          map[desc.Need][]int
		// Targets has the region of each buffer and singleton that is written, and the size of its values.
		Targets map[string][2]int
	}
	job struct {
		Kernel  int
		Regions [][]byte
		Ranges  [][2]int
		Calls   []call
	}
	// A call is one of a function's Go twin.
	call struct {
		Function string
		Args     [][]byte
	}
	outcome struct {
		// Runs has, for each range, that of the entry point and that of the portable loop.
		Runs    [][2]run
		Results [][][]byte
		Allocs  int
		When    []bool
		Vector  bool
	}
	run struct {
		Changed map[int][]byte
		Effects []effect
		Panic   string
	}
	effect struct {
		Kind, Name string
		Entity     uint64
		Value      []byte
	}
)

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
		"ivec2": "detmath.IVec2", "ivec3": "detmath.IVec3",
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

const archetypes = "type Grunt GruntParts\nfunc DefaultGrunt() Grunt { return Grunt{Body{Life: 1}, Position{X: 7}} }\n"

// scratch writes a module with the kernels, their functions, the conditions and a runner.
func scratch(t *testing.T, specs []kernel.Spec, conditions []string) (dir string, vectorized int) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the runner needs mmap")
	}
	var kernels []*kernel.Kernel
	table, functions, whens := "var kernels = []compiled{\n", "var functions = map[string]any{\n", jen.NewFile("main")
	for _, s := range specs {
		k, plan := compile(t, s), "new(support.Plan)"
		if kernels = append(kernels, k); k.PortableReason() == "" {
			vectorized++
		}
		if k.HasPlan() {
			plan = "&" + s.Name + "KernelPlan"
		}
		table += fmt.Sprintf("{[2]kernelFunc{%[1]sKernel, %[1]sKernelPortable}, %s},\n", s.Name, plan)
		for _, f := range s.Schema.Root.Functions {
			s.Name = desc.Local(f.Name)
			code, errs := kernel.Function(s, f)
			if errs != nil {
				t.Fatalf("%s\n%v", f.Source, errs)
			}
			whens.Add(code)
			functions += fmt.Sprintf("%q: %[1]s,\n", s.Name)
		}
	}
	files, err := kernel.Emit("main", header, kernels)
	if err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	table += "}\n" + archetypes + functions + "}\nvar conditions = []func(*World) bool{\n"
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
		"types.go": fmt.Sprintf("package main\n%simport %q\nimport %q\nimport %q\n%s%s}\n",
			detmath, modulePath+"/runtime/ecs", modulePath+"/runtime/support", "example.com/game/core", declarations(schema.Root), table),
	} {
		files[name] = []byte(text)
	}
	dir = cmp.Or(*scratchDir, t.TempDir())
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir, vectorized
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
	targets := map[string][2]int{"game.Tally": {tally, 0}}
	for _, b := range schema.Root.Buffers {
		targets[b.Name] = [2]int{needs[desc.Need{Kind: desc.NeedValues, Name: b.Name}], b.Type.Size}
	}
	if err := encoder.Encode(layout{rows, spec("", "").Addresses, needs, tables, targets}); err != nil {
		t.Fatal(err)
	}
	for _, j := range jobs {
		if err := encoder.Encode(j); err != nil {
			t.Fatal(err)
		}
	}
	execute := []string{"run", "."}
	if *arch == "arm64" {
		execute = []string{"run", "-exec", "qemu-aarch64", "."}
	}
	decoder := gob.NewDecoder(goTool(t, dir, &in, execute...))
	outcomes := make([]outcome, len(jobs))
	for i := range outcomes {
		if err := decoder.Decode(&outcomes[i]); err != nil {
			t.Fatal(err)
		}
	}
	return outcomes
}

package vector_test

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
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/avx2"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/neon"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var (
	arch      = flag.String("arch", "", "run the generated code as this GOARCH; arm64 needs qemu-aarch64")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random program")
	programs  = flag.Uint64("kernels", 60, "how many random programs to compare")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// interpret returns the generator's columns after the program has run.
func interpret(g *generator, p *form.Program) [][]byte {
	in := interpreter{generator: g, locals: map[*form.Var]uint64{}}
	for _, column := range g.columns {
		in.columns = append(in.columns, bytes.Clone(column))
	}
	for in.row = range uint64(rows) {
		if len(p.On) == 0 || in.columns[p.On[0]][in.row] == 0 {
			in.block(p.Body)
		}
	}
	return in.columns
}

// run builds a module of these files and the runner, and returns what that makes of the jobs.
func run(t *testing.T, files map[string]string, jobs [][][]byte) (results [][][]byte) {
	t.Helper()
	runner, err := os.ReadFile("testdata/runner.go.txt")
	must(t, err)
	files["main.go"], files["go.mod"] = string(runner), "module runner\ngo 1.26\n"
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	var in, out, stderr bytes.Buffer
	must(t, gob.NewEncoder(&in).Encode(jobs))
	execute := []string{"run", "."}
	if *arch == "arm64" {
		execute = []string{"run", "-exec", "qemu-aarch64", "."}
	}
	for _, args := range [][]string{execute, {"vet", "-asmdecl", "-framepointer", "."}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, &in, &out, &stderr
		cmd.Env = append(os.Environ(), "GOWORK=off", "GOARCH="+*arch)
		if err := cmd.Run(); err != nil {
			t.Fatalf("go %s: %v\n%.3000s", args[0], err, &stderr)
		}
	}
	must(t, gob.NewDecoder(&out).Decode(&results))
	return results
}

func TestLoopsAndFetchesMatchAnInterpreterAndStayInTheirMemory(t *testing.T) {
	if runtime.GOOS == "windows" || *arch == "" && ecs.KernelPath() == "portable" {
		t.Skip("it needs vector instructions and mmap")
	}
	assembly := vector.File{Target: map[string]*vector.Target{"amd64": avx2.Target, "arm64": neon.Target}[cmp.Or(*arch, runtime.GOARCH)]}
	var jobs, wants [][][]byte
	stubs, table := fmt.Sprintf("package main\nimport \"unsafe\"\nconst rows = %d\n", rows), ""
	for i := range *programs {
		g, p := generate(*firstSeed + i)
		assembly.Add(fmt.Sprint("k", i), p)
		stubs, table = stubs+fmt.Sprintf("func k%d(cols unsafe.Pointer, lo, hi int)\n", i), table+fmt.Sprintf("k%d,", i)
		jobs, wants = append(jobs, g.columns), append(wants, interpret(g, p))
	}
	stubs += "var kernels = []func(unsafe.Pointer, int, int){" + table + "}\n"
	for i, got := range run(t, map[string]string{"kernels.go": stubs, "kernels.s": string(assembly.Text(""))}, jobs) {
		for column := 1; column < len(got); column++ {
			if !bytes.Equal(got[column], wants[i][column]) {
				t.Errorf("seed %d: column %d is %.64x, want %.64x", *firstSeed+uint64(i), column, got[column], wants[i][column])
				break
			}
		}
	}
}

package vet

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// copyFixtures returns a module with the fuse fixture and what it imports.
func copyFixtures(t *testing.T) string {
	t.Helper()
	const module = "github.com/ecsgen/ecsgen"
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	manifest := strings.Replace(read(t, "../../go.mod"), "module "+module, "module game", 1)
	write(t, filepath.Join(dir, "go.mod"), manifest+"\nrequire "+module+" v0.0.0\nreplace "+module+" => "+strconv.Quote(repository)+"\n")
	write(t, filepath.Join(dir, "go.sum"), read(t, "../../go.sum"))
	for _, name := range []string{"fuse", "game", "lib", "deep"} {
		file := filepath.Join(name, name+".go")
		write(t, filepath.Join(dir, file), strings.ReplaceAll(read(t, filepath.Join("testdata", file)), module+"/gen/vet/testdata", "game"))
	}
	return dir
}

func TestFixRoundsEveryProduct(t *testing.T) {
	t.Parallel()
	dir := copyFixtures(t)
	findings, err := Check(Config{Dir: dir}, "./fuse")
	if err != nil {
		t.Fatal(err)
	}
	if left, err := Fix(t.TempDir(), findings); err != nil || len(left) != len(findings) {
		t.Fatalf("Fix of another folder left %d of %d findings: %v", len(left), len(findings), err)
	}
	if left, err := Fix(dir, findings); err != nil || len(left) > 0 {
		t.Fatalf("Fix left %v: %v", left, err)
	}
	if findings, err = Check(Config{Dir: dir}, "./fuse"); err != nil || len(findings) > 0 {
		t.Errorf("after the fix: %v, %v", findings, err)
	}
	source := read(t, filepath.Join(dir, "fuse", "fuse.go")) + read(t, filepath.Join(dir, "lib", "lib.go"))
	for _, want := range []string{
		"return float32(a*b) + c", "x[0] = float32(x[0] * (a - b))", "lib.Metres(a*b) + a", "F(a*b) + a",
		"return float32(w * h)", "NeverAdded(w, h float32) float32 { return w * h }",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the mended code lacks %q", want)
		}
	}
	if entries, err := os.ReadDir(filepath.Join(dir, "fuse")); err != nil || len(entries) != 1 {
		t.Errorf("files after the fix: %v, %v", entries, err)
	}
}

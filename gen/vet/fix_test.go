package vet

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// copyFixtures returns a module named game that uses ecsgen, with a copy of each named fixture.
func copyFixtures(t *testing.T, names ...string) string {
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
	for _, name := range names {
		for _, file := range fixtures(t, name+"/*.go") {
			write(t, filepath.Join(dir, name, filepath.Base(file)), strings.ReplaceAll(read(t, file), module+"/gen/vet/testdata", "game"))
		}
	}
	return dir
}

func TestFixRoundsEveryProduct(t *testing.T) {
	t.Parallel()
	dir := copyFixtures(t, "fuse", "game", "lib", "deep")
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

func TestFixChangesOnlyTheModulesOwnFiles(t *testing.T) {
	t.Parallel()
	const source = "package p\n\nvar x = a\n"
	top := t.TempDir()
	for _, name := range []string{"real/m/own.go", "real/m/sub/own.go", "real/m/vendor/a.go", "real/m/nested/a.go", "real/m/nested/go.mod", "other/a.go"} {
		write(t, filepath.Join(top, name), source)
	}
	for link, target := range map[string]string{"above": "real", "real/m/folder": "other", "real/m/file.go": "other/a.go"} {
		if err := os.Symlink(filepath.Join(top, target), filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	dir := filepath.Join(top, "above", "m")
	for name, changes := range map[string]bool{
		"own.go": true, "sub/own.go": true, "vendor/a.go": false, "nested/a.go": false, "folder/a.go": false, "file.go": false,
	} {
		at := strings.LastIndex(source, "a")
		finding := Finding{edits: []edit{{at, at + 1, "b"}}}
		finding.Position.Filename = filepath.Join(dir, name)
		left, err := Fix(dir, []Finding{finding})
		if changed := read(t, finding.Position.Filename) != source; err != nil || changed != changes || changes != (len(left) == 0) {
			t.Errorf("%s: changed is %v, with %d findings left: %v", name, changed, len(left), err)
		}
	}
}

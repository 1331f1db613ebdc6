package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ecsgen/ecsgen/gen"
)

// eachRelease runs a subtest on the folder of each set of compatibility fixtures.
func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	root, err := filepath.Abs("../../generated/internal/compat")
	sets, _ := filepath.Glob(filepath.Join(root, "v[0-9]*"))
	if err != nil || len(sets) == 0 {
		t.Fatalf("%s has no release's fixtures (%v): see docs/compatibility.md", root, err)
	}
	for _, dir := range sets {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func TestReleasedFixturesAreUntouched(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		var recorded, found []string
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || d.Name()[0] == '.' {
				return err
			}
			data, err := os.ReadFile(filepath.Join(dir, name))
			if name == "SHA256SUMS" {
				recorded = slices.Sorted(strings.Lines(string(data)))
			} else {
				found = append(found, fmt.Sprintf("%x  ./%s\n", sha256.Sum256(data), name))
			}
			return err
		})
		slices.Sort(found)
		if diff := cmp.Diff(recorded, found); diff != "" || err != nil {
			t.Errorf("a released set never changes: restore it, and mend the code that made it fail (%v)\n%s", err, diff)
		}
	})
}

// A user who upgrades also runs go generate, and then the same program must work.
func TestReleasedProgramsWorkOnCodeThatIsGeneratedAgain(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		p, err := gen.Load([]string{filepath.Join(dir, "schema.yaml")}, "")
		if err != nil {
			t.Fatal(err)
		}
		changes, err := p.Changes()
		if err != nil {
			t.Fatal(err)
		}
		if len(changes) == 0 {
			return // the set's own tests run this very code
		}
		scratch, replace := t.TempDir(), map[string]string{}
		write := func(name string, data []byte) string {
			path := filepath.Join(scratch, name)
			if err := os.WriteFile(path, data, 0o666); err != nil {
				t.Fatal(err)
			}
			return path
		}
		for _, c := range changes {
			if replace[c.Path] = ""; c.New != nil {
				replace[c.Path] = write(filepath.Base(c.Path), c.New)
			}
		}
		overlay, err := json.Marshal(map[string]any{"Replace": replace})
		if err != nil {
			t.Fatal(err)
		}
		test := exec.Command("go", "test", "-vet=off", "-overlay", write("overlay.json", overlay))
		test.Dir = dir
		if out, err := test.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

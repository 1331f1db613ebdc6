package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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

// Generated code is no part of a set: a user who upgrades runs go generate.
func TestReleasedFixturesAreUntouched(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		var recorded, found []string
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || d.Name()[0] == '.' || strings.Contains(d.Name(), ".gen.") {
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

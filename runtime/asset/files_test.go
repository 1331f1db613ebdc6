package asset

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"
)

func tree() fstest.MapFS {
	fsys := fstest.MapFS{}
	for _, name := range []string{"z.yaml", "d/b.yaml", "d/A.YML", "d/._b.yaml", "d/notes.txt", "d/.git/x.yaml", "d/e/c.yml", "art/x.png", "[1].yaml", ".cfg/h.yaml"} {
		fsys[name] = &fstest.MapFile{}
	}
	return fsys
}

func TestPatternsGiveEachFileOnceInOrder(t *testing.T) {
	for patterns, want := range map[string]string{
		"":                     "[1].yaml d/A.YML d/b.yaml d/e/c.yml z.yaml",
		"z.yaml ./d/ d/b.yaml": "d/A.YML d/b.yaml d/e/c.yml z.yaml",
		"d/*":                  "d/A.YML d/b.yaml d/e/c.yml",
		"d/*.yaml":             "d/b.yaml",
		"d/notes.txt [1].yaml": "[1].yaml d/notes.txt",
		".cfg":                 ".cfg/h.yaml",
	} {
		files, err := ReadFiles(tree(), strings.Fields(patterns)...)
		var names []string
		for _, f := range files {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", patterns, got, err, want)
		}
	}
}

func TestAPatternWithoutFilesIsNamed(t *testing.T) {
	for pattern, want := range map[string]error{
		"y.yaml": fs.ErrNotExist, "art": fs.ErrNotExist, "d/*.json": fs.ErrNotExist,
		"../z.yaml": fs.ErrInvalid, "/z.yaml": fs.ErrInvalid, "d/[": path.ErrBadPattern,
	} {
		if _, err := ReadFiles(tree(), "z.yaml", pattern); !errors.Is(err, want) || !strings.HasPrefix(err.Error(), pattern+": ") {
			t.Errorf("%q gives %v, want %v", pattern, err, want)
		}
	}
}

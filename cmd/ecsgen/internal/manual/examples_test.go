package manual

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type source struct {
	path string
	file *ast.File
}

func (s source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

// publicSources parses the files of the packages that are there for other modules to import.
func publicSources(t *testing.T) (sources []source) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains([]string{"internal", "testdata", "examples", "chromiumtest"}, entry.Name())):
			return fs.SkipDir
		case filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err == nil && file.Name.Name != "main" {
			sources = append(sources, source{path, file})
		}
		return err
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("found %d Go files: %v", len(sources), err)
	}
	return sources
}

func TestEveryPublicPackageHasAnExampleThatRuns(t *testing.T) {
	exports, shown := map[string]bool{}, map[string]bool{}
	for _, s := range publicSources(t) {
		if dir := filepath.Dir(s.path); !s.isTest() {
			exports[dir] = exports[dir] || ast.FileExports(s.file)
		} else if slices.ContainsFunc(doc.Examples(s.file), func(e *doc.Example) bool { return e.Output != "" }) {
			shown[dir] = true
		}
	}
	for dir, needed := range exports {
		if needed && !shown[dir] {
			t.Errorf("%s has no Example with an Output comment", strings.TrimPrefix(filepath.ToSlash(dir), root+"/"))
		}
	}
}

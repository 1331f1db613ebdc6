package listing

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

var platforms = []struct{ os, arch string }{{"darwin", "arm64"}, {"js", "wasm"}, {"linux", "amd64"}, {"windows", "amd64"}}

// A module is parsed in this process, and not by go list, so that the test cache sees each file.
type module struct {
	path string
	fset *token.FileSet
	// files has the source of each package by import path, for all platforms.
	files map[string][]*ast.File
	// foreign has other modules' packages as this machine compiles them, which spares
	// compiling them for each platform.
	foreign map[string]*types.Package
}

func load(root, modulePath string, skip []string) (*module, error) {
	m := &module{path: modulePath, fset: token.NewFileSet(), files: map[string][]*ast.File{}, foreign: map[string]*types.Package{}}
	imports := map[string]bool{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && (slices.Contains(skip, name) || d.Name() == "testdata" || d.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(m.fset, filepath.Join(root, name), nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" {
			return err
		}
		pkg := path.Join(modulePath, path.Dir(name))
		m.files[pkg] = append(m.files[pkg], file)
		for _, spec := range file.Imports {
			if imported := strings.Trim(spec.Path.Value, `"`); !strings.HasPrefix(imported, modulePath+"/") {
				imports[imported] = true
			}
		}
		return nil
	})
	if err != nil || len(imports) == 0 {
		return m, err
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: root}, slices.Collect(maps.Keys(imports))...)
	for _, p := range loaded {
		if len(p.Errors) == 0 {
			m.foreign[p.PkgPath] = p.Types
		}
	}
	return m, err
}

// public returns the packages that other modules can import, as one platform has them.
func (m *module) public(goos, goarch string) []*types.Package {
	c := &checker{module: m, context: build.Default, checked: maps.Clone(m.foreign)}
	c.context.GOOS, c.context.GOARCH = goos, goarch
	var all []*types.Package
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		if !internal(name) {
			pkg, _ := c.Import(name)
			all = append(all, pkg)
		}
	}
	return all
}

func internal(path string) bool { return strings.Contains(path+"/", "/internal/") }

type checker struct {
	*module
	context build.Context
	checked map[string]*types.Package
}

// Import overlooks errors, since another platform's imports may be missing here. One that
// reaches the API shows there as an invalid type.
func (c *checker) Import(path string) (*types.Package, error) {
	if pkg := c.checked[path]; pkg != nil {
		return pkg, nil
	}
	if c.files[path] == nil {
		return nil, errors.New("this machine lacks it")
	}
	files := slices.DeleteFunc(slices.Clone(c.files[path]), func(f *ast.File) bool {
		match, _ := c.context.MatchFile(filepath.Split(c.fset.File(f.Pos()).Name()))
		return !match
	})
	config := types.Config{Importer: c, IgnoreFuncBodies: true, Error: func(error) {}}
	c.checked[path], _ = config.Check(path, c.fset, files, nil)
	return c.checked[path], nil
}

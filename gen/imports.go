package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// importer finds generated packages as the go command would from dir. It lists
// their files and never type-checks them.
func importer(dir string) func(path string) (*desc.Module, error) {
	return func(path string) (*desc.Module, error) {
		found, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles, Dir: nearestExisting(dir)}, "pattern="+path)
		if err != nil {
			return nil, fmt.Errorf("the go command cannot look for it: %s", oneLine(err.Error()))
		}
		if len(found) != 1 {
			return nil, errors.New("it does not name one Go package: give a full import path, and run inside a module")
		}
		pkg := found[0]
		if i := slices.IndexFunc(pkg.GoFiles, func(file string) bool { return filepath.Base(file) == descriptorFile }); i >= 0 {
			if pkg.Name == "main" {
				return nil, errors.New("it is a main package, which Go cannot import: move its schema to a package of its own")
			}
			return readDescriptor(pkg.GoFiles[i])
		}
		if len(pkg.GoFiles) == 0 && len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("%s; generate that package first, or add its module with go get", oneLine(pkg.Errors[0].Msg))
		}
		return nil, errors.New("that package has no code from ecsgen: run go generate there first")
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func nearestExisting(dir string) string {
	for {
		if _, err := os.Stat(dir); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

func readDescriptor(path string) (*desc.Module, error) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("%w; run go generate there", err)
	}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || spec.Names[0].Name != descriptorConst || len(spec.Values) != 1 {
			continue
		}
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
			if text, err := strconv.Unquote(literal.Value); err == nil {
				return desc.DecodeModule([]byte(text))
			}
		}
	}
	return nil, fmt.Errorf("%s holds no descriptor; run go generate there", path)
}

// packageName returns the name for a schema without a package key: that of the
// package that go generate runs in, or of the Go files in dir, or of dir itself.
func packageName(dir string) string {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		absolute = dir
	}
	if name := os.Getenv("GOPACKAGE"); name != "" {
		if working, err := os.Getwd(); err == nil && working == absolute {
			return strings.TrimSuffix(name, "_test")
		}
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails later, when it is written to
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && !ast.IsGenerated(file) && !isIgnored(file) {
			return file.Name.Name
		}
	}
	return filepath.Base(absolute)
}

func isIgnored(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool { return c.List[0].Text == "//go:build ignore" })
}

package manual

import (
	"go/ast"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var qualifiedName = regexp.MustCompile(`(?:^|[^\w./])([a-z]+)\.([A-Z]\w*)`)

// Most snippets outside the tutorial and the how-tos are too short to compile, and this keeps a rename from passing them by.
func TestPagesNameOnlyWhatThePackagesExport(t *testing.T) {
	exported := map[string]map[string]bool{}
	for _, source := range publicSources(t) {
		if source.isTest() {
			continue
		}
		add := func(pkg, name string) {
			if exported[pkg] == nil {
				exported[pkg] = map[string]bool{}
			}
			exported[pkg][name] = true
		}
		pkg := source.file.Name.Name
		for _, decl := range source.file.Decls {
			for _, name := range declared(decl) {
				add(pkg, name)
			}
		}
		// A built-in module's declarations are qualified as Go's are, in YAML and in messages.
		if filepath.Base(source.path) == "ecs_descriptor.gen.go" {
			for _, match := range qualifiedName.FindAllStringSubmatch(readFile(t, source.path), -1) {
				if len(match[1]) > 1 { // and not a kernel's local
					add(match[1], match[2])
				}
			}
		}
	}
	delete(exported, "config") // also the usual name of a variable
	delete(exported, "sync")   // also Go's own package
	for _, name := range pageNames(t, "*.md", "docs/*.md") {
		for i, line := range strings.Split(readFile(t, filepath.Join(root, name)), "\n") {
			for _, match := range qualifiedName.FindAllStringSubmatch(line, -1) {
				if names := exported[match[1]]; names != nil && !names[match[2]] {
					t.Errorf("%s:%d: there is no %s.%s", name, i+1, match[1], match[2])
				}
			}
		}
	}
}

// declared returns the package-level names of a declaration.
func declared(decl ast.Decl) (names []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			return []string{decl.Name.Name}
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

package vet

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// A Config says how Check finds packages.
type Config struct {
	Dir   string // where patterns are resolved; empty for the current folder
	Tags  string // build tags, separated by commas
	Tests bool   // check test files too
}

// Check returns the findings of the systems in the packages that the patterns
// match, in order of position. It fails if one of them does not compile.
func Check(config Config, patterns ...string) ([]Finding, error) {
	matched, err := load(config, patterns)
	if err != nil {
		return nil, err
	}
	// A package that cannot name a system has only its comments checked.
	linksECS := map[*packages.Package]bool{}
	for p := range packages.Postorder(matched) {
		linksECS[p] = p.PkgPath == ecsPath
		for _, imported := range p.Imports {
			linksECS[p] = linksECS[p] || linksECS[imported]
		}
	}
	analyzers := suite(config.Tests)
	comments, err := checker.Analyze(analyzers[:1], matched, nil)
	if err != nil {
		return nil, err
	}
	code, err := checker.Analyze(analyzers[2:], slices.DeleteFunc(matched, func(p *packages.Package) bool { return !linksECS[p] }), nil)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, action := range slices.Concat(comments.Roots, code.Roots) {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package.PkgPath, action.Err)
		}
		findings = append(findings, action.Result.([]Finding)...)
	}
	order := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Offset, b.Position.Offset), cmp.Compare(a.Rule, b.Rule))
	}
	slices.SortStableFunc(findings, order)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return order(a, b) == 0 }), nil
}

// load type-checks from source, so nothing has to be compiled first. It skips
// the bodies of the standard library's functions, which would take most of the time.
func load(config Config, patterns []string) ([]*packages.Package, error) {
	env := exec.Command("go", "env", "GOROOT")
	env.Dir = config.Dir
	goroot, err := env.Output()
	if err != nil {
		return nil, fmt.Errorf("running go env: %w", err)
	}
	library := filepath.Join(strings.TrimSpace(string(goroot)), "src") + string(filepath.Separator)
	loader := &packages.Config{
		Mode:  packages.LoadAllSyntax | packages.NeedModule,
		Dir:   config.Dir,
		Tests: config.Tests,
		ParseFile: func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
			if !strings.HasPrefix(name, library) {
				return parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
			}
			file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
			if err == nil {
				for _, decl := range file.Decls {
					if f, ok := decl.(*ast.FuncDecl); ok {
						f.Body = nil
					}
				}
			}
			return file, err
		},
	}
	if config.Tags != "" {
		loader.BuildFlags = []string{"-tags=" + config.Tags}
	}
	matched, err := packages.Load(loader, patterns...)
	if err != nil {
		return nil, err
	}
	if len(matched) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(patterns, " "))
	}
	var problems []string
	for p := range packages.Postorder(matched) {
		p.IllTyped = false
		if p.Module == nil && len(p.GoFiles) > 0 && strings.HasPrefix(p.GoFiles[0], library) {
			continue // its errors come of the missing bodies
		}
		for _, e := range p.Errors {
			if problem := strings.TrimPrefix(e.Error(), "-: "); !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if len(problems) > 0 {
		return nil, errors.New(strings.Join(problems, "\n"))
	}
	for p := range packages.Postorder(matched) {
		p.Errors, p.TypeErrors = nil, nil
	}
	return matched, nil
}

package gen

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/mod/modfile"
)

// This file serves the key views, which moves the types that Go systems work with to a package of their own.

// loadViews builds that package for a module whose own code belongs in p.Dir.
func (p *Package) loadViews() error {
	model := *p.g.model
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return err
	}
	own, module, err := importPathOf(dir)
	if err != nil {
		return err
	}
	if model.Views == own || !strings.HasPrefix(model.Views+"/", module+"/") {
		return fmt.Errorf("views must name another package of the Go module %s, such as %s/internal/views", module, own)
	}
	p.viewsDir, err = filepath.Rel(filepath.FromSlash(own), filepath.FromSlash(model.Views))
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, p.viewsDir, descriptorFile)); err == nil {
		return fmt.Errorf("%s holds the code of a schema: give views a package of its own", model.Views)
	}
	model.Package, model.Paths = path.Base(model.Views), map[string]string{model.Module.Name: own}
	maps.Copy(model.Paths, p.g.model.Paths)
	g := newGenerator(&model, p.g.errs)
	g.isViews, p.views = true, g
	g.emitViews()
	return nil
}

// importPathOf returns the import path of an absolute folder, which need not exist, and that of its Go module.
func importPathOf(dir string) (own, module string, err error) {
	for below := ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		if manifest, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil {
			module = modfile.ModulePath(manifest)
			return path.Join(module, below), module, nil
		}
		if dir == filepath.Dir(dir) {
			return "", "", errors.New("views needs a Go module: run go mod init")
		}
	}
}

// hasViews reports whether the systems' types belong in the package that g builds.
func (g *generator) hasViews() bool { return g.isViews || g.model.Views == "" }

// emitViews is emit for the views package. It reaches the module's types as an importer does.
func (g *generator) emitViews() {
	g.shared = g.sharedMethods()
	g.emitSystems()
	f := g.newFile("schedule")
	f.PackageComment("// Package " + g.model.Package + " has the types that the Go systems of module " + g.module.Name + " work with.")
	f.versionCheck()
	f.systemsInterface()
	var bodies []jen.Code
	for _, s := range g.module.Systems {
		if s.Kernel == "" {
			bodies = append(bodies, jen.Lit(s.Name).Op(":").Add(goBody(s)))
		}
	}
	f.function(origin{}, "Implement", "returns what the module's constructor returns.").Params(jen.Id("systems").Id("Systems")).Add(f.inModule(g.module.Name, "Systems")).Block(
		jen.Return(jen.Func().Params(jen.Id("world").Add(pointerTo(ecs("World")))).Add(support("Bodies")).Block(
			jen.Id("w").Op(":=").Id("Bind").Call(jen.Id("world")),
			jen.Return(support("Bodies").Add(lines("{", bodies...))))))
	g.emitColumns()
	g.emitWorld()
	for _, emit := range g.last {
		emit()
	}
}

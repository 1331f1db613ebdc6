package schema

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

//go:embed modules/*.yaml
var builtinFiles embed.FS

const generatedPath = "github.com/ecsgen/ecsgen/generated/"

var builtinPaths = map[string]string{
	"character":  generatedPath + "characterdata",
	"collision":  generatedPath + "collisiondata",
	"core":       generatedPath + "core",
	"gameplay":   generatedPath + "gameplaydata",
	"sync":       generatedPath + "syncdata",
	"navigation": generatedPath + "navigationdata",
	"projectile": generatedPath + "projectiledata",
}

func builtinAt(importPath string) string {
	for name, p := range builtinPaths {
		if p == importPath {
			return name
		}
	}
	return ""
}

// An importer gathers the modules that a unit imports, directly or not.
type importer struct {
	direct  []desc.Import
	modules []*desc.Module
	paths   map[string]string // by module name
	failed  bool

	unit    *unit
	opts    Options
	loading []string
	errs    *source.Errors
	byPath  map[string]*desc.Module // nil after a failure
	open    []string
}

func resolveImports(u *unit, opts Options, loading []string, errs *source.Errors) *importer {
	im := &importer{unit: u, opts: opts, loading: loading, errs: errs, paths: map[string]string{}, byPath: map[string]*desc.Module{}}
	isSync := u.name == "sync" && u.pkg == path.Base(builtinPaths["sync"])
	pos := u.key.Pos
	for _, f := range u.files {
		for _, item := range f["imports"].Value.Items() {
			if text, ok := item.Scalar(errs, "a module or an import path"); ok {
				im.addDirect(text, item.Pos)
			}
			pos = f["imports"].Key.Pos
		}
		for _, key := range []string{"input", "commands"} {
			if entries, _ := f[key].Value.Entries(errs); len(entries) > 0 && !isSync {
				im.addDirect("sync", f[key].Key.Pos)
			}
		}
	}
	slices.SortFunc(im.direct, func(a, b desc.Import) int { return cmp.Compare(a.Name, b.Name) })
	im.direct = slices.Compact(im.direct)
	if _, err := desc.Link(&desc.Module{Name: u.name, Imports: im.direct}, im.modules...); err != nil {
		errs.Add(pos, "the imports do not fit together: %v", err)
		im.direct, im.modules, im.paths, im.failed = nil, nil, map[string]string{}, true
	}
	return im
}

func (im *importer) addDirect(text string, pos source.Pos) {
	importPath := cmp.Or(builtinPaths[text], text)
	if m := im.visit(importPath, pos); m != nil {
		im.direct = append(im.direct, desc.Import{Name: m.Name, Path: importPath})
	}
}

// visit returns the module at a path, or nil if it or one of its imports failed.
// It reports at pos, the direct import that led here.
func (im *importer) visit(importPath string, pos source.Pos) *desc.Module {
	if i := slices.Index(im.open, importPath); i >= 0 {
		im.errs.Add(pos, "import cycle (%s imports %s): move what they share to a third module", strings.Join(im.open[i:], " imports "), importPath)
		return nil
	}
	if m, seen := im.byPath[importPath]; seen {
		return m
	}
	im.byPath[importPath], im.open = nil, append(im.open, importPath)
	defer func() { im.open = im.open[:len(im.open)-1] }()
	m, err := im.fetch(importPath)
	complete := err == nil
	if complete {
		for _, next := range m.Imports {
			complete = im.visit(cmp.Or(next.Path, builtinPaths[next.Name]), pos) != nil && complete
		}
	}
	if complete {
		err = im.checkName(m.Name, importPath)
	}
	if err != nil {
		im.errs.Add(pos, "%v", err)
	}
	if err != nil || !complete {
		im.failed = true
		return nil
	}
	if m.Constructor == "" && slices.ContainsFunc(m.Systems, func(s *desc.System) bool { return s.Kernel == "" }) {
		im.errs.Add(pos, "module %s has systems written in Go but no constructor: add constructor: NewSystems to its schema, and run go generate there", m.Name)
	}
	im.byPath[importPath], im.paths[m.Name], im.modules = m, importPath, append(im.modules, m)
	return m
}

func (im *importer) checkName(name, importPath string) error {
	switch other, taken := im.paths[name]; {
	case name == im.unit.name && builtinAt(importPath) != "":
		return fmt.Errorf("this module is named %s, like the built-in one that it needs: add a line such as module: my%[1]s", name)
	case name == im.unit.name:
		return fmt.Errorf("import cycle: %s is named %s, as this module is: remove the import, or set module: to another name", strings.Join(im.open, " imports "), name)
	case taken:
		return fmt.Errorf("two modules are named %s (%s and %s): set module: to another name in one", name, other, importPath)
	}
	return nil
}

func (im *importer) fetch(importPath string) (*desc.Module, error) {
	if name := builtinAt(importPath); name != "" {
		return im.loadBuiltin(name)
	}
	if !isImportPath(importPath) || strings.HasSuffix(importPath, ".yaml") {
		return nil, fmt.Errorf("cannot import %q: write core, sync, gameplay, collision, character, navigation, projectile, or the Go import path of a generated package", importPath)
	}
	var m *desc.Module
	var err error
	if im.opts.Import != nil {
		m, err = im.opts.Import(importPath)
	}
	if m != nil && err == nil {
		return m, nil
	}
	if meant := source.Suggest(importPath, slices.Sorted(maps.Keys(builtinPaths))); meant != "" {
		return nil, fmt.Errorf("cannot import %s: did you mean %s?", importPath, meant)
	}
	return nil, fmt.Errorf("cannot import %s: %w", importPath, cmp.Or(err, errors.New("no generated package is known there")))
}

// loadBuiltin reads the YAML and not its generated package, so that the
// generator can always repair that.
func (im *importer) loadBuiltin(name string) (*desc.Module, error) {
	if slices.Contains(im.loading, name) {
		return nil, fmt.Errorf("import cycle through the built-in module %s: remove an import", name)
	}
	file := "modules/" + name + ".yaml"
	data, err := builtinFiles.ReadFile(file)
	if err != nil {
		return nil, err
	}
	model, errs := load([]source.File{{Name: file, Data: data}}, Options{Package: name}, append(slices.Clip(im.loading), name))
	if len(errs) > 0 {
		return nil, fmt.Errorf("the built-in module %s is broken: %w", name, errs[0])
	}
	for _, f := range model.Module.Functions { // importers pin the text that its descriptor has
		f.Source = source.FormatCode(f.Source)
	}
	return model.Module, nil
}

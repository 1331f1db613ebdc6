package schema

import (
	"errors"
	"go/token"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// maxLinkFaults bounds how often a module is built again without a part that
// desc.Link refused. The builder finds common faults itself, all in one pass.
const maxLinkFaults = 16

// Options give Load what the files cannot say.
type Options struct {
	// Package is the Go package name if the schema has no package key.
	Package string
	// Import returns a fresh, unlinked copy of the module that was generated at a
	// Go import path. Load calls it once for each path, except for built-in modules.
	Import func(path string) (*desc.Module, error)
}

// Load reads the files as one module, and returns all their faults in order.
//
// Even with faults it returns a linked model where it can, so that the caller
// may find more: broken parts are left out, and so is the text of a kernel or
// condition that may use one. Such a model must not be generated.
func Load(files []source.File, opts Options) (*Model, source.Errors) {
	return load(files, opts, nil)
}

// A unit is a module's parsed files and its imports.
type unit struct {
	files       []source.Fields
	key         *source.Node // stands for the module in messages
	pkg, name   string
	constructor *source.Node
	views       *source.Node
	imports     *importer
}

// load takes the built-in modules that are being loaded, to stop a cycle among them.
func load(files []source.File, opts Options, loading []string) (*Model, source.Errors) {
	var errs source.Errors
	u := parse(files, &errs)
	if u == nil {
		return nil, errs.Sorted()
	}
	u.readHeader(opts.Package, &errs)
	u.imports = resolveImports(u, opts, loading, &errs)
	refused := map[part]bool{}
	for range maxLinkFaults {
		b := newBuilder(u, refused)
		err := b.build()
		var fault *desc.Error
		if !errors.As(err, &fault) {
			return b.Model, append(errs, b.errs...).Sorted()
		}
		culprit, pos := b.blame(fault)
		errs.Add(pos, "%s", strings.NewReplacer(" "+u.name+".", " ", "("+u.name+".", "(").Replace(fault.Error()))
		if culprit.name == "" || refused[culprit] || len(refused) == maxLinkFaults-1 {
			errs = append(errs, b.errs...)
			break
		}
		refused[culprit] = true
	}
	return nil, errs.Sorted()
}

// parse returns nil if a file is unreadable, because the others would then seem full of unknown names.
func parse(files []source.File, errs *source.Errors) *unit {
	if len(files) == 0 {
		errs.Add(source.Pos{Line: 1, Col: 1}, "there is no schema file: name at least one")
		return nil
	}
	u := &unit{key: &source.Node{Pos: source.Pos{File: files[0].Name, Line: 1, Col: 1}}}
	for _, f := range files {
		if root, ok := source.Parse(f, errs); ok && isDataFile(root, len(files) == 1) {
			errs.Add(source.Pos{File: f.Name, Line: 1, Col: 1}, "this is a data file, not a schema: check it with ecsgen check -data %s SCHEMA", f.Name)
		} else if ok {
			if fields, _ := root.Fields(errs, fileKeys...); fields != nil {
				u.files = append(u.files, fields)
			}
		}
	}
	if len(u.files) < len(files) {
		return nil
	}
	return u
}

func (u *unit) readHeader(fallback string, errs *source.Errors) {
	u.pkg = "main" // lets the checks go on after a bad name
	if e := u.setting("package", errs); e.Key != nil {
		u.key, u.pkg = e.Key, packageName(e, u.pkg, errs)
	} else if isPackageName(fallback) {
		u.pkg = fallback
	} else {
		errs.Add(u.key.Pos, "%q cannot name a Go package: add a line such as package: game", fallback)
	}
	u.name = u.pkg
	if e := u.setting("module", errs); e.Key != nil {
		u.name = packageName(e, u.name, errs)
	}
	if n := u.setting("constructor", errs).Value; n != nil && checkGoRef(n, "NewSystems", true, errs) {
		u.constructor = n
	}
	u.views = u.setting("views", errs).Value
}

// setting returns a scalar that several files may give, if they agree.
func (u *unit) setting(key string, errs *source.Errors) source.Entry {
	var first source.Entry
	for _, f := range u.files {
		e := f[key]
		switch text, ok := e.Value.Scalar(errs, "a name"); {
		case !ok || e.Key == nil:
		case first.Key == nil:
			first = e
		case text != first.Value.Text:
			errs.Add(e.Value.Pos, "%s is %q here but %q at %s: the files of a module must agree", key, text, first.Value.Text, first.Value.Pos)
		}
	}
	return first
}

func isPackageName(name string) bool { return token.IsIdentifier(name) && source.GoName(name) != "" }

func packageName(e source.Entry, fallback string, errs *source.Errors) string {
	if isPackageName(e.Value.Text) {
		return e.Value.Text
	}
	errs.Add(e.Value.Pos, "%q cannot name a %s: use letters and digits that are not a Go keyword, such as game", e.Value.Text, e.Key.Text)
	return fallback
}

// checkGoRef accepts "Name" and "import/path.Name". What another package declares must be exported.
func checkGoRef(n *source.Node, example string, exported bool, errs *source.Errors) bool {
	dot := strings.LastIndexByte(n.Text, '.')
	name := n.Text[dot+1:]
	switch {
	case !token.IsIdentifier(name) || name == "_" || dot >= 0 && !isImportPath(n.Text[:dot]):
		errs.Add(n.Pos, "%q is not a Go name: write %s, or import/path.%[2]s", n.Text, example)
	case (exported || dot >= 0) && !token.IsExported(name):
		errs.Add(n.Pos, "%s is used from another package, so it must be exported: start it with a capital", name)
	default:
		return true
	}
	return false
}

func isImportPath(path string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~+"
	return !slices.ContainsFunc(strings.Split(path, "/"), func(element string) bool {
		return element == "" || element[0] == '-' || strings.HasSuffix(element, ".") || strings.Trim(element, allowed) != ""
	})
}
